"""A model trained on news reads "Vaccination reduced transmission" as a noun phrase, since news has few sentences
without an article. Such a sentence is parsed again with a word that can only be a verb in the verb's place."""

from multivac_ops.language.inflection import base_form
from multivac_ops.language.tree import FINITE, Tree
from multivac_ops.vocabulary import english

VERBS = frozenset(cue for _, cues in english.causes for cue in cues if " " not in cue)
CLAUSE_OPENERS = {"that", "but", "whereas", "while", "although", "because", ";", ":"}
OBJECT_STARTS = ("NN", "JJ", "DT", "VBG", "CD", "PRP$")


def with_missed_verb(tree: Tree, words: list[str]) -> list[str] | None:
    """The words to parse again, or None if no verb seems to have been missed."""
    for index in range(1, len(words) - 1):
        word = words[index].lower()
        if not (verb := base_form(word, VERBS)) or word.endswith("ing"):
            continue
        if _is_missed(tree, index, verb) or _is_second_verb(tree, index):
            stand_in = "take" if word == verb else "takes" if word.endswith("s") else "took"
            return [*words[:index], stand_in, *words[index + 1 :]]
        if (noun := _object_taken_for_verb(tree, index)) is not None:
            return [*words[:noun], "information", *words[noun + 1 :]]
    return None


def _is_second_verb(tree: Tree, index: int) -> bool:
    """In "reduced cases and increased costs", the costs were not reduced."""
    noun = tree.heads[index]
    if tree.relations[index] != "amod" or tree.lemmas[index - 1] not in {"and", "but", "or", "also"}:
        return False
    first = tree.heads[noun] if tree.relations[noun] == "conj" else noun
    if tree.relations[first] != "obj":
        return False
    verb = tree.heads[first]
    same_form = tree.word(index).endswith("ed") == (tree.tags[verb] in {"VBD", "VBN"})
    return same_form and tree.lemmas[verb] in VERBS and tree.lemmas[verb] not in english.producing


def _object_taken_for_verb(tree: Tree, index: int) -> int | None:
    """ "reduce influenza spread": these verbs take no clause, so "spread" is a noun."""
    for other in range(index + 2, min(index + 5, len(tree.heads))):
        if tree.heads[other] == index and tree.relations[other] == "ccomp" and tree.tags[other - 1].startswith("NN"):
            return other if tree.tags[other].startswith("VB") and tree.lemmas[index] != "determine" else None
    return None


def _is_missed(tree: Tree, index: int, verb: str) -> bool:
    tags = tree.tags
    as_modifier = tree.relations[index] in {"amod", "compound"} or tags[index].startswith(("NN", "JJ"))
    if not as_modifier and not (tree.relations[index] == "acl" and tags[index] == "VBN"):
        return False
    before = next((tag for tag in reversed(tags[:index]) if tag != "RB"), "")
    if not before.startswith(("NN", "VBG", "-RRB-")) or not tags[index + 1].startswith(OBJECT_STARTS):
        return False
    if tree.word(index).lower() == verb and before not in {"NNS", "NNPS"} and "cc" not in tree.relations[:index]:
        return False  # "vector control measures": a verb without an ending needs a plural subject
    start = max((other for other in range(index) if tree.lemmas[other] in CLAUSE_OPENERS), default=-1) + 1
    end = next((other for other in range(index, len(tags)) if tree.lemmas[other] in CLAUSE_OPENERS), len(tags))
    return not any(
        tags[other] in FINITE and tree.relations[other] != "amod" for other in range(start, end) if other != index
    )
