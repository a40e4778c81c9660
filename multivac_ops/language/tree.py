"""A parsed sentence: a basic Universal Dependencies tree, whichever parser made it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

ROOT = -1
FINITE = {"VBZ", "VBP", "VBD", "MD"}


@dataclass
class Tree:
    """The lists have an item for each word. `tags` are Penn Treebank tags, and `heads` index the same lists."""

    text: str
    starts: list[int]
    ends: list[int]
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)

    def word(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]


@dataclass(frozen=True)
class Prose:
    """A passage to parse, and the spans of its formulas, each of which is one word."""

    text: str
    formulas: Sequence[tuple[int, int]] = ()

    def masked(self) -> str:
        """The text with a name of the same length in place of each formula, so that offsets hold for both."""
        characters = list(self.text)
        for start, end in self.formulas:
            characters[start:end] = "X" * (end - start)
        return "".join(characters)


class Analysis(NamedTuple):
    """What a model makes of a list of words: the same lists as a Tree's."""

    lemmas: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]


class Model(Protocol):
    def analyse(self, sentences: Iterable[list[str]]) -> Iterator[Analysis]: ...
