import pytest
from hypothesis import given
from hypothesis import strategies as st

from multivac_ops.language.graph import Graph
from multivac_ops.language.logic import atoms
from multivac_ops.language.sentences import LONGEST, split_sentences
from multivac_ops.language.tree import ROOT, Prose


def edges(graph):
    word = graph.tree.word
    return {f"{label}({word(head)}, {word(other)})" for head in graph.words for label, other in graph.edges[head]}


def test_a_sentence_as_atoms(graph_of):
    assert " ^ ".join(map(str, atoms(graph_of("Transmission was reduced by school closures in cities.")))) == (
        "transmission(n1) ^ reduce(n3) ^ nsubj:pass(n3,n1) ^ obl:agent(n3,n6) ^ obl:in(n3,n8) ^ school(n5) ^ closure(n6) ^ "
        "compound(n6,n5) ^ city(n8)"
    )


def test_negation_and_modality_reach_the_logic(graph_of):
    assert {"no", "may"} <= {atom.predicate for atom in atoms(graph_of("No drug may cure the disease."))}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The virus is dangerous.", {"nsubj(dangerous, virus)", "cop(dangerous, is)"}),
        ("The cases fell because of the lockdown.", {"obl:because_of(fell, lockdown)"}),
        ("We tested doctors, nurses and porters.", {"conj:and(doctors, nurses)", "obj(tested, porters)"}),
        ("The virus has changed and spreads quickly.", {"nsubj(spreads, virus)"}),
        ("We study a drug that blocks the virus.", {"acl:relcl(drug, blocks)", "nsubj(blocks, drug)"}),
        ("The drug seems to work.", {"nsubj(work, drug)", "mark(work, to)"}),
        ("They saved lives by closing the schools.", {"advcl:by(saved, closing)"}),
        ("The drug (HR = 0.5, 95% CI 0.2-0.9) blocks SARS-CoV-2.", {"nsubj(blocks, drug)", "obj(blocks, SARS-CoV-2)"}),
    ],
)
def test_collapsed_universal_dependencies(graph_of, sentence, expected):
    assert expected <= edges(graph_of(sentence))


def test_a_formula_is_one_word(parser):
    [[tree]] = parser.parse([Prose("We know that β S I / N. (1 + a) drives the epidemic.", [(13, 31)])])
    assert "nsubj(drives, β S I / N. (1 + a))" in edges(Graph(tree))


@pytest.mark.parametrize(
    "sentences",
    [
        ["As Lee et al. (2020) show in Fig. 2, R was 2.5.", "It fell, e.g. in Rome."],
        ["Ae. aegypti and P. Vivax live in the U.S.", "The rest do not."],
        ["Did it work?", "(No.)", "5 towns said “yes.”", "We agree."],
        ["It had vitamin D.", "This helped."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_glued_and_endless_sentences_are_cut():
    assert list(split_sentences("It fell.Then it rose.")) == [(0, 8), (8, 21)]
    assert len(list(split_sentences("It rose (by 1.5).Our uptake.HIV fell."))) == 3
    assert max(end - start for start, end in split_sentences("word " * 2000)) <= LONGEST


WORDS = "masks reduce reduced is be by of due to such as and or not that which ( ) [ ] , . there closing 5 % X".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=25))
def test_any_words_give_trees_that_hold_them_all(parser, words):
    [trees] = parser.parse([Prose(" ".join(words))])
    assert [tree.word(index) for tree in trees for index in range(len(tree.heads))] == words
    for tree in trees:
        assert tree.heads.count(ROOT) == 1
        assert sorted(Graph(tree).subtree(tree.heads.index(ROOT))) == list(range(len(tree.heads)))
