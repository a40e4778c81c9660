"""Whether a sentence asserts a predicate at all, and whether it denies or hedges it."""

import re
from dataclasses import dataclass

from multivac_ops.language.graph import SUBJECTS, Graph
from multivac_ops.language.tree import FINITE, ROOT
from multivac_ops.vocabulary import english

CONDITIONS = english.conditionals | {"should", "must"}
NOT_SIGNIFICANT = re.compile(
    r"\b(?:but|although|though|albeit)\b.{0,40}\b(?:not|non-?|in) ?(?:statistically )?significan"
)
CARRIERS = english.carriers | english.failing
QUALITIES = english.carriers - english.hedges
DENYING = english.failing | english.deniers


@dataclass(frozen=True)
class Stance:
    negated: bool = False
    hedged: bool = False

    def under(self, outer: "Stance") -> "Stance | None":
        """Two negations, as in "no evidence that it does not", assert nothing firm."""
        if self.negated and outer.negated:
            return None
        return Stance(self.negated or outer.negated, self.hedged or outer.hedged)


def stance_of(graph: Graph, index: int) -> Stance | None:
    """None for aims, questions, conditions and assumptions."""
    if graph.tree.text.rstrip('"”’)').endswith("?"):
        return None
    if graph.lemmas[0] in english.non_assertive and graph.lemmas[1:2] == [":"]:
        return None
    stance: Stance | None = Stance(
        hedged=bool(NOT_SIGNIFICANT.search(graph.tree.text)) or _only_describes(graph, index)
    )
    while stance is not None:
        if _is_condition(graph, index):
            return None
        stance = stance.under(own_stance(graph, index))
        if stance is None or graph.heads[index] == ROOT:
            break
        if graph.tree.relations[index] == "conj":
            stance = stance.under(_shared_with_conjunct(graph, index))
            index = graph.heads[index]
            if _is_condition(graph, index):
                return None
            if stance is None or graph.heads[index] == ROOT:
                break
        frame = _frame(graph, index)
        if frame is None:
            return None
        if isinstance(frame, Stance):
            return stance.under(frame) if _nothing_supposed_above(graph, index) else None
        index = frame
        lemma = graph.lemmas[index]
        stance = stance.under(Stance(lemma in DENYING, lemma in english.hedges))
    return stance


def _only_describes(graph: Graph, index: int) -> bool:
    """ "Vaccines that block transmission are best" picks out some vaccines. It does not say that vaccines do."""
    noun = graph.heads[index]
    if (
        graph.labels[index] != "acl:relcl"
        or graph.lemmas[noun + 1 : noun + 2] != ["that"]
        or graph.labels[noun] not in SUBJECTS
    ):
        return False
    return not any(graph.lemmas[word] == "the" for word in graph.children(noun, "det"))


def own_stance(graph: Graph, index: int) -> Stance:
    """What the words that hang on this one, and on its subject and object, do to it."""
    lemmas = graph.lemmas
    helpers = graph.children(index, "advmod", "aux", "aux:pass", "det", "amod", "cc:preconj", "cc")
    # "not only" adds; it does not deny.
    negated = any(lemmas[word] in english.negations and lemmas[word + 1 : word + 2] != ["only"] for word in helpers)
    negated |= any(
        lemmas[inner] == "not" for word in helpers for inner in graph.children(word, "advmod") if lemmas[word] != "only"
    )
    for argument in graph.arguments(index, *SUBJECTS, "obj", "obl:with", "obl:in", "obl:to"):
        determiners = graph.children(argument, "det", "cc:preconj", "amod")
        negated |= lemmas[argument] in {"none", "nothing"} or any(
            lemmas[word] in english.negations for word in determiners
        )
    return Stance(negated, any(lemmas[word] in english.hedges for word in helpers))


def carries(graph: Graph, index: int) -> bool:
    """Whether the verb under this word is said of its subject: "fails to", "is an effective way to"."""
    qualities = graph.children(index, "amod") if graph.children(index, "cop") else []
    return graph.lemmas[index] in CARRIERS or any(graph.lemmas[word] in QUALITIES for word in qualities)


def _shared_with_conjunct(graph: Graph, index: int) -> Stance:
    """In "may not reduce or prevent" the second verb has the first one's helpers. After "but" it is not denied."""
    if graph.children(index, "aux", "aux:pass", "cop", *SUBJECTS) or graph.tags[index] in FINITE:
        return Stance()
    first = own_stance(graph, graph.heads[index])
    return Stance(first.negated and graph.labels[index] == "conj:or", first.hedged)


def _is_condition(graph: Graph, index: int) -> bool:
    markers = graph.children(index, "mark", "advmod", "aux")
    first = index
    while graph.below[first] and graph.below[first][0] < first:  # "how" is often hung on the subject's adjective
        first = graph.below[first][0]
    is_clause = graph.tree.relations[index] in {"ccomp", "csubj", "acl", "advcl"}
    if any(graph.tree.word(word).lower() in CONDITIONS for word in markers + [first] * is_clause):
        return True
    if graph.heads[index] == ROOT and not graph.children(index, "aux", "aux:pass", "cop"):
        # A title or an aim, not a sentence: "Reducing cases", "To identify risk factors".
        return graph.tags[index] == "VBG" or graph.marker(index, "mark") == "to"
    # "To what extent", "which factors": an indirect question.
    asked = graph.children(index, "obl", "obj", *SUBJECTS)
    return any(graph.tags[word] in {"WDT", "WP"} for argument in asked for word in graph.children(argument, "det"))


def _frame(graph: Graph, index: int) -> int | Stance | None:
    """The word above that has a say in this clause, or a Stance if none has, or None if the clause is not asserted."""
    label, head = graph.labels[index], graph.heads[index]
    above = graph.lemmas[head]
    has_subject = bool(graph.children(index, *SUBJECTS))
    if "to" in (graph.lemmas[word] for word in graph.children(index, "mark")):
        return head if carries(graph, head) else None  # otherwise a purpose
    if label == "acl:relcl" and above in english.non_assertive:
        return None  # "the hypothesis that ...", taken for a relative clause
    if label == "ccomp" or (label.startswith("acl") and graph.marker(index, "mark") == "that"):
        if above in english.non_assertive or _nobody_knows(graph, head):
            return None
        if graph.tags[head].startswith("NN") and not graph.children(head, "cop"):
            return _evidence_frame(graph, head)
        # spaCy also calls the clause before a semicolon a ccomp.
        return head if index > head or graph.marker(index, "mark") else Stance()
    if label == "xcomp" or (not has_subject and graph.marker(index, "mark")):
        return head if carries(graph, head) else None
    if label.startswith("csubj"):
        return head if graph.marker(index, "mark") == "that" and above not in english.non_assertive else None
    return Stance()


def _nobody_knows(graph: Graph, verb: int) -> bool:
    for word in graph.arguments(verb, "nsubj", "obj"):
        qualities = {graph.tree.word(other).lower() for other in graph.children(word, "det", "amod")}
        if graph.lemmas[word] in english.inquiries and qualities & {"no", "few"}:
            return True
        if graph.lemmas[word] in english.evidence_nouns and qualities & english.scant:
            return True
    return False


def _evidence_frame(graph: Graph, noun: int) -> int | Stance | None:
    """ "We found no evidence that ...": the noun's own verb carries the negation."""
    is_scant = any(graph.tree.word(word).lower() in english.scant for word in graph.children(noun, "amod"))
    if is_scant or graph.lemmas[noun] not in english.evidence_nouns:
        return None
    return graph.heads[noun] if graph.tree.relations[noun] in {"obj", *SUBJECTS} else own_stance(graph, noun)


def _nothing_supposed_above(graph: Graph, index: int) -> bool:
    while (head := graph.heads[index]) != ROOT:
        is_content = graph.tree.relations[index] in {"ccomp", "xcomp", "obj", "nsubj:pass"}
        if (is_content and graph.lemmas[head] in english.non_assertive) or _is_condition(graph, head):
            return False
        index = head
    return True
