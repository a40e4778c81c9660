"""The phrase that a word heads, and what it is about."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from multivac_ops.language.graph import Graph
from multivac_ops.language.inflection import base_form, direction_of
from multivac_ops.language.terms import TOPICS, terms
from multivac_ops.vocabulary import english

MODIFIERS = {"amod", "compound", "compound:prt", "nummod", "nmod:poss", "flat", "advmod", "obj", "obl:unmarked"}
# These start a new thought; other prepositions narrow the phrase.
DETACHED = {"such_as", "including", "like", "compared", "than", "versus", "vs", "due_to", "because_of", "despite", "as"}
LONGEST = 20
PRONOUN_TAGS = {"PRP", "DT", "WDT", "WP", "EX"}

Abbreviations = Mapping[tuple[str, ...], list[str]]


@dataclass(frozen=True)
class Phrase:
    """In "lower vaccination coverage" the head is the term for vaccination, and the direction is -1."""

    text: str
    head: str
    terms: tuple[str, ...]
    direction: int  # 1 for more of the head, -1 for less, 0 if the phrase does not say

    def columns(self, role: str) -> dict[str, Any]:
        return {
            role: self.text,
            f"{role}_head": self.head,
            f"{role}_terms": self.terms,
            f"{role}_direction": self.direction,
        }


class Phrases:
    """The phrases of one sentence. `abbreviations` maps a short form's terms to its long form's."""

    def __init__(self, graph: Graph, abbreviations: Abbreviations) -> None:
        self.graph = graph
        self.abbreviations = abbreviations
        self._made: dict[tuple[int, int | None], Phrase | None] = {}

    def at(self, index: int, without: int | None = None) -> Phrase | None:
        """None for a pronoun or a bare number, which mean nothing outside their sentence."""
        if (index, without) not in self._made:
            self._made[index, without] = self._make(index, without)
        return self._made[index, without]

    def _make(self, index: int, without: int | None) -> Phrase | None:
        graph = self.graph
        core, direction = self._core(index, without)
        # In "fewer cases and deaths" the deaths are fewer too, in "less travel and unemployment" perhaps not.
        is_bare = not direction and graph.tree.relations[index] == "conj" and not graph.children(index, "det")
        if is_bare and self._core(graph.heads[index])[1] < 0:
            return None
        if graph.tags[core] in PRONOUN_TAGS or not any(map(str.isalpha, graph.lemmas[core])):
            return None
        words = self._words(index, without)
        text = self._text(words)
        # A head in a longer name, like "fever" in "yellow fever", takes the name's term.
        up_to_core = terms(self._text([word for word in words if word <= core])) if core in words else []
        if not up_to_core:
            return None
        found = terms(text)
        head = up_to_core[-1] if up_to_core[-1] in found else found[min(len(up_to_core), len(found)) - 1]
        for word in words:
            if long := self._long_form(word):
                found += long
                head = long[-1] if word == core and head not in TOPICS else head
        return Phrase(text, head, tuple(dict.fromkeys(found)), direction)

    def _long_form(self, word: int) -> list[str] | None:
        written = self.graph.tree.word(word)
        return self.abbreviations.get(tuple(terms(written))) if sum(map(str.isupper, written)) > 1 else None

    def _core(self, index: int, without: int | None = None) -> tuple[int, int]:
        """Go down through "a reduction in the rate of" to what is reduced, and multiply the directions on the way."""
        graph = self.graph
        directed: set[int] = set()
        while True:
            is_measure = self._direction(index) or base_form(graph.lemmas[index], english.measure_nouns)
            inner = self._measured(index) if is_measure else None
            # In "lower malaria prevalence" and "more severe disease", the direction may hang on either word.
            before = [word for word in graph.children(index, "amod", "compound", "advmod") if word < index]
            before += [word for modifier in before for word in graph.children(modifier, "amod", "advmod")]
            directed |= {word for word in before if not graph.tags[word].startswith("NN")}
            directed |= {word for word in graph.children(index, "acl") if self._is_averted(word, without)}
            if inner is None:
                steps = [step for word in directed if (step := self._direction(word))]
                return index, math.prod(steps) if steps else 0
            directed.add(index)
            index = inner

    def _is_averted(self, participle: int, other_end: int | None) -> bool:
        """ "Deaths averted" are fewer deaths, unless the averting is itself the claim."""
        is_claim = other_end is not None and other_end in self.graph.subtree(participle)
        return (
            self.graph.lemmas[participle] in {"avert", "prevent", "avoid"}
            and self.graph.is_passive(participle)
            and not is_claim
        )

    def _measured(self, index: int) -> int | None:
        graph = self.graph

        def below(*labels: str) -> list[int]:
            return [word for word in graph.below[index] if graph.labels[word] in labels]

        compounds, of = below("compound")[-1:], below("obj", "nmod:of", "acl:of")
        is_change = self._direction(index) or graph.lemmas[index] in {"change", "variation"}
        candidates = (below("nmod:in") + of if is_change else []) + compounds + of + below("nmod:for", "nmod:to")
        candidates += [word for word in below("amod")[-1:] if not is_change and not self._direction(word)]
        return next((word for word in candidates if any(map(str.isalpha, graph.lemmas[word]))), None)

    def _words(self, index: int, without: int | None) -> list[int]:
        graph = self.graph
        words = [index]
        for word in words:
            for child in graph.below[word]:
                if child != without and self._belongs(child, word == index):
                    words.append(child)
        words.sort()
        while graph.tree.relations[words[-1]] in {"cc", "case"} and words[-1] != index:
            words.pop()
        if len(words) > LONGEST:
            words = [word for word in words if abs(word - index) <= LONGEST // 2]
        return words

    def _belongs(self, word: int, of_top: bool) -> bool:
        graph = self.graph
        relation = graph.tree.relations[word]
        if relation in {"nmod", "obl"}:
            return graph.marker(word) not in DETACHED and word > graph.heads[word]
        if relation == "advmod":
            return not of_top or graph.tags[word] == "RBR" or bool(self._direction(word))
        if relation == "det" and graph.lemmas[word] in english.pointing:
            return True
        if relation in {"case", "det", "mark", "fixed", "conj", "cc"}:
            # The top word's conjuncts are phrases of their own.
            return not of_top
        return relation in MODIFIERS or graph.labels[word] == "acl:of"

    def _text(self, words: list[int]) -> str:
        tree = self.graph.tree
        pieces = []
        for previous, word in zip([None, *words], words, strict=False):
            if previous is not None and (word > previous + 1 or tree.starts[word] > tree.ends[previous]):
                pieces.append(", " if word == previous + 2 and tree.word(word - 1) == "," else " ")
            pieces.append(tree.word(word))
        return "".join(pieces)

    def _direction(self, index: int) -> int:
        if self.graph.lemmas[index] == "not" and self.graph.tree.word(self.graph.heads[index]).endswith("ing"):
            return -1  # "not wearing masks"
        return direction_of(self.graph.tree.word(index)) or direction_of(self.graph.lemmas[index])
