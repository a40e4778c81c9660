"""Expanded LaTeX becomes a Document."""

import re
from collections.abc import Callable
from dataclasses import replace

from multivac_ops.errors import UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.document import CITATION, REFERENCE, Document, DocumentWriter, Formula, Kind
from multivac_ops.reading.latex import commands
from multivac_ops.reading.latex.bundle import unpack
from multivac_ops.reading.latex.formulas import kept_arguments, plain_formula
from multivac_ops.reading.latex.macros import expand
from multivac_ops.reading.latex.tokens import PARAGRAPH, Tokens, is_command, join, tokenize

CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
CITE = re.compile(r"\\\w*[cC]ite\w*")
# These stand for the authors' names, often as the sentence's subject, so something must take their place.
NAMING_CITATION = re.compile(r"\\(?:[cC]ite(?:t|author|asnoun)|[tT]extcite)$")
LENGTH = re.compile(r"\s*=?\s*(?:(?:plus|minus|height|width|depth)?\s*-?[\d.]+\s*(?:pt|em|ex|cm|mm|in|mu|fil+)?\s*)+")
TRIM = re.compile(r"\(\w*\)")
TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
TYPED = re.compile("|".join(TYPOGRAPHY))
NOT_TEXT = {"{": "", "}": "", "~": " ", "&": " "}
OPENING_PASSAGES = 3
DISPLAY_ONLY = re.compile(r"\s*\x00\d+\x00[.,;]?\s*")


def read_latex(content: bytes) -> Document:
    try:
        tokens, missing = expand(unpack(content))
        _check_depth(tokens)
        return replace(_Reader(DocumentWriter()).read(tokens), missing=missing)
    except RecursionError as error:
        raise UnreadableError("commands are nested too deeply") from error


def mark_formula_source(writer: DocumentWriter, source: str, display: bool = False) -> str:
    """For LaTeX formulas inside other formats."""
    tokens = tokenize(re.sub(r"(?<!\\)%", r"\\%", source))
    _check_depth(tokens)
    return writer.mark(Formula("latex", source, display), plain_formula(tokens))


def plain_text(source: str) -> str:
    """For a name or a title in LaTeX."""
    reader = _Reader(DocumentWriter())
    return reader.writer.plain(reader._text(tokenize(source.replace("%", ""))))


def _check_depth(tokens: list[str]) -> None:
    depth = deepest = 0
    for token in tokens:
        if token in {"{", "\\begin"}:
            depth += 1
            deepest = max(depth, deepest)
        elif token in {"}", "\\end"} and depth:
            depth -= 1
    limits.check(deepest, limits.LATEX_DEPTH, "nested braces and environments")


class _Reader:
    def __init__(self, writer: DocumentWriter) -> None:
        self.writer = writer
        self.tokens = Tokens([])
        self.pieces: list[str] = []
        self.kind: Kind = "paragraph"
        self.in_body = False
        self.in_argument = False
        self.notes: list[tuple[Kind, str]] = []  # they follow the paragraph that they interrupt
        self.actions: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(CLOSERS, self._delimited_formula),
            **dict.fromkeys(commands.HEADINGS, self._heading),
            **dict.fromkeys(commands.ACCENTS, self._accent),
            **dict.fromkeys(commands.ARGUMENTS, self._known_command),
            **dict.fromkeys(commands.LENGTHS, lambda _: self._skip(LENGTH)),
            **dict.fromkeys(["\\title", "\\Title", "\\icmltitle"], self._title),
            **dict.fromkeys(["\\caption", "\\subcaption", "\\captionof", "\\footnote", "\\footnotetext"], self._note),
            **dict.fromkeys(["\\SI", "\\qty", "\\SIrange", "\\numrange"], self._quantity),
            **dict.fromkeys(["\\Large", "\\LARGE", "\\huge", "\\Huge"], self._large_type),
            **dict.fromkeys(commands.REFERENCES, self._reference),
            **dict.fromkeys(["\\foreach", "\\tikzstyle"], self._drawing_command),
            PARAGRAPH: self._paragraph_break,
            "\\item": self._item,
            "\\\\": self._line_break,
            "\\author": self._author,
            "\\abstract": self._abstract,
            "\\begin": self._begin,
            "\\end": self._end,
            "\\hyperref": lambda _: self._skip_options(),
            "\\textsuperscript": self._superscript,
            "\\ensuremath": lambda _: self._formula(self.tokens.argument(), display=False),
        }

    def read(self, tokens: list[str]) -> Document:
        self.tokens = Tokens(tokens)
        self._run()
        if not self.in_body:
            raise UnreadableError("the LaTeX has no \\begin{document}")
        self._flush()
        return self.writer.document

    def _run(self) -> None:
        waiting = self.tokens.waiting
        while waiting:
            token = waiting.pop()
            if action := self.actions.get(token):
                action(token)
            elif token in NOT_TEXT:
                self.pieces.append(NOT_TEXT[token])
            elif not is_command(token):
                self.pieces.append(TYPED.sub(lambda match: TYPOGRAPHY[match[0]], token.replace("\u2060", "")))
            elif token in commands.SYMBOLS:
                self.pieces.append(commands.SYMBOLS[token])
            elif CITE.fullmatch(token):
                kept_arguments(self.tokens, "ood")
                self.pieces.append(REFERENCE if NAMING_CITATION.match(token) else CITATION)
            elif self.tokens.waiting[-1:] == ["["]:
                self._skip_options()

    def _text(self, tokens: list[str]) -> str:
        """The text of an argument or a table cell, read apart from the paragraph around it."""
        outer = self.tokens, self.pieces, self.in_argument
        self.tokens, self.pieces, self.in_argument = Tokens(tokens), [], True
        self._run()
        text = "".join(self.pieces)
        self.tokens, self.pieces, self.in_argument = outer
        return text

    def _argument_text(self) -> str:
        return self._text(kept_arguments(self.tokens, "ok"))

    def _flush(self) -> None:
        if self.in_argument:
            self.pieces.append(" ")
            return
        if self.in_body or self.kind == "abstract":
            self.writer.add(self.kind, "".join(self.pieces))
            for kind, text in self.notes:
                self.writer.add(kind, text)
        self.pieces, self.notes = [], []

    def _paragraph_break(self, _: str) -> None:
        # Authors leave blank lines around a displayed formula in the middle of a sentence.
        following = self.tokens.peek().lstrip()
        last = next((piece for piece in reversed(self.pieces[-5:]) if piece.strip()), "")
        if DISPLAY_ONLY.fullmatch(last) and following[:1].islower():
            self.pieces.append(" ")
        else:
            self._flush()

    def _skip(self, pattern: re.Pattern[str]) -> None:
        self.tokens.take(pattern)

    def _skip_options(self) -> None:
        self.tokens.optional()

    def _known_command(self, command: str) -> None:
        if command == "\\cmidrule":
            self.tokens.optional()
            self._skip(TRIM)
        self.tokens.push(kept_arguments(self.tokens, commands.ARGUMENTS[command]))

    def _reference(self, _: str) -> None:
        """Its number is known only to a run of LaTeX, and a guessed one could be wrong."""
        kept_arguments(self.tokens, "od")
        self.pieces.append(REFERENCE)

    def _drawing_command(self, command: str) -> None:
        """ "\\foreach \\x in {a,b}" and "\\tikzstyle{a} = [b]"."""
        self.tokens.until("}" if command == "\\foreach" and self.tokens.until("{") else "]")

    def _line_break(self, _: str) -> None:
        kept_arguments(self.tokens, "o")
        self.pieces.append(" ")

    def _item(self, _: str) -> None:
        self._flush()
        if label := self.tokens.optional():
            self.tokens.push([*label, " "])

    def _accent(self, command: str) -> None:
        self.pieces.append(self._text(self.tokens.argument()) + commands.ACCENTS[command])

    def _superscript(self, _: str) -> None:
        text = self._argument_text().strip()
        self.pieces.append(text if not text or text.isalpha() else f"^{text}")

    def _quantity(self, command: str) -> None:
        self.tokens.optional()
        numbers = [self._argument_text() for _ in range(2 if command.endswith("range") else 1)]
        unit = [] if command == "\\numrange" else self.tokens.argument()
        # Units are commands such as \per\day, whose names are the words.
        words = (commands.SYMBOLS.get(token, f" {token[1:]} ") if is_command(token) else token for token in unit)
        self.pieces.append(f"{' to '.join(numbers)} {''.join(words).replace('{', '').replace('}', '')}".rstrip())

    def _heading(self, _: str) -> None:
        text = self._argument_text()
        self._flush()
        if self.in_argument:
            self.pieces.append(f"{text} ")
        elif self.in_body:
            self.kind = "abstract" if text.strip(" .:").lower() == "abstract" else "paragraph"
            if self.kind == "paragraph":
                self.writer.add("heading", text)

    def _title(self, _: str) -> None:
        self.writer.set_title(self._argument_text())

    def _large_type(self, _: str) -> None:
        """Many papers have no \\title, and set theirs by hand at the top."""
        document = self.writer.document
        if document.title or not self.in_body or self.in_argument or len(document.passages) > OPENING_PASSAGES:
            return
        waiting, taken, depth = self.tokens.waiting, [], 0
        while waiting and (depth > 0 or waiting[-1] not in {"}", PARAGRAPH, "\\\\", "\\end"}):
            depth += (waiting[-1] == "{") - (waiting[-1] == "}")
            taken.append(waiting.pop())
        text = self._text(taken)
        if len(text.split()) > 2:
            self.writer.set_title(text)
        else:
            self.pieces.append(text)

    def _author(self, _: str) -> None:
        names = Tokens(kept_arguments(self.tokens, "ok"))
        while names.waiting:
            # After a line break comes the affiliation, and a formula is a mark that points to one.
            first_line = Tokens(names.until("\\and")).until("\\\\")
            text = re.sub(r"\x00\d+\x00|\^\S*|[\d*†]", "", self._text(first_line))
            self.writer.document.authors += filter(None, map(self.writer.plain, re.split(r",|\band\b", text)))
        self.notes.clear()

    def _abstract(self, _: str) -> None:
        if self.tokens.peek() == "{":
            self.writer.add("abstract", self._argument_text())

    def _note(self, command: str) -> None:
        if command == "\\captionof":
            kept_arguments(self.tokens, "d")
        text = self._argument_text()
        self.notes.append(("caption" if "caption" in command else "footnote", text))

    def _begin(self, _: str) -> None:
        name = self.tokens.word()
        family = name.rstrip("*")
        if family in commands.FORMULA_ENVIRONMENTS:
            body = self.tokens.environment(name)
            self._formula(["\\begin", "{", name, "}", *body, "\\end", "{", name, "}"], display=family != "math")
        elif family in commands.SKIPPED_ENVIRONMENTS:
            self.tokens.environment(name)
        else:
            kept_arguments(
                self.tokens, commands.ENVIRONMENT_ARGUMENTS.get("tabularx" if name == "tabular*" else family, "o")
            )
            if family in commands.TABLE_ENVIRONMENTS:
                self._table(self.tokens.environment(name))
            else:
                self._boundary(family)
                self.in_body |= family == "document"
                if family.lower() == "abstract":
                    self.kind = "abstract"

    def _end(self, _: str) -> None:
        family = self.tokens.word().rstrip("*")
        self._boundary(family)
        if family.lower() == "abstract":
            self.kind = "paragraph"
        elif family == "document":
            self.tokens.waiting.clear()

    def _boundary(self, environment: str) -> None:
        if environment not in {"subequations", "linenomath", "small", "footnotesize"}:
            self._flush()

    def _table(self, body: list[str]) -> None:
        rows: list[list[list[str]]] = [[[]]]
        tokens = Tokens(body)
        depth = 0
        while tokens.waiting:
            token = tokens.waiting.pop()
            depth += (token in {"{", "\\begin"}) - (token in {"}", "\\end"})
            if depth <= 0 and token in {"\\\\", "\\tabularnewline"}:
                if tokens.waiting[-1:] == ["["]:
                    tokens.optional()
                rows.append([[]])
            elif depth <= 0 and token == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(token)
        cells = [[self._text(cell) for cell in row] for row in rows]
        if self.in_argument:
            self.pieces.append(" ".join(cell for row in cells for cell in row))
        elif self.in_body:
            self._flush()
            self.writer.add_table(cells)

    def _delimited_formula(self, opener: str) -> None:
        waiting = self.tokens.waiting
        body: list[str] = []
        depth = 0
        # A formula cannot hold a blank line, so an unclosed one costs its paragraph and no more.
        while waiting and waiting[-1] != PARAGRAPH:
            token = waiting.pop()
            if depth <= 0 and (token == CLOSERS[opener] or (opener, token) == ("$", "$$")):
                if token != CLOSERS[opener]:
                    waiting.append("$")  # "$a$$b$" is two formulas
                self._formula(body, display=opener in {"$$", "\\["})
                return
            depth += (token == "{") - (token == "}")
            body.append(token)
        self.tokens.push([token for token in body if token != opener])

    def _formula(self, body: list[str], display: bool) -> None:
        self.pieces.append(self.writer.mark(Formula("latex", join(body).strip(), display), plain_formula(body)))
