"""Expansion: the paper's own macros, its includes and its conditionals go, and plain LaTeX is left."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from multivac_ops.errors import UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.latex.commands import FIXED, FIXED_ENVIRONMENTS
from multivac_ops.reading.latex.tokens import PARAGRAPH, Tokens, is_command, tokenize

END_OF_FILE = "\\end of file"
FILE_NAME = re.compile(r"\s*[^\s]+")
EQUALS = re.compile(r"\s*=\s*")
# TeX's own tests of the page and the machine. They cannot be decided here, so the \else branch is taken.
UNDECIDABLE = {f"\\if{test}" for test in "x num dim odd mmode vmode hmode case cat defined csname void pdf".split()}
SPACED_AFTER = re.compile(r"[\w(\\$]")


@dataclass(frozen=True)
class Macro:
    body: list[str]
    parameters: int = 0
    default: list[str] | None = None  # makes the first parameter optional


def expand(files: dict[str, str]) -> tuple[list[str], list[str]]:
    """The tokens, and the includes that are missing. The first file is the main one."""
    expander = Expander(files)
    return expander.expand([END_OF_FILE], first_file=next(iter(files))), sorted(expander.missing)


class Expander:
    def __init__(self, files: dict[str, str]) -> None:
        self.files = files
        self.open_files: list[str] = []
        self.macros: dict[str, Macro] = {}
        self.environments: dict[str, tuple[Macro, list[str]]] = {}
        self.flags = {"\\iftrue": True, "\\iffalse": False, "\\if": False} | dict.fromkeys(UNDECIDABLE, False)
        self.added = 0
        self.missing: set[str] = set()
        self.input = Tokens([])
        self.output: list[str] = []
        self.actions: dict[str, Callable[[str], None]] = {
            f"\\{name}": action
            for action, names in [
                (self._newcommand, "newcommand renewcommand providecommand DeclareRobustCommand"),
                (self._def, "def gdef edef xdef"),
                (self._let, "let"),
                (self._operator, "DeclareMathOperator"),
                (self._newenvironment, "newenvironment renewenvironment"),
                (self._document_command, "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand"),
                (self._newacronym, "newacronym acrodef acro"),
                (self._acronym, "gls Gls glspl Glspl acrshort acrlong acrfull ac acs acl acf acp"),
                (self._include, "input include subfile import subimport"),
                (self._usepackage, "usepackage RequirePackage"),
                (self._end_of_file, "endinput"),
                (self._environment, "begin end"),
                (self._newif, "newif"),
                (self._skip_branch, "else"),
                (self._two_branches, "ifthenelse IfFileExists ifbool iftoggle @ifundefined"),
                (self._xspace, "xspace"),
                (self._csname, "csname"),
                (lambda _: None, "fi relax protect expandafter noexpand global long"),
            ]
            for name in names.split()
        } | {END_OF_FILE: self._close_file}

    def expand(self, tokens: list[str], first_file: str | None = None) -> list[str]:
        outer = self.input, self.output
        self.input, self.output = Tokens(tokens), []
        if first_file:
            self.open_files.append(first_file)
            self.input.push(tokenize(self.files[first_file]))
        waiting, expanded = self.input.waiting, self.output
        while waiting:
            token = waiting.pop()
            if token[0] != "\\":
                expanded.append(token)
            elif macro := self.macros.get(token):
                self._call(token, macro)
            elif action := self.actions.get(token):
                action(token)
            elif token in self.flags:
                if not self.flags[token]:
                    self._skip_branch(token)
            else:
                expanded.append(token)
        self.input, self.output = outer
        return expanded

    def _push(self, cause: str, tokens: list[str]) -> None:
        self.added += len(tokens) + 1
        if self.added > limits.LATEX_TOKENS:
            raise UnreadableError(f"{cause} expands past the limit of {limits.LATEX_TOKENS:,} tokens")
        self.input.push(tokens)

    def _call(self, name: str, macro: Macro) -> None:
        arguments = []
        if macro.default is not None:
            given = self.input.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [self.input.argument() for _ in range(macro.parameters - len(arguments))]
        body: list[str] = []
        for token in macro.body:
            if token[0] != "#" or len(token) == 1:
                body.append(token)
            elif token[1] == "#":
                body.append(token[1:])  # a parameter of a macro that this one defines
            elif 0 < int(token[1]) <= len(arguments) and len(body) <= limits.LATEX_TOKENS:
                body += arguments[int(token[1]) - 1]
        self._push(f"the macro {name}", body)

    def _define(self, name: str, macro: Macro) -> None:
        if name and is_command(name) and name not in FIXED and name not in self.actions:
            if name in macro.body:
                # Such a macro wraps the command it replaces, or stops by a test that cannot be decided here.
                macro = Macro([token for token in macro.body if token != name], macro.parameters, macro.default)
            self.macros[name] = macro

    def _read_macro(self) -> Macro:
        count = "".join(self.input.optional() or []).strip()
        default = self.input.optional()
        return Macro(self.input.argument(), int(count) if re.fullmatch("[0-9]", count) else 0, default)

    def _defined_name(self) -> str:
        self.input.star()
        name = self.input.word()
        if name == "\\csname":
            self._csname(name)
            return self.input.word()
        return name

    def _newcommand(self, command: str) -> None:
        name, macro = self._defined_name(), self._read_macro()
        if command != "\\providecommand" or name not in self.macros:
            self._define(name, macro)

    def _def(self, command: str) -> None:
        name = self._defined_name()
        pattern = [token for token in self.input.until("{") if not token.isspace()]
        body = self.input.until("}")
        # Parameters with delimiters belong to a package's inner workings, not to the paper's words.
        if all(re.fullmatch(r"#\d", token) for token in pattern):
            self._define(name, Macro(body, len(pattern)))

    def _let(self, command: str) -> None:
        name = self._defined_name()
        self.input.take(EQUALS)
        target = self.input.word()
        if target in self.flags:
            self.flags[name] = self.flags[target]
        elif target:
            # A built-in command must keep its meaning under the new name even if the old name is then redefined.
            self._define(name, self.macros.get(target) or Macro([target if target in FIXED else f"\\builtin {target}"]))
            self.actions[f"\\builtin {target}"] = lambda _: self.output.append(target)

    def _operator(self, command: str) -> None:
        self._define(self._defined_name(), Macro(["\\operatorname", "{", *self.input.argument(), "}"]))

    def _newenvironment(self, command: str) -> None:
        name, opening, closing = self._defined_name(), self._read_macro(), self.input.argument()
        if name.rstrip("*") not in FIXED_ENVIRONMENTS and name not in opening.body:
            self.environments[name] = opening, closing

    def _document_command(self, command: str) -> None:
        name, shape, body = self._defined_name(), self.input.word().replace(" ", ""), self.input.argument()
        if re.fullmatch("o?m*", shape):
            self._define(name, Macro(body, len(shape), [] if shape.startswith("o") else None))

    def _newacronym(self, command: str) -> None:
        self.input.optional()
        key = self.input.word()
        short = self.input.argument() if command == "\\newacronym" else self.input.optional()
        self.input.argument()
        self.macros[f"acronym {key}"] = Macro(short or [key or " "])

    def _acronym(self, command: str) -> None:
        self.input.optional()
        key = self.input.word()
        short = self.macros.get(f"acronym {key}", Macro([key or " "])).body
        self._push(command, [*short, "s"] if command.endswith(("pl", "acp")) else short)

    def _environment(self, command: str) -> None:
        name = self.input.word()
        if name == "document" and len(self.open_files) > 1 and self._is_subfile():
            return
        if name not in self.environments:
            self.output += [command, "{", name or " ", "}"]
        elif command == "\\begin":
            self._call(name, self.environments[name][0])
        else:
            self._push(f"the environment {name}", self.environments[name][1])

    def _is_subfile(self) -> bool:
        return all("\\begin{document}" in self.files[name] for name in (self.open_files[0], self.open_files[-1]))

    def _include(self, command: str) -> None:
        if self.input.peek() == "{":
            parts = [self.input.argument() for _ in range(2 if "import" in command else 1)]
            name = "/".join(self._text(part) for part in parts)
        else:
            name = self.input.take(FILE_NAME)
            while self.input.waiting and self.input.waiting[-1] == "_":
                name += self.input.waiting.pop() + self.input.take(FILE_NAME)
        if command != "\\input":
            self.output.append(PARAGRAPH)
        self._open(name.strip().strip('"'), ".tex")

    def _usepackage(self, command: str) -> None:
        self.input.optional()
        for name in self.input.word().split(","):
            self._open(name.strip(), ".sty")

    def _text(self, tokens: list[str]) -> str:
        return "".join(token for token in self.expand(tokens) if token not in {"{", "}"} and not is_command(token))

    def _open(self, name: str, ending: str) -> None:
        """A file that is missing, or that is open already, is left out: the rest of the paper is still worth having."""
        folders = [posixpath.dirname(self.open_files[index]) for index in (0, -1) if self.open_files]
        paths = (
            posixpath.normpath(f"{folder or '.'}/{name}{end}") for folder in [*folders, ""] for end in (ending, "")
        )
        path = next((path for path in paths if path in self.files), None) or self._elsewhere(name, ending)
        if not path and ending == ".tex":
            self.missing.add(name)
        if path and path not in self.open_files:
            self.open_files.append(path)
            self.added += len(self.files[path]) // 20  # comments and long lines cost time too
            self._push(f"the file {path}", [*tokenize(self.files[path]), END_OF_FILE])

    def _elsewhere(self, name: str, ending: str) -> str | None:
        """Papers set a search path, or name a folder by a macro from a file that is not there."""
        tail = "/" + "/".join(part for part in name.split("/") if part.strip("."))
        self.added += len(self.files)
        found = [path for path in self.files if f"/{path}".endswith((tail, tail + ending))]
        return found[0] if len(found) == 1 else None

    def _end_of_file(self, command: str) -> None:
        while self.input.waiting and self.input.waiting[-1] != END_OF_FILE:
            self.input.waiting.pop()

    def _close_file(self, command: str) -> None:
        del self.open_files[-1:]

    def _newif(self, command: str) -> None:
        flag = self.input.word()
        self.flags[flag] = False
        self.actions[f"\\{flag[3:]}true"] = lambda _: self.flags.update({flag: True})
        self.actions[f"\\{flag[3:]}false"] = lambda _: self.flags.update({flag: False})

    def _skip_branch(self, command: str) -> None:
        """Drop tokens up to the matching \\else or \\fi. If the file ends first, drop nothing."""
        waiting = self.input.waiting
        depth = 0
        for index in range(len(waiting) - 1, -1, -1):
            token = waiting[index]
            if token == END_OF_FILE:
                break
            if depth == 0 and token in {"\\else", "\\fi"}:
                del waiting[index:]
                return
            depth += (token in self.flags) - (token == "\\fi")
        self.added += len(waiting)  # the search was for nothing, and must not be repeated without end
        self._push(f"{command} without \\fi", [])

    def _two_branches(self, command: str) -> None:
        test, then, otherwise = self.input.word(), self.input.argument(), self.input.argument()
        equal = re.fullmatch(r"\\equal\{(.*)\}\{\1\}", test)
        self._push(command, then if equal or command == "\\@ifundefined" else otherwise)

    def _xspace(self, command: str) -> None:
        if SPACED_AFTER.match(self.input.peek()):
            self.output.append(" ")

    def _csname(self, command: str) -> None:
        self._push(command, ["\\" + (self._text(self.input.until("\\endcsname")).strip() or "relax")])
