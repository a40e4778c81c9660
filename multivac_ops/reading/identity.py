"""A document's id: its source's own if it has one, else its name and a hash of its text."""

import re
from dataclasses import dataclass

from multivac_ops.reading.document import Document
from multivac_ops.store.keys import digest

ARXIV = re.compile(
    r"(?:arxiv:\s*|https?://arxiv\.org/(?:abs|pdf)/|arxiv-)?"
    r"(?P<id>\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v(?P<version>\d{1,4}))?",
    re.IGNORECASE,
)
DOI = re.compile(r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Identity:
    paper: str
    version: int
    doi: str | None
    url: str | None


def identify(document: Document, name: str) -> Identity:
    """`name` is that of the file or folder, without its ending."""
    own = document.source_id or ""
    own_doi = DOI.fullmatch(own)
    found_doi = own_doi or DOI.fullmatch(document.doi or "")
    doi = found_doi[1].lower() if found_doi else None
    url = document.url or (f"https://doi.org/{doi}" if doi else None)
    if arxiv := ARXIV.fullmatch(own or name):
        return Identity(arxiv["id"], int(arxiv["version"] or 1), doi, f"https://arxiv.org/abs/{arxiv['id']}")
    if own:
        return Identity(f"doi:{doi}" if own_doi else own, 1, doi, url)
    return Identity(f"{name}@{digest(*(passage.text for passage in document.passages))[:12]}", 1, doi, url)
