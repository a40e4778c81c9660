"""Mending the text of a PDF's blocks."""

import re
import unicodedata
from collections import Counter

from multivac_ops.reading.document import CITATION
from multivac_ops.reading.pdf_layout import Block
from multivac_ops.reading.pdf_lines import HYPHENS
from multivac_ops.reading.text import normalise, visible

# An accent that is drawn before its letter.
LOOSE_ACCENT = re.compile(r"([´`¨˜ˆ])([A-Za-zı])")
COMBINING = dict(zip("´`¨˜ˆ", "\u0301\u0300\u0308\u0303\u0302", strict=True))
MATH_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
BROKEN_WORD = re.compile(rf"\b(\w+)[{HYPHENS}] ?(\w+)")
DROP_CAP = re.compile(r"^([A-Z]) ([a-z]+)\b")
_NUMBERS = r"[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3})*"
# In brackets, or raised after a word and its punctuation.
CITED = re.compile(rf"\[{_NUMBERS}\]|(?<=[a-z]{{4}}[.,]){_NUMBERS}(?= [A-Za-z]|$)")


def block_text(block: Block) -> str:
    """Hyphens at the ends of lines are still marked, since a word may go on in another block."""
    text = " ".join(line.text for line in block).replace("\x00", "")
    text = MATH_LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return normalise(LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + COMBINING[match[1]], text))


class Speller:
    """The paper's own spelling decides what is one word."""

    def __init__(self, blocks: list[Block]) -> None:
        lines = (line.text.lower() for block in blocks for line in block)
        self.words = Counter(word for line in lines for word in re.findall(r"\w+(?:-\w+)*", line))

    def mend(self, text: str) -> str:
        return CITED.sub(CITATION, visible(DROP_CAP.sub(self._drop_cap, BROKEN_WORD.sub(self._hyphen, text))))

    def _hyphen(self, match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        hyphenated, solid = self.words[f"{first}-{second}"], self.words[first + second]
        # The halves themselves were counted once.
        both_words = min(self.words[first], self.words[second]) > 1 and min(len(first), len(second)) > 3
        is_compound = not solid and (both_words or not match[2].islower())
        return f"{match[1]}{'-' if hyphenated > solid or is_compound else ''}{match[2]}"

    def _drop_cap(self, match: re.Match[str]) -> str:
        whole = match[1] + match[2]
        return whole if self.words[match[2]] == 1 and self.words[whole.lower()] else match[0]
