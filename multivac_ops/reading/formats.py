"""The one way in: bytes in a named format become a Document."""

from collections.abc import Callable

from multivac_ops.errors import UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.abstracts import read_abstract
from multivac_ops.reading.document import Document
from multivac_ops.reading.jats import read_jats
from multivac_ops.reading.latex.prose import read_latex
from multivac_ops.reading.pdf import read_pdf

READERS: dict[str, Callable[[bytes], Document]] = {
    "abstract": read_abstract,
    "jats": read_jats,
    "latex": read_latex,
    "pdf": read_pdf,
}


def read_document(format: str, content: bytes) -> Document:
    document = READERS[format](content)
    if all(passage.kind in {"title", "heading"} for passage in document.passages):
        raise UnreadableError("the paper has no text")
    limits.check(sum(len(passage.text) for passage in document.passages), limits.TEXT_CHARACTERS, "characters of text")
    return document
