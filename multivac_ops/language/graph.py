"""Collapsed dependencies: prepositions and conjunctions move into the labels, and shared arguments are spelt out."""

from collections.abc import Iterator

from multivac_ops.language.tree import ROOT, Tree

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")
MARKED_BY = {"obl": "case", "nmod": "case", "acl": "mark", "advcl": "mark", "conj": "cc"}
RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}

Edge = tuple[str, int]


class Graph:
    """`below` is the tree with collapsed labels. `edges` adds the arguments that a word only implies."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.lemmas, self.tags, self.heads = tree.lemmas, tree.tags, tree.heads
        self.words = range(len(tree.heads))
        self.below: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(tree.heads):
            if head != ROOT:
                self.below[head].append(index)
        self.labels = [self._label(index) for index in self.words]
        self.edges: list[list[Edge]] = [[(self.labels[child], child) for child in below] for below in self.below]
        for index in self._from_the_top():
            self._add_implied(index)

    def children(self, index: int, *relations: str) -> list[int]:
        """Dependents in the tree, by their relation before collapsing."""
        return [child for child in self.below[index] if self.tree.relations[child] in relations]

    def arguments(self, index: int, *labels: str) -> list[int]:
        """Dependents by collapsed label, implied ones included."""
        return [dependent for label, dependent in self.edges[index] if label in labels]

    def marker(self, index: int, relation: str = "case") -> str:
        """A word's preposition or conjunction: "in", "due_to", or "" if it has none."""
        for marker in self.children(index, relation):
            if self.tags[marker] != "POS":
                return "_".join(self.tree.word(word).lower() for word in (marker, *self.children(marker, "fixed")))
        return ""

    def subtree(self, index: int) -> list[int]:
        found = [index]
        for word in found:
            found += self.below[word]
        return found

    def is_passive(self, index: int) -> bool:
        return bool(self.children(index, "aux:pass", "nsubj:pass", "obl:agent")) or (
            self.tags[index] == "VBN"
            and not self.children(index, "aux", "obj", "nsubj")
            and not self._shares_have(index)
        )

    def _shares_have(self, index: int) -> bool:
        is_conjunct = self.tree.relations[index] == "conj"
        return is_conjunct and not self.children(self.heads[index], "aux:pass", "cop")

    def _label(self, index: int) -> str:
        relation = self.tree.relations[index]
        marker = self.marker(index, MARKED_BY[relation]) if relation in MARKED_BY else ""
        if relation == "conj" and not marker:
            # In "a, b and c" the conjunction before c is b's too.
            marker = self.marker(self.children(self.heads[index], "conj")[-1], "cc")
        return f"{relation}:{marker}" if marker else relation

    def _from_the_top(self) -> Iterator[int]:
        for root in self.words:
            if self.heads[root] == ROOT:
                yield from self.subtree(root)

    def _add_implied(self, index: int) -> None:
        relation, head = self.tree.relations[index], self.heads[index]
        if relation == "acl:relcl":
            self.edges[index] = [
                (label, head if self.lemmas[dependent] in RELATIVE_PRONOUNS and label != "mark" else dependent)
                for label, dependent in self.edges[index]
            ]
        is_predicate = self.tags[index].startswith("VB") or relation == "xcomp" or self.children(index, "cop")
        if is_predicate and not self.arguments(index, *SUBJECTS):
            label = "nsubj:pass" if self.is_passive(index) else "nsubj"
            self.edges[index] += [(label, subject) for subject in self._implied_subjects(index)]
        for label, dependent in list(self.edges[index]):
            if label.startswith(("nsubj", "csubj", "obj", "obl", "nmod")):
                for conjunct in self.children(dependent, "conj"):
                    own = self.marker(conjunct)
                    edge = (f"{label[: label.index(':')]}:{own}" if own and ":" in label else label, conjunct)
                    if own == "by" and label == "obl:agent":
                        edge = (label, conjunct)
                    if edge not in self.edges[index] and conjunct != index:
                        self.edges[index].append(edge)

    def _implied_subjects(self, index: int) -> list[int]:
        label, head = self.labels[index], self.heads[index]
        if label.startswith("conj"):
            return self.arguments(head, *SUBJECTS)
        if label == "xcomp":
            return self.arguments(head, "obj") or self.arguments(head, *SUBJECTS)
        return [head] if label in {"acl", "acl:relcl"} else []
