"""Whether a phrase in a paper speaks of what a question's phrase does."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from multivac_ops.answers.wording import MEASURES, Mention, mention
from multivac_ops.language.terms import TOPICS, term_set, terms
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.vocabulary import english, field

OCCURRENCES = term_set(field.occurrences)
CLAUSE_BREAK = re.compile(
    r";|\b(?:but|whereas|while|although|except|unlike|and not|and (?=(?:in|de)creased?\b|reduced?\b))"
)
REVERSING = term_set(english.reversing)


@dataclass(frozen=True)
class Context:
    """What stands around a phrase."""

    sentence: str
    title: str
    summary: frozenset[str]  # terms of the title and the abstract: the topics, and those that the question has

    @cached_property
    def sentence_terms(self) -> frozenset[str]:
        return frozenset(terms(self.sentence))

    @cached_property
    def topics(self) -> frozenset[str]:
        """The diseases named nearest to the phrase."""
        return self.sentence_terms & TOPICS or TOPICS.intersection(terms(self.title)) or self.summary & TOPICS

    def setting_of(self, phrase: str) -> frozenset[str]:
        """The terms that can give a statement's circumstances: its own clause's and the title's, and the abstract's if
        the clause gives none. Those that only another clause has, as in "but not in children", cannot."""
        clauses = CLAUSE_BREAK.split(self.sentence)
        own = " ".join(clause for clause in clauses if phrase.split()[0] in clause.split() or phrase in clause)
        around = (
            frozenset(terms(self.title))
            if english.setting_prepositions.intersection(own.lower().split())
            else self.summary
        )
        return (around - self.sentence_terms).union(terms(own))


def speaks_of(asked: Mention, row: dict[str, Any], role: str, context: Context) -> bool:
    """The phrase may be narrower than the question's, never wider, and its head must be the thing asked about:
    "mass vaccination" speaks of vaccination, and "vaccine hesitancy" does not."""
    head, found = row[f"{role}_head"], set(row[f"{role}_terms"])
    topics = TOPICS.intersection(asked.core)
    rest = set(asked.core) - topics
    if not rest <= found or (found & REVERSING) - rest:
        return False
    if head not in (rest or topics | OCCURRENCES):
        return False
    if not rest and head not in topics and found - topics - OCCURRENCES and not topics <= found:
        return False  # "bacterial infection" in a paper on influenza is not influenza
    if topics and not (topics <= found if found & TOPICS else topics == context.topics):
        return False
    if topics and not found & TOPICS and _complement(row[role]) - rest - OCCURRENCES - MEASURES:
        return False  # nor is "the spread of rumours" the spread of the paper's disease
    if (setting_topics := asked.setting & TOPICS) and not setting_topics <= context.topics:
        return False
    return not asked.setting or asked.setting <= context.setting_of(row["object"])


def _complement(phrase: str) -> set[str]:
    """The terms of the last word after "of", up to the next preposition."""
    words = takewhile(lambda word: word not in english.prepositions, phrase.rpartition(" of ")[2].split())
    return set(terms(" ".join(words))[-1:]) if " of " in phrase else set()


class Abbreviations:
    """The corpus's definitions of a question's abbreviations, and its abbreviations for the question's words."""

    def __init__(self, knowledge: KnowledgeBase, question: str) -> None:
        rows = knowledge.rows(
            """SELECT short, lower(long) AS long FROM abbreviations
               WHERE contains($question, rtrim(short, 's')) OR contains(lower($question), lower(long)) ORDER BY ALL""",
            {"question": question},
        )
        meanings: dict[str, Counter[str]] = defaultdict(Counter)
        for row in rows:
            meanings[row["short"].removesuffix("s")][row["long"]] += 1
        # Of several meanings the commonest is taken.
        self.pairs = [(short, longs.most_common(1)[0][0]) for short, longs in meanings.items()]

    def wordings(self, asked: Mention) -> list[Mention]:
        texts = []
        for short, long in self.pairs:
            if not TOPICS.intersection(terms(short)):
                texts.append(_replace(rf"{re.escape(short)}s?", long, asked.text))
            texts.append(_replace(rf"(?i:{re.escape(long)})", short, asked.text))
        others = (mention(text.split()) for text in dict.fromkeys(texts) if text != asked.text)
        return [asked, *(replace(other, direction=asked.direction) for other in others if other)]


def _replace(pattern: str, replacement: str, text: str) -> str:
    return re.sub(rf"(?<![\w-]){pattern}(?![\w-])", lambda _: replacement, text)
