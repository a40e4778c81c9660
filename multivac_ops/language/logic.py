"""A sentence as a conjunction of first-order atoms: one for each content word, and one for each edge between two."""

from typing import NamedTuple

from multivac_ops.language.graph import RELATIVE_PRONOUNS, Graph
from multivac_ops.vocabulary import english

FUNCTION_RELATIONS = {"punct", "case", "mark", "cc", "cc:preconj", "det", "det:predet", "aux", "aux:pass", "cop"}
FUNCTION_RELATIONS |= {"fixed", "expl"}


class Atom(NamedTuple):
    """Its arguments are the numbers of words in the sentence, from 1."""

    predicate: str
    first: int
    second: int | None = None

    def __str__(self) -> str:
        return f"{self.predicate}(n{self.first}{f',n{self.second}' if self.second else ''})"


def atoms(graph: Graph) -> list[Atom]:
    content = {index for index in graph.words if _is_content(graph, index)}
    found = []
    for index in sorted(content):
        found.append(Atom(graph.lemmas[index], index + 1))
        found += (Atom(label, index + 1, other + 1) for label, other in graph.edges[index] if other in content)
    return found


def _is_content(graph: Graph, index: int) -> bool:
    lemma, head = graph.lemmas[index], graph.heads[index]
    # "no" and "may" are function words, but without them the logic would say something else.
    if lemma in english.negations or graph.tags[index] == "MD":
        return True
    if lemma in RELATIVE_PRONOUNS and graph.tree.relations[head] == "acl:relcl":
        return False
    return graph.tree.relations[index] not in FUNCTION_RELATIONS
