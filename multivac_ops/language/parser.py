"""Prose to trees. All but the tagging and the attaching is done here, so every model gives one kind of tree."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import spacy
from spacy.lang.char_classes import ALPHA
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex

from multivac_ops.language.inflection import base_form
from multivac_ops.language.missed_verbs import VERBS, with_missed_verb
from multivac_ops.language.sentences import split_sentences
from multivac_ops.language.tree import ROOT, Analysis, Model, Prose, Tree
from multivac_ops.vocabulary import english

# spaCy's tokenizer takes quadratic time on a long run without spaces, such as a row of dots.
UNBROKEN = re.compile(r"\S{100,}")


class Parser:
    def __init__(self, model: Model) -> None:
        self.model = model
        blank = spacy.blank("en")
        self.tokenizer = blank.tokenizer
        assert isinstance(self.tokenizer, Tokenizer)
        # "SARS-CoV-2" and "age-specific" stay one word, as in the biomedical treebanks.
        infixes = [pattern for pattern in blank.Defaults.infixes or [] if "-|–|—" not in str(pattern)]
        dashes = rf"(?<=[{ALPHA}0-9])(?:—|--+)(?=[{ALPHA}])"
        self.tokenizer.infix_finditer = compile_infix_regex([*infixes, dashes]).finditer

    def parse(self, passages: Sequence[Prose]) -> Iterator[list[Tree]]:
        """The sentences of each passage, in order."""
        counts = []
        sentences: list[tuple[Tree, list[str]]] = []
        for passage in passages:
            masked = UNBROKEN.sub(lambda run: "X" * len(run[0]), _straight(passage.masked()))
            spans = list(split_sentences(masked))
            counts.append(len(spans))
            sentences += (self._tokenize(passage.text[start:end], masked[start:end]) for start, end in spans)
        self.parse_words(sentences)
        trees = (tree for tree, _ in sentences)
        return (list(islice(trees, count)) for count in counts)

    def parse_words(self, sentences: Sequence[tuple[Tree, list[str]]]) -> None:
        """Fill in trees that have only their words' places. Each comes with its words, formulas masked."""
        self._fill(sentences)
        self._fill([(tree, seen) for tree, words in sentences if (seen := with_missed_verb(tree, words))])
        for tree, words in sentences:
            for index, word in enumerate(words):
                if word != _straight(tree.word(index)):
                    tree.lemmas[index], tree.tags[index] = tree.word(index), "NN"
            _mark_agents(tree)

    def _fill(self, sentences: Sequence[tuple[Tree, list[str]]]) -> None:
        """The words are those that the model is to see."""
        parts = [_parts(seen) for _, seen in sentences]
        analyses = self.model.analyse(
            [seen[index] for index in part] for (_, seen), own in zip(sentences, parts, strict=True) for part in own
        )
        for (tree, seen), own in zip(sentences, parts, strict=True):
            size = len(seen)
            tree.lemmas, tree.tags, tree.heads, tree.relations = seen[:], ["."] * size, [ROOT] * size, ["punct"] * size
            for part in own:
                _graft(tree, part, next(analyses), own[0])
            for index, word in enumerate(seen):
                if word != (written := _straight(tree.word(index))):
                    tree.lemmas[index] = base_form(written, VERBS) or written.lower()

    def _tokenize(self, text: str, masked: str) -> tuple[Tree, list[str]]:
        tree = Tree(text, [], [])
        for token in self.tokenizer(masked):
            end = token.idx + len(token)
            # Inside a sentence a full stop belongs to an abbreviation, as in "Ae. aegypti".
            if token.text == "." and tree.ends[-1:] == [token.idx] and masked[end : end + 1] == " ":
                tree.ends[-1] = end
            else:
                tree.starts.append(token.idx)
                tree.ends.append(end)
        return tree, [masked[start:end] for start, end in zip(tree.starts, tree.ends, strict=True)]


def _straight(text: str) -> str:
    """The models know "don't", and not "don’t"."""
    return text.replace("’", "'")


def _parts(words: list[str]) -> list[list[int]]:
    """The sentence without its asides in brackets, and then each aside. Statistics and citations in the middle of a
    sentence derail a model trained on news, so they are parsed apart."""
    asides = []
    depth = opened = 0
    for index, word in enumerate(words):
        if word in {"(", "["}:
            depth, opened = depth + 1, opened if depth else index
        elif word in {")", "]"} and depth:
            depth -= 1
            if not depth and index > opened + 1:
                asides.append(list(range(opened + 1, index)))
    taken = {index for aside in asides for index in (aside[0] - 1, *aside, aside[-1] + 1)}
    main = [index for index in range(len(words)) if index not in taken]
    return [main, *asides] if main else [list(range(len(words)))]


def _graft(tree: Tree, part: list[int], analysis: Analysis, main: list[int]) -> None:
    for index, lemma, tag, head, relation in zip(part, *analysis, strict=True):
        tree.lemmas[index], tree.tags[index], tree.relations[index] = lemma, tag, relation
        tree.heads[index] = ROOT if head == ROOT else part[head]
        if head == ROOT and part is not main:
            # An aside hangs on the word before it, and its brackets on it.
            before = (word for word in reversed(main) if word < index and tree.relations[word] != "punct")
            tree.heads[index] = next(before, next(word for word in main if tree.heads[word] == ROOT))
            tree.relations[index] = "appos" if tag.startswith(("NN", "CD")) else "dep"
            tree.heads[part[0] - 1] = tree.heads[part[-1] + 1] = index
            tree.tags[part[0] - 1], tree.tags[part[-1] + 1] = "-LRB-", "-RRB-"


def _mark_agents(tree: Tree) -> None:
    """ "Reduced by masks" has an agent, and "reduced by 40%" has none."""
    for index, lemma in enumerate(tree.lemmas):
        noun = tree.heads[index]
        if lemma == "by" and tree.relations[index] == "case" and tree.relations[noun] in {"obl", "obl:agent"}:
            is_amount = tree.tags[noun] == "CD" or tree.lemmas[noun] in english.amounts
            is_passive = tree.relations[noun] == "obl:agent" or tree.tags[tree.heads[noun]] == "VBN"
            tree.relations[noun] = "obl:agent" if is_passive and not is_amount else "obl"
