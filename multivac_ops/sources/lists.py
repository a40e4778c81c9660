"""A list of abstracts is cut into its records, so that each is a paper of its own."""

import json
from collections.abc import Iterator

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.text import decode

LIST_ENDINGS = {".jsonl", ".ndjson", ".json"}


def records(content: bytes) -> list[tuple[int, bytes]]:
    """Each record as JSON, with its line number."""
    found = [(line, record.encode(errors="replace")) for line, record in _json_records(decode(content))]
    if not found:
        raise UnreadableError("the list has no records")
    return found


def _json_records(text: str) -> Iterator[tuple[int, str]]:
    try:
        whole = json.loads(text, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, list) or (isinstance(whole, dict) and "\n" in text.strip()):
        yield from enumerate(map(json.dumps, whole if isinstance(whole, list) else [whole]), 1)
    else:
        # Not splitlines(): it also breaks at characters that JSON strings may hold.
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        yield from ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
