"""Where sentences start. A parser trained on news breaks scientific ones at citations and symbols, so rules decide."""

import re
from collections.abc import Iterator

from multivac_ops.vocabulary import english

# Longer than any real sentence. What is left of a table or a list of names is cut here, to bound the parser's work.
LONGEST = 2000
END = re.compile(r"""(?<![.?!])(?P<stop>[.?!]++)(?P<closer>["”’')\]]*+)(?P<space> *+)(?=(?P<next>["“‘(\[]?\w\w?))""")
LAST_WORD = re.compile(r"[\w.]*$")


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in [*(match.end() for match in END.finditer(text) if _ends_sentence(match)), len(text)]:
        while end - start > LONGEST:
            space = text.rfind(" ", start + LONGEST // 2, start + LONGEST)
            cut = space + 1 if space > 0 else start + LONGEST
            yield start, start + len(text[start:cut].rstrip())
            start = cut
        if sentence := text[start:end].rstrip():
            yield start, start + len(sentence)
        start = end


def _ends_sentence(match: re.Match[str]) -> bool:
    before = LAST_WORD.search(match.string[max(0, match.start() - 12) : match.start()])
    word, following = before[0] if before else "", match["next"]
    if not match["space"]:
        # Exports glue sentences together: "in 2019.Here we".
        has_ended = (len(word) > 2 and "." not in word) or match.string[match.start() - 1] in ")%"
        return has_ended and following[0].isupper() and following.isalpha() and (following.istitle() or word.islower())
    if following.lstrip('"“‘([').islower():
        return False
    if match["stop"] != "." or match["closer"]:
        return True
    if word.lower() in english.never_final:
        return False
    if word.lower() in english.sometimes_final or re.fullmatch(r"(?:[A-Za-z]\.)*[A-Z]|(?:[a-z]\.)+[a-z]", word):
        # "et al. (2020)" and "J. Smith" go on; "in the U.S. The" does not.
        next_word = re.match(r"[A-Za-z]*", match.string[match.end() : match.end() + 20])
        return bool(next_word and next_word[0].lower() in english.sentence_openers)
    return True
