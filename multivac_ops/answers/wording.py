"""The noun phrases of a question."""

import re
from collections.abc import Container
from dataclasses import dataclass

from multivac_ops.language.terms import TOPICS, term_set, terms
from multivac_ops.ontology.phrases import direction_of
from multivac_ops.vocabulary import english, field

MEASURES = term_set(english.measure_nouns)
DIRECTIONS = english.more | english.less
ANYONE = term_set(field.anyone)
TOPIC_SUFFIXES = term_set(field.topic_suffixes)
INFLECTIONS = [
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ied", "y"),
    ("d", ""),
    ("ed", ""),
    ("ing", ""),
    ("ing", "e"),
]


@dataclass(frozen=True)
class Mention:
    """ "lower rates of flu vaccination in cities" has the core flu and vaccination, the direction -1 and the setting
    cities."""

    text: str
    core: tuple[str, ...]
    direction: int
    setting: frozenset[str]


def base_form(word: str, known: Container[str]) -> str | None:
    """The dictionary form of a word, if it is a known one."""
    word = english.irregular_forms.get(word.lower(), word.lower())
    forms = [word.removesuffix(ending) + added for ending, added in INFLECTIONS if word.endswith(ending)]
    forms += [doubled[1]] if (doubled := re.fullmatch(r"(\w+(\w))\2(?:ed|ing)", word)) else []
    return next((form for form in forms if form in known), None)


def mention(words: list[str]) -> Mention | None:
    """None if the words name nothing."""
    setting: list[str] = []
    plain: list[str] = []
    direction = 0
    for index, word in enumerate(words):
        if word.lower() in english.setting_prepositions and _content(plain):
            setting = words[index:]
            break
        step = direction_of(base_form(word, DIRECTIONS) or "")
        if step and _content(words):  # in "the growth rate", growth is the thing itself
            direction = step * (direction or 1)
        else:
            plain.append(word)
    found = _content(plain) or terms(" ".join(plain))[:1]
    if TOPICS.intersection(found):
        found = [term for term in found if term not in TOPIC_SUFFIXES]
    if not found:
        return None
    return Mention(" ".join(words), tuple(found), direction, frozenset(_content(setting)) - ANYONE - TOPIC_SUFFIXES)


def _content(words: list[str]) -> list[str]:
    return [
        term
        for term in terms(" ".join(word for word in words if not base_form(word, DIRECTIONS)))
        if term not in MEASURES
    ]
