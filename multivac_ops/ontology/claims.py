"""Signed cause-effect claims."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from multivac_ops.language.graph import Graph
from multivac_ops.language.inflection import direction_of
from multivac_ops.language.terms import TOPICS, stems_of, term_set, terms
from multivac_ops.ontology.clauses import Clause
from multivac_ops.ontology.phrases import Phrase, Phrases
from multivac_ops.ontology.stance import Stance, own_stance, stance_of
from multivac_ops.vocabulary import english, field

SIGNS = {"increases": 1, "decreases": -1, "unsigned": 0}
SIGN_NAMES = {number: name for name, number in SIGNS.items()}
HARMS = term_set(field.harms) | TOPICS
ANYONE = term_set(field.anyone)
# After a verb of change: "cases fell with humidity" is an association, "cases fell because of masks" a cause.
CHANGE_LINKS = {"with": "association", "after": "association", "following": "association"}
CHANGE_LINKS |= dict.fromkeys(["due_to", "because_of", "owing_to", "thanks_to"], "causal")
CHANGE_VERBS = {
    "increase": 1,
    "rise": 1,
    "grow": 1,
    "decrease": -1,
    "decline": -1,
    "fall": -1,
    "drop": -1,
    "reduce": -1,
}


@dataclass(frozen=True)
class Claim:
    """`sign` is what the cause, as worded, does to the effect's head: "low coverage leads to fewer tests" decreases."""

    cause: Phrase
    cue: str
    effect: Phrase
    sign: str  # increases, decreases, unsigned or none
    denied: str | None  # the sign that a null finding denies
    strength: str  # causal or association
    hedged: bool

    def columns(self) -> dict[str, Any]:
        own = {
            "cue": self.cue,
            "sign": self.sign,
            "denied": self.denied,
            "strength": self.strength,
            "hedged": self.hedged,
        }
        return self.cause.columns("cause") | self.effect.columns("effect") | own


@dataclass(frozen=True)
class Link:
    """A claim whose ends are still words of the sentence."""

    cause: int
    cue: str
    effect: int
    sign: int
    strength: str
    stance: Stance


def cue_sign(cue: str, sign: int, effect_head: str, effect_direction: int) -> int:
    """What the cue does to the effect as it is worded."""
    is_harm = (effect_head in HARMS) != (effect_direction < 0)
    if cue in english.improving:
        return -1 if is_harm else 1
    if cue in english.worsening:
        return 1 if is_harm else -1
    return sign


def claims(graph: Graph, clauses: list[Clause], phrases: Phrases) -> list[Claim]:
    links = [link for clause in clauses for link in _links(graph, clause)] + list(_association_nouns(graph))
    found = (_claim(link, phrases) for link in links)
    return list(dict.fromkeys(claim for claim in found if claim))


def _claim(link: Link, phrases: Phrases) -> Claim | None:
    if phrases.graph.lemmas[link.cause] in english.not_causes:
        return None
    cause, effect = phrases.at(link.cause, link.effect), phrases.at(link.effect, link.cause)
    if not cause or not effect or stems_of(cause.text) == stems_of(effect.text):
        return None
    if link.cue in english.only_of_harms and effect.head not in HARMS:
        return None
    sign = cue_sign(link.cue, link.sign, effect.head, effect.direction)
    if link.strength == "association" and not sign and (cause.direction or effect.direction):
        sign = 1  # "is associated with higher mortality" has a sign, and "is associated with mortality" has none
    sign *= effect.direction or 1
    name = SIGN_NAMES[sign]
    negated = link.stance.negated
    return Claim(
        cause,
        link.cue,
        effect,
        "none" if negated else name,
        name if negated else None,
        link.strength,
        link.stance.hedged,
    )


def _links(graph: Graph, clause: Clause) -> Iterator[Link]:
    cue = f"{clause.verb} {clause.preposition}".strip().removeprefix("be ")
    link = Link(clause.subject, cue, clause.object, 0, "causal", clause.stance)
    backwards = replace(link, cause=clause.object, effect=clause.subject)
    stated = _stated_sign(graph, clause.predicate)
    if sign := english.causes.sign(cue):
        if not (cue in english.producing and _is_made_to(graph, clause.object)):
            yield replace(link, sign=SIGNS[sign] or stated)
    elif sign := english.caused_by.sign(cue):
        yield replace(backwards, sign=SIGNS[sign] or stated)
    elif english.associations.sign(cue):
        yield replace(link, sign=stated, strength="association")
    elif clause.verb in CHANGE_VERBS and clause.preposition in CHANGE_LINKS:
        is_means = clause.preposition == "with" and graph.is_passive(clause.predicate)
        if not (is_means or graph.arguments(clause.predicate, "obj", "obl:agent")):
            yield replace(backwards, sign=CHANGE_VERBS[clause.verb], strength=CHANGE_LINKS[clause.preposition])
    elif clause.verb in english.finding_verbs and not clause.preposition:
        yield from _effect_noun(graph, clause)
        yield from _group_difference(graph, clause)
    if clause.verb == "be" and not clause.preposition:
        yield from _described_subject(graph, clause)


def _is_made_to(graph: Graph, noun: int) -> bool:
    """In "causes transmission to fall", transmission is not what is caused."""
    return graph.tags[noun + 1 : noun + 3] == ["TO", "VB"]


def _group_difference(graph: Graph, clause: Clause) -> Iterator[Link]:
    """ "Patients with diabetes had a higher risk of death"."""
    compared = any(
        graph.tags[word] in {"JJR", "VBN"} and direction_of(graph.tree.word(word))
        for word in graph.children(clause.object, "amod")
    )
    if clause.verb == "have" and compared and ANYONE.intersection(terms(graph.lemmas[clause.subject])):
        for trait in graph.arguments(clause.subject, "nmod:with"):
            yield Link(trait, "have", clause.object, 1, "association", clause.stance)


def _stated_sign(graph: Graph, index: int) -> int:
    lemmas = {graph.lemmas[word] for word in graph.children(index, "advmod", "amod")}
    return next((SIGNS[sign] for sign, words in english.signed_modifiers.items() if lemmas & words), 0)


def _effect_noun(graph: Graph, clause: Clause) -> Iterator[Link]:
    """ "X had no effect on Y", "X showed a positive correlation with Y". The parser may hang Y on either word."""
    noun = graph.lemmas[clause.object]
    if noun in english.effect_nouns:
        strength, labels = "causal", ["on", "upon", "against"]
    elif noun in english.association_nouns:
        strength, labels = "association", ["with"]
    else:
        return
    sign = _stated_sign(graph, clause.object)
    for label in labels:
        for effect in graph.arguments(clause.object, f"nmod:{label}") or graph.arguments(
            clause.predicate, f"obl:{label}"
        ):
            yield Link(clause.subject, f"{noun} {label}", effect, sign, strength, clause.stance)


def _described_subject(graph: Graph, clause: Clause) -> Iterator[Link]:
    """ "The main cause of Y is X"."""
    noun = clause.subject
    names = [
        " ".join(graph.lemmas[word] for word in (*graph.children(noun, "compound")[-1:], noun)),
        graph.lemmas[noun],
    ]
    for label, effect in graph.edges[noun]:
        for cue in dict.fromkeys(f"{name} {label.removeprefix('nmod:')}" for name in names):
            if (sign := english.causes.sign(cue)) and graph.tags[clause.object].startswith("NN"):
                yield Link(clause.object, cue, effect, SIGNS[sign], "causal", clause.stance)


def _association_nouns(graph: Graph) -> Iterator[Link]:
    """ "We found no association between X and Y", "there was no effect of X on Y"."""
    for noun in graph.words:
        lemma, verb = graph.lemmas[noun], graph.heads[noun]
        if lemma not in english.association_nouns and lemma not in english.effect_nouns:
            continue
        if graph.labels[noun] not in {"obj", "nsubj", "nsubj:pass"} or graph.lemmas[verb] not in english.finding_verbs:
            continue
        # "We show the effect of X on Y" announces a topic; "an effect" or "no effect" is a finding.
        if any(graph.lemmas[word] == "the" for word in graph.children(noun, "det")):
            continue
        if not (stance := stance_of(graph, verb)):
            continue
        stance = replace(stance, hedged=stance.hedged or own_stance(graph, noun).hedged)
        ends = graph.arguments(noun, "nmod:between") or graph.arguments(verb, "obl:between")
        causes, effects = ends[:1], ends[1:] if len(ends) == 2 else []
        if not ends:
            causes, effects = graph.arguments(noun, "nmod:of"), graph.arguments(noun, "nmod:on", "nmod:with")
        strength = "causal" if lemma in english.effect_nouns else "association"
        for cause in causes:
            yield from (Link(cause, lemma, effect, _stated_sign(graph, noun), strength, stance) for effect in effects)
