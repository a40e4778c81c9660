"""spaCy's English trees, headed by prepositions and "be", become Universal Dependencies, headed by content words."""

from multivac_ops.language.tree import ROOT, Analysis
from multivac_ops.vocabulary import english

RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "dep",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "advmod",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
NOMINAL_TAGS = ("NN", "PRP", "CD", "DT", "WP", "WDT", "SYM", "FW", "JJS")


def to_universal(tree: Analysis) -> None:
    """Changes the tree in place."""
    converter = _Converter(tree)
    converter.join_fixed_prepositions()
    converter.demote_prepositions()
    converter.demote_copulas()
    converter.recover_subjects()
    converter.promote_gerunds()
    converter.flatten_coordination()
    converter.rename()


class _Converter:
    def __init__(self, tree: Analysis) -> None:
        self.lemmas, self.tags, self.heads, self.relations = tree.lemmas, tree.tags, tree.heads, tree.relations
        self.words = range(len(tree.heads))
        self.children: dict[int, list[int]] = {index: [] for index in (ROOT, *self.words)}
        for index, head in enumerate(self.heads):
            self.children[head].append(index)

    def attach(self, index: int, head: int, relation: str) -> None:
        self.children[self.heads[index]].remove(index)
        self.children[head].append(index)
        self.heads[index], self.relations[index] = head, relation

    def child(self, index: int, *relations: str) -> int | None:
        return min((child for child in self.children[index] if self.relations[child] in relations), default=None)

    def promote(self, dependent: int, relation: str, old_head_becomes: str) -> None:
        """The dependent takes its head's place and its head's other dependents."""
        old = self.heads[dependent]
        self.attach(dependent, self.heads[old], relation)
        for sibling in list(self.children[old]):
            if self.relations[sibling] != "fixed":
                self.attach(sibling, dependent, self.relations[sibling])
        self.attach(old, dependent, old_head_becomes)

    def join_fixed_prepositions(self) -> None:
        """ "due to", "because of" and "such as" come attached in several ways. The first word will stand for both."""
        for first in self.words[:-1]:
            second = first + 1
            if f"{self.lemmas[first]} {self.lemmas[second]}" not in english.fixed_prepositions:
                continue
            if self.heads[first] == second:
                self.attach(first, self.heads[second], self.relations[second])
            elif self.heads[second] != first:
                continue
            for child in list(self.children[second]):
                self.attach(child, first, self.relations[child])
            self.attach(second, first, "fixed")
            if self.heads[first] != ROOT and self.relations[first] != "conj":
                self.relations[first] = "prep"

    def demote_prepositions(self) -> None:
        # From the right, so that in "from within the city" the inner preposition is done first.
        for index in reversed(self.words):
            complement = self.child(index, "pobj", "pcomp")
            if complement is None and self.relations[index] == "prep":
                complement = self.child(index, "obl", "nmod")
            if complement is None:
                continue
            head, relation = self.heads[index], self.relations[index]
            is_clause = self.relations[complement] == "pcomp" and self.tags[complement].startswith("VB")
            if relation == "agent":
                relation = "advcl" if is_clause else "obl:agent"
            elif relation not in {"conj", "ROOT"}:
                of_noun = head != ROOT and self.tags[head].startswith(NOMINAL_TAGS)
                relation = ("acl" if of_noun else "advcl") if is_clause else "nmod:" if of_noun else "obl"
            self.promote(complement, relation, "mark" if is_clause else "case")

    def demote_copulas(self) -> None:
        for index in self.words:
            if self.lemmas[index] != "be" or self.relations[index] in {"aux", "auxpass"}:
                continue
            predicate = self.child(index, "attr", "acomp")
            if self.child(index, "expl") is not None:
                if predicate is not None:
                    self.relations[predicate] = "nsubj"  # in "there is an effect", "is" stays the head
                continue
            if predicate is None and self.child(index, "ccomp", "xcomp") is None:
                after = (child for child in self.children[index] if child > index and self.relations[child] == "obl")
                predicate = min(after, default=None)
            if predicate is not None:
                self.promote(predicate, self.relations[index], "cop")

    def recover_subjects(self) -> None:
        """In "In cities, masks reduced cases" the model often takes the subject for the next item of a list."""
        for index in self.words:
            head = self.heads[index]
            if self.relations[index] not in {"conj", "appos"} or self.relations[head] != "obl":
                continue
            verb = self.heads[head]
            has_subject = self.child(verb, "nsubj", "nsubjpass", "csubj", "csubjpass", "expl") is not None
            after_comma = "," in self.lemmas[head:index] and self.child(head, "cc") is None
            if self.relations[verb] == "ROOT" and index < verb and after_comma and not has_subject:
                self.attach(index, verb, "nsubj" if self.child(verb, "auxpass") is None else "nsubjpass")

    def promote_gerunds(self) -> None:
        """ "Insecticide spraying" is a kind of spraying, not an insecticide that sprays."""
        for index in self.words:
            is_bare = self.tags[index] == "VBG" and self.relations[index] == "acl" and not self.children[index]
            if is_bare and self.heads[index] == index - 1 and self.tags[index - 1] in {"NN", "NNP"}:
                self.promote(index, self.relations[index - 1], "nmod")
                self.tags[index] = "NN"

    def flatten_coordination(self) -> None:
        """spaCy chains conjuncts. Here all hang on the first, and "and" on the one that follows it."""
        for index in self.words:
            if self.relations[index] == "cc" and self.heads[index] != ROOT:
                siblings = self.children[self.heads[index]]
                following = [other for other in siblings if other > index and self.relations[other] == "conj"]
                if following:
                    self.attach(index, min(following), "cc")
        for index in self.words:
            while self.relations[index] == "conj" and self.relations[self.heads[index]] == "conj":
                self.attach(index, self.heads[self.heads[index]], "conj")

    def rename(self) -> None:
        for index, relation in enumerate(self.relations):
            if relation == "aux" and self.tags[index] == "TO":
                self.relations[index] = "mark"
            elif relation == "ccomp" and self.tags[index] == "NN" and self.child(index, "cop", "nsubj", "mark") is None:
                self.relations[index] = "obj"
            elif relation == "nmod:":  # set apart above from spaCy's own nmod, which is a compound
                self.relations[index] = "nmod"
            else:
                self.relations[index] = RENAMED.get(relation, relation)
