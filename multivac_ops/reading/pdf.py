"""A PDF's lines become a Document: page furniture goes, and lines join into paragraphs."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.document import Document, DocumentWriter, Kind
from multivac_ops.reading.pdf_lines import HYPHENS, Line, open_pdf, read_lines
from multivac_ops.reading.text import normalise, visible

MARGIN = 0.13  # the share of a page's height, at top and bottom, where running heads stand
NUMBERING = r"(?:(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.:]?\s+)?"
BIBLIOGRAPHY = re.compile(NUMBERING + r"(?:references?|bibliography|literature cited|works cited)\W*", re.IGNORECASE)
ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|a b s t r a c t|A B S T R A C T)\b[\s.:—–-]*")
APPENDIX = re.compile(r"(?:[A-Z]\.?\s+)?(?:appendi|supplement|supporting info|online method|method)", re.IGNORECASE)
CAPTION = re.compile(r"(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE)\s*[A-Z]?\.?\d+(?:\.\d+)?\s*(?:[.:|]|\s[A-Z]|$)")
NUMBERED_HEADING = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?\s+[A-Z][a-z]+[^.=]*")
DOI = re.compile(r"(?:doi:?\s*|doi\.org/)(10\.\d{4,9}/[^\s,;]*\w)", re.IGNORECASE)
ARXIV_STAMP = re.compile(r"arXiv:(\S+v\d+)\s+\[[\w.-]+\]\s+\d+ \w+ \d{4}")
NUMBERED_CITATION = re.compile(r"\[\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\]")
PROSE = re.compile(r"(?:\b[a-z]+,? ){7}")
SENTENCE_END = re.compile(r"[.?!:][\"”)]?$")
# An accent that is drawn before its letter.
LOOSE_ACCENT = re.compile(r"([´`¨˜ˆ])([A-Za-zı])")
COMBINING = dict(zip("´`¨˜ˆ", "\u0301\u0300\u0308\u0303\u0302", strict=True))


def read_pdf(content: bytes) -> Document:
    with open_pdf(content) as pdf:
        lines = read_lines(pdf)
    if not lines:
        raise UnreadableError("the PDF has no text layer: it may be a scan, which needs OCR first")
    writer = DocumentWriter()
    stamp = next((match for line in lines if line.page == 0 and (match := ARXIV_STAMP.search(line.text))), None)
    doi = next((match for line in lines if line.page == 0 and (match := DOI.search(line.text))), None)
    writer.document.source_id, writer.document.doi = stamp and stamp[1], doi and doi[1]
    lines = _without_line_numbers(_without_furniture(lines))
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    _Writer(writer, lines, body_size).write(_blocks(lines))
    return writer.document


def is_figure(content: bytes) -> bool:
    """One page without a sentence on it."""
    try:
        with open_pdf(content) as pdf:
            return len(pdf) == 1 and not PROSE.search(" ".join(line.text for line in read_lines(pdf)))
    except UnreadableError:
        return False


def _without_furniture(lines: list[Line]) -> list[Line]:
    """Running heads and page numbers: the same words, digits aside, at the same height of several pages' margins."""

    def key(line: Line) -> tuple[str, int] | None:
        in_margin = not MARGIN < line.baseline < 1 - MARGIN
        return (re.sub(r"[\d\s]", "", line.text), round(line.y / 4)) if in_margin else None

    pages = defaultdict(set)
    for line in lines:
        pages[key(line)].add(line.page)
    needed = 3 if lines[-1].page > 3 else 2
    return [
        line
        for line in lines
        if not ARXIV_STAMP.search(line.text)
        and not (key(line) and (len(pages[key(line)]) >= needed or line.text.isdigit()))
    ]


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts for review count their lines in the margin."""
    for pattern in (re.compile(r"^(\d{1,4})(?:\s+|$)"), re.compile(r"\s*(?<!\d)(\d{1,4})$")):
        numbers = {index: int(match[1]) for index, line in enumerate(lines) if (match := pattern.search(line.text))}
        counting = {i for pair in pairwise(numbers) if numbers[pair[1]] == numbers[pair[0]] + 1 for i in pair}
        if len(counting) > max(10, len(lines) / 5):
            lines = [
                replace(line, text=pattern.sub("", line.text)) if index in counting else line
                for index, line in enumerate(lines)
            ]
    return [line for line in lines if line.text]


def _blocks(lines: list[Line]) -> list[list[Line]]:
    steps = Counter(round(a.y - b.y) for a, b in pairwise(lines) if a.y - b.y > a.size and len(a.text) > 30)
    leading = max(steps, key=steps.__getitem__, default=14)
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, leading):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _continues(block: list[Line], line: Line, leading: float) -> bool:
    last = block[-1]
    step = last.y - line.y
    if last.page == line.page and abs(step) < 0.75 * max(line.size, last.size) and line.left > last.left:
        return True  # the rest of a line that a subscript or a superscript broke
    last = max(block[-3:], key=lambda other: (abs(other.y - last.y) < last.size, len(other.text)))
    if abs(line.size - last.size) > 0.6 or line.bold != last.bold and (last.bold or SENTENCE_END.search(last.text)):
        return False
    if CAPTION.match(line.text) and SENTENCE_END.search(block[-1].text) or BIBLIOGRAPHY.fullmatch(line.text):
        return False
    if last.page != line.page or step < 0 or step > max(1.3 * leading, 1.7 * line.size):
        return False
    indented = line.left > last.left + 0.7 * line.size
    ended_short = last.right < max(line.right, block[0].right) - 3 * line.size
    if len(block) == 1 and ended_short and NUMBERED_HEADING.fullmatch(last.text):
        return False
    return not (SENTENCE_END.search(block[-1].text) and (indented or ended_short))


class _Writer:
    def __init__(self, writer: DocumentWriter, lines: list[Line], body_size: float) -> None:
        self.writer = writer
        self.body_size = body_size
        self.words = Counter(word for line in lines for word in re.findall(r"\w+(?:-\w+)*", line.text.lower()))
        self.passages: list[tuple[Kind, str]] = []
        self.unfinished: int | None = None  # a paragraph that a column, a page or a figure broke off

    def write(self, blocks: list[list[Line]]) -> None:
        first_page = [block for block in blocks if block[0].page == blocks[0][0].page]
        titles = [block for block in first_page if 3 <= len(self._text(block).split()) <= 50]
        title = max(titles, key=lambda block: block[0].size, default=None)
        if title and (title[0].size > self.body_size or title[0].bold):
            self.writer.set_title(self._text(title))
            blocks = [block for block in blocks if block is not title]
        kind: Kind = "paragraph"
        bibliography: Line | None = None
        for block in blocks:
            text = self._text(block)
            heading = self._is_heading(block, text)
            if BIBLIOGRAPHY.fullmatch(text) and (heading or block[0].page > 0):
                bibliography = block[0]
            elif CAPTION.match(text):
                self.passages.append(("caption", text))
            elif bibliography and not (heading and _ends_bibliography(block[0], bibliography)):
                continue
            elif (match := ABSTRACT.match(text)) and block[0].page < 3:
                kind, self.unfinished = "abstract", None
                self._add(kind, text[match.end() :], block)
            elif heading:
                bibliography, kind, self.unfinished = None, "paragraph", None
                self.passages.append(("heading", text))
            else:
                self._add(kind, text, block)
        for kind, text in self.passages:
            self.writer.add(kind, visible(NUMBERED_CITATION.sub(_unless_interval, self._mend_hyphens(text))))

    def _add(self, kind: Kind, text: str, block: list[Line]) -> None:
        is_body = abs(block[0].size - self.body_size) <= 0.6
        index = self.unfinished
        if is_body and index is not None and text[:1].islower():
            self.passages[index] = (self.passages[index][0], f"{self.passages[index][1]} {text}")
        else:
            index = len(self.passages)
            self.passages.append((kind, text))
        if is_body and len(text.split()) > 5:
            self.unfinished = None if text.endswith((".", "?", "!")) else index

    def _is_heading(self, block: list[Line], text: str) -> bool:
        line = block[0]
        if len(block) > 2 or len(text) > 120 or not re.match(NUMBERING + r"[A-Z][A-Za-z-]{2}", text) or "=" in text:
            return False
        numbered = line.size > self.body_size - 0.6 and NUMBERED_HEADING.fullmatch(text)
        return bool(line.size > self.body_size + 0.6 or line.bold and line.size > self.body_size - 1.1 or numbered)

    def _text(self, block: list[Line]) -> str:
        text = " ".join(line.text for line in block).replace("\x00", "")
        return normalise(LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + COMBINING[match[1]], text))

    def _mend_hyphens(self, text: str) -> str:
        """A hyphen at the end of a line stays if the paper spells the word with one, or uses both halves as words."""

        def mend(match: re.Match[str]) -> str:
            first, second = match[1].lower(), match[2].lower()
            hyphenated, solid = self.words[f"{first}-{second}"], self.words[first + second]
            # The halves themselves were counted once.
            compound = not solid and (min(self.words[first], self.words[second]) > 1 or not match[2].islower())
            return f"{match[1]}{'-' if hyphenated > solid or compound else ''}{match[2]}"

        return re.sub(rf"\b(\w+)[{HYPHENS}] ?(\w+)", mend, text)


def _ends_bibliography(heading: Line, bibliography: Line) -> bool:
    return heading.size >= bibliography.size - 0.1 or bool(APPENDIX.match(heading.text))


def _unless_interval(citation: re.Match[str]) -> str:
    return citation[0] if citation[0].startswith("[0") else ""
