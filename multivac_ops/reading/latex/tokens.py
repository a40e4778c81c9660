"""LaTeX source as tokens, and the arguments of commands."""

import re

from multivac_ops.reading.text import visible

PARAGRAPH = "\\par"
STAR = re.compile(r"\*")
CHARACTER = re.compile(r"\s*\S")
LONGEST_OPTION = 500
# Their content is not LaTeX, so a "%" or a "$" in it means nothing.
VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|Highlighting"
TOKEN = re.compile(
    rf"""(?P<skip> \\begin\{{(?P<verbatim>(?:{VERBATIM})\*?)\}} (?s:.*?) (?:\\end\{{(?P=verbatim)\}}|\Z)
                 | %.* (?:\n[ \t]*+(?!\n))? )
       | \\verb\*?(?P<fence>[^a-zA-Z\s]) (?P<code>.{{0,500}}?) (?P=fence)
       | \\url\{{ (?P<url>[^{{}}\\#\s]{{1,2000}}) \}}
       | (?P<address> https?://[^{{}}\\$\s]{{1,2000}} (?=\}}) )
       | (?P<command> \\[a-zA-Z@]+ ) (?:[ \t]*+ (?:\n[ \t]*+(?!\n))?)
       | (?P<paragraph> \n[ \t]*\n\s* )
       | (?P<other> \\(?s:.) | \#+\d | \$\$? | [^\\%{{}}$&~^_\#\[\]\n]+ | (?s:.) )""",
    re.VERBOSE,
)


def tokenize(source: str) -> list[str]:
    """A token is a command, a special character, a parameter such as #1, or a run of ordinary text."""
    tokens = []
    for match in TOKEN.finditer(visible(source.replace("\r\n", "\n").replace("\r", "\n"))):
        kind = match.lastgroup
        if kind == "paragraph":
            tokens.append(PARAGRAPH)
        elif kind in {"other", "command"}:
            tokens.append(match[kind])
        elif kind in {"code", "url", "address"}:
            # An invisible first character keeps such text from being taken for a command.
            tokens.append(f"\u2060{match[kind]}")
    return tokens


def is_command(token: str) -> bool:
    return token[0] == "\\"


def join(tokens: list[str]) -> str:
    """Tokens as source again."""
    return visible("".join(f"{token} " if is_command(token) and token[-1].isalpha() else token for token in tokens))


class Tokens:
    """Tokens waiting to be read. The next one is last in the list, so that putting some back is cheap."""

    def __init__(self, tokens: list[str]) -> None:
        self.waiting = tokens[::-1]

    def push(self, tokens: list[str]) -> None:
        self.waiting += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        for token in reversed(self.waiting):
            if not token.isspace():
                return token
        return ""

    def skip_spaces(self) -> None:
        while self.waiting and self.waiting[-1].isspace():
            self.waiting.pop()

    def take(self, pattern: re.Pattern[str]) -> str:
        """Remove what the pattern matches at the start of the next token."""
        match = pattern.match(self.waiting[-1]) if self.waiting else None
        if not match or not match[0]:
            return ""
        if rest := self.waiting.pop()[match.end() :]:
            self.waiting.append(rest)
        return match[0]

    def star(self) -> bool:
        return bool(self.take(STAR))

    def argument(self) -> list[str]:
        """A group without its braces, or else a single token or character."""
        self.skip_spaces()
        if not self.waiting or self.waiting[-1] in {"}", PARAGRAPH}:
            return []
        if self.waiting[-1] == "{":
            self.waiting.pop()
            return self.until("}")
        if self.waiting[-1][0] in "\\#$":
            return [self.waiting.pop()]
        return [self.take(CHARACTER).lstrip()]

    def word(self) -> str:
        return "".join(self.argument()).strip()

    def optional(self) -> list[str] | None:
        """An argument in square brackets, if one comes next and closes within the paragraph."""
        if self.peek() != "[":
            return None
        for token in reversed(self.waiting[-LONGEST_OPTION:]):
            if token == "]":
                self.skip_spaces()
                self.waiting.pop()
                return self.until("]")
            if token == PARAGRAPH:
                break
        return None

    def until(self, closer: str) -> list[str]:
        """Everything before `closer` outside any braces. The closer is removed."""
        taken = []
        depth = 0
        while self.waiting:
            token = self.waiting.pop()
            if token == closer and depth <= 0:
                break
            depth += (token == "{") - (token == "}")
            taken.append(token)
        return taken

    def environment(self, name: str) -> list[str]:
        """Everything up to the \\end that matches a \\begin which has just been read."""
        taken = []
        depth = 1
        while self.waiting:
            token = self.waiting.pop()
            if token in {"\\begin", "\\end"}:
                other = self.word()
                if other == name:
                    depth += 1 if token == "\\begin" else -1
                if not depth:
                    break
                taken += [token, "{", other or " ", "}"]
            else:
                taken.append(token)
        return taken
