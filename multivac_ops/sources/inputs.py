"""One paper's bytes as they were found, before anything has read them."""

from dataclasses import dataclass
from functools import cached_property

from multivac_ops.store.keys import digest


@dataclass(frozen=True)
class Input:
    path: str
    name: str = ""
    format: str = ""
    content: bytes = b""
    line: int | None = None  # of a record in a list
    problem: str | None = None  # why not even its bytes could be had
    papers: int = 1  # how many are thought to be lost with it
    known_as: str | None = None  # the digest of a paper that is only listed, and whose bytes are yet to be fetched
    group: str | None = None  # inputs of one group belong in one batch

    @cached_property
    def digest(self) -> str:
        if self.known_as:
            return self.known_as
        return digest(self.path, self.problem) if self.problem else digest(self.format, self.content)
