"""Abbreviations that a paper defines, as in "indoor residual spraying (IRS)".

The letters are matched from the right, after Schwartz and Hearst (2003).
"""

import re
from collections.abc import Iterator

SHORT_FORM = re.compile(r" \(([A-Za-z0-9][A-Za-z0-9-]{1,11})[);,]")
CLAUSE_BREAK = re.compile(r"[,;:()\[\]]")


def find_abbreviations(sentence: str) -> Iterator[tuple[str, str]]:
    for match in SHORT_FORM.finditer(sentence):
        short = match[1]
        if sum(map(str.isupper, short)) < 2:
            continue
        words = CLAUSE_BREAK.split(sentence[: match.start()])[-1].split()
        long = _long_form(short.removesuffix("s"), " ".join(words[-min(len(short) + 5, 2 * len(short)) :]))
        if long and len(long) > len(short) + 2 and short.removesuffix("s") not in long:
            yield short, long


def _long_form(short: str, before: str) -> str | None:
    letters = [char for char in short.lower() if char.isalnum()]
    lower = "".join(char.lower()[0] for char in before)
    position = len(lower)
    for letter in reversed(letters[1:]):
        position = lower.rfind(letter, 0, position)
        if position < 0:
            return None
    starts = [match.start() for match in re.finditer(rf"\b{letters[0]}", lower[:position])]
    return before[before.rfind(" ", 0, starts[-1]) + 1 :] if starts else None
