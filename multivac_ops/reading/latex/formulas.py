"""A LaTeX formula as one line of plain text, for showing inside a sentence."""

import re

from multivac_ops.reading.latex.commands import (
    ACCENTS,
    ARGUMENTS,
    ENVIRONMENT_ARGUMENTS,
    OPERATORS,
    REFERENCES,
    SYMBOLS,
)
from multivac_ops.reading.latex.tokens import Tokens, is_command

FRACTIONS = {"\\frac", "\\dfrac", "\\tfrac", "\\cfrac", "\\nicefrac", "\\sfrac"}
SPACING = {"&": " ", "~": " ", "\\\\": "; ", "$": "", "$$": "", "{": "", "}": ""}
NO_DELIMITER = re.compile(r"\.")


def grouped(text: str) -> str:
    """Brackets keep (a+b)/c from reading as a+b/c."""
    text = text.strip()
    return text if re.fullmatch(r"[\w.*′\u0300-\u036f]*|.|[-−]\d+|\([^()]*\)", text) else f"({text})"


def kept_arguments(tokens: Tokens, shape: str) -> list[str]:
    """Read the arguments that `shape` describes (see commands.toml), and return those that are text."""
    tokens.star()
    kept = []
    for letter in shape:
        argument = tokens.optional() if letter == "o" else tokens.argument()
        if letter == "k" and argument:
            kept += argument
    return kept


def plain_formula(source: list[str]) -> str:
    tokens = Tokens(source)
    pieces = []
    while tokens.waiting:
        token = tokens.waiting.pop()
        if token in {"_", "^"}:
            script = _script(tokens)
            pieces.append(script if script in {"°", "′", ""} else token + grouped(script))
        elif token in SPACING:
            pieces.append(SPACING[token])
            if token == "\\\\":
                tokens.optional()
        else:
            pieces.append(_command(token, tokens) if is_command(token) else token)
    return "".join(pieces)


def _script(tokens: Tokens) -> str:
    argument = tokens.argument()
    if len(argument) == 1 and argument[0].startswith(("\\math", "\\text")) and tokens.peek() == "{":
        argument = tokens.argument()
    return plain_formula(argument).strip()


def _command(token: str, tokens: Tokens) -> str:
    if token in FRACTIONS:
        return "/".join(grouped(plain_formula(tokens.argument())) for _ in range(2))
    if token == "\\sqrt":
        return "".join(tokens.optional() or []) + "√" + grouped(plain_formula(tokens.argument()))
    if token in ACCENTS:
        return plain_formula(tokens.argument()).strip() + ACCENTS[token]
    if token in ARGUMENTS or token in REFERENCES:
        tokens.push(kept_arguments(tokens, ARGUMENTS.get(token, "od")))
    elif token in {"\\begin", "\\end"}:
        name = tokens.word()
        if token == "\\begin":
            kept_arguments(tokens, ENVIRONMENT_ARGUMENTS.get(name, ""))
    elif token in {"\\left", "\\right"}:
        tokens.take(NO_DELIMITER)
    return f" {token[1:]} " if token in OPERATORS else SYMBOLS.get(token, "")
