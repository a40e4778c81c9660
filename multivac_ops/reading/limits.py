"""Sizes past which an input is refused. Each is far above what real papers need; docs/inputs.md lists them."""

from multivac_ops.errors import UnreadableError

MEGABYTE = 1_000_000

FILE_BYTES = 100 * MEGABYTE
LIST_BYTES = 1000 * MEGABYTE  # a list of abstracts or an archive, which hold many papers
UNPACKED_BYTES = 1000 * MEGABYTE
ARCHIVE_MEMBERS = 20_000
ARCHIVE_DEPTH = 2
LATEX_BYTES = 10 * MEGABYTE
LATEX_TOKENS = 3_000_000  # added by macros and includes
LATEX_DEPTH = 100
PDF_PAGES = 1000
TEXT_CHARACTERS = 5_000_000
ABSTRACT_CHARACTERS = 100_000


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise UnreadableError(f"over the limit of {limit:,} {what}")
