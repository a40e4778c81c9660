"""The one type that every format is read into."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from multivac_ops.reading.text import normalise, visible

Kind = Literal["title", "abstract", "heading", "paragraph", "caption", "footnote", "table"]

# While a passage is put together, a formula stands in it as its number between NULs, which no text contains.
MARK = re.compile("\x00(\\d+)\x00")
BARE_NUMBER = re.compile(r"[-+−±<>≤≥~≈]? ?[\d.,]+ ?%?")
LONGEST_SHOWN = 100
# Readers put CITATION where one stands. It goes, unless the sentence needs a word there: "as in [ref], we".
CITATION = "\x01"
REFERENCE = "[ref]"
NEEDED_CITATION = re.compile(
    r"(\b(?:[Ii]n|[Bb]y|[Ff]rom|of|to|with|[Ff]ollowing|Refs?\.) )[\[(]?\x01(?:[ ,–-]*\x01)*[\])]?"
    r"|(^|\. )\x01(?= [a-z])"
)
# What is left when a citation is taken out: "( )", "[, ]", or a space before a full stop.
EMPTY_BRACKETS = re.compile(r" ?(?:\((?:[ ,;–-]|e\.g\.|see\b)*\)|\[[ ,;–-]*\])")
LOOSE_SPACE = re.compile(r" (?=[.,;:)](?: |$|[.,;:)]))|(?<=\() ")


@dataclass(frozen=True)
class Formula:
    notation: Literal["latex", "mathml", "glyphs", "image"]
    source: str
    display: bool
    start: int = 0  # where its plain-text form stands in the passage
    end: int = 0


@dataclass(frozen=True)
class Passage:
    """A table's text has a line for each row and a tab between cells."""

    kind: Kind
    section: str
    text: str
    formulas: tuple[Formula, ...] = ()


@dataclass
class Document:
    title: str = ""
    authors: list[str] = field(default_factory=list)
    source_id: str | None = None
    doi: str | None = None
    date: str | None = None
    url: str | None = None
    licence: str | None = None
    withdrawn: bool = False
    missing: list[str] = field(default_factory=list)  # files that it includes and that were not there
    passages: list[Passage] = field(default_factory=list)


class DocumentWriter:
    """What the readers share: it tidies text, and keeps track of sections and of where the formulas stand."""

    def __init__(self) -> None:
        self.document = Document()
        self.section = ""
        self._formulas: list[tuple[Formula, str]] = []

    def mark(self, formula: Formula, plain: str) -> str:
        """The text to put where the formula stands. `plain` is how it reads without typesetting."""
        plain = normalise(visible(plain))
        # The sentence's own punctuation is often typeset inside a formula.
        body = plain.rstrip(".,; ") if not plain.endswith("...") else plain
        after = plain[len(body) :].strip()[-1:]
        if not formula.display and (not body or BARE_NUMBER.fullmatch(body)):
            return plain
        if not body or len(body) > LONGEST_SHOWN:
            body = "[equation]"
        self._formulas.append((formula, body))
        space = " " if formula.display else ""
        return f"{space}\x00{len(self._formulas) - 1}\x00{after}{space}"

    def plain(self, text: str) -> str:
        return self._place(_tidy(text))[0]

    def set_title(self, text: str) -> None:
        if not self.document.title and (title := self.plain(text)):
            self.document.title = title
            self.document.passages.insert(0, Passage("title", "", *self._place(_tidy(text))))

    def add(self, kind: Kind, text: str) -> None:
        placed, formulas = self._place(_tidy(text))
        if any(map(str.isalnum, placed)):
            if kind == "heading":
                self.section = placed
            self.document.passages.append(Passage(kind, "" if kind == "abstract" else self.section, placed, formulas))

    def add_table(self, rows: list[list[str]]) -> None:
        lines = ("\t".join(map(_tidy, row)) for row in rows)
        if text := "\n".join(line for line in lines if line.strip()):
            self.document.passages.append(Passage("table", self.section, *self._place(text)))

    def _place(self, text: str) -> tuple[str, tuple[Formula, ...]]:
        pieces = MARK.split(text)
        formulas = []
        length = 0
        for index, piece in enumerate(pieces):
            if index % 2:
                formula, pieces[index] = self._formulas[int(piece)]
                formulas.append(replace(formula, start=length, end=length + len(pieces[index])))
            length += len(pieces[index])
        return "".join(pieces), tuple(formulas)


def _tidy(text: str) -> str:
    text = normalise(text)
    if CITATION in text:
        text = NEEDED_CITATION.sub(rf"\1\2{REFERENCE}", text)
        text = " ".join(re.sub(r"\x01(?:[ ,–-]*\x01)*", "", text).split())
    return LOOSE_SPACE.sub("", EMPTY_BRACKETS.sub("", text)).strip()
