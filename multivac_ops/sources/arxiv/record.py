"""What arXiv says about the latest version of one paper."""

import re
from datetime import date, datetime

from multivac_ops.settings import Settings
from multivac_ops.store.keys import digest
from multivac_ops.store.manifests import Record


class Tar(Record):
    """One of the bulk archives on S3."""

    key: str
    md5: str
    size: int


class ArxivRecord(Record):
    id: str
    version: int
    title: str = ""
    abstract: str = ""
    authors: list[str] = []  # noqa: RUF012 - pydantic copies it
    doi: str | None = None
    submitted: date | None = None  # of the first version
    updated: datetime | None = None  # of this one
    # Only OAI-PMH tells these two, so a record from a search is not yet described.
    licence: str | None = None
    withdrawn: bool = False
    described: bool = False
    tar: Tar | None = None

    @property
    def name(self) -> str:
        return f"{self.id}v{self.version}"

    @property
    def url(self) -> str:
        return f"https://arxiv.org/abs/{self.name}"

    @property
    def digest(self) -> str:
        """The same from a search as from OAI-PMH. A DOI comes without a new version, and it ties a preprint to its
        article, so it makes a new input too."""
        return digest("arxiv", self.name, self.doi or "")

    def is_relevant(self, settings: Settings) -> bool:
        """A keyword matches at the start of a word. One in capitals, such as SIR, must match a whole word exactly."""
        text = " ".join(f"{self.title} {self.abstract}".split())
        return not settings.keywords or any(
            re.search(rf"\b{re.escape(word)}\b" if word.isupper() else rf"(?i)\b{re.escape(word)}", text)
            for word in settings.keywords
        )


def first_doi(field: str | None) -> str | None:
    """Errata are listed after the article."""
    return next(iter((field or "").lower().replace(",", " ").split()), None)
