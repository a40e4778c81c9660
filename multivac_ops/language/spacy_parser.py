"""The embedded parser."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import spacy
from spacy.lang.char_classes import ALPHA
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex

from multivac_ops.errors import MultivacError
from multivac_ops.language.missed_verbs import with_missed_verb
from multivac_ops.language.sentences import split_sentences
from multivac_ops.language.tree import ROOT, Prose, Tree
from multivac_ops.language.universal import to_universal

# Measured: larger batches fall out of the processor's cache and are slower.
BATCH_SENTENCES = 256
# spaCy's tokenizer takes quadratic time on a long run without spaces, such as a row of dots.
UNBROKEN = re.compile(r"\S{100,}")
LEMMA_PIPES = ["attribute_ruler", "lemmatizer"]


class SpacyParser:
    def __init__(self, model: Path) -> None:
        try:
            self.nlp = spacy.load(model, exclude=["ner", "senter"])
            self._lemma_pipes = [self.nlp.get_pipe(name) for name in LEMMA_PIPES]
        except (OSError, ValueError, KeyError) as error:
            raise MultivacError(f"Cannot load the parser model {model}: {str(error).splitlines()[0]}") from error
        # Run on every word, these two take a fifth of the time. A word and its tag decide the lemma.
        self._lemma = lru_cache(maxsize=200_000)(self._find_lemma)
        assert isinstance(self.nlp.tokenizer, Tokenizer)
        # "SARS-CoV-2" and "age-specific" stay one word, as in the biomedical treebanks.
        infixes = [pattern for pattern in self.nlp.Defaults.infixes or [] if "-|–|—" not in str(pattern)]
        dashes = rf"(?<=[{ALPHA}0-9])(?:—|--+)(?=[{ALPHA}])"
        self.nlp.tokenizer.infix_finditer = compile_infix_regex([*infixes, dashes]).finditer

    def parse(self, passages: Sequence[Prose]) -> Iterator[list[Tree]]:
        counts = []
        sentences: list[tuple[Tree, list[str]]] = []
        for passage in passages:
            masked = UNBROKEN.sub(lambda run: "X" * len(run[0]), passage.masked())
            spans = list(split_sentences(masked))
            counts.append(len(spans))
            sentences += (self._tokenize(passage.text[start:end], masked[start:end]) for start, end in spans)
        self.parse_words(sentences)
        trees = (tree for tree, _ in sentences)
        return (list(islice(trees, count)) for count in counts)

    def parse_words(self, sentences: Sequence[tuple[Tree, list[str]]]) -> None:
        """Fill in trees that have only their words' places. Each comes with its words, formulas masked."""
        self._parse([(tree, words, words) for tree, words in sentences])
        self._parse([(tree, words, seen) for tree, words in sentences if (seen := with_missed_verb(tree, words))])

    def _parse(self, sentences: Sequence[tuple[Tree, list[str], list[str]]]) -> None:
        """The second list has the words that the model is to see."""
        parts = [_parts(seen) for _, _, seen in sentences]
        docs = (
            self._doc(seen[i] for i in part) for (*_, seen), own in zip(sentences, parts, strict=True) for part in own
        )
        parsed = self.nlp.pipe(docs, batch_size=BATCH_SENTENCES, disable=LEMMA_PIPES)
        for (tree, words, _), own in zip(sentences, parts, strict=True):
            size = len(words)
            tree.lemmas, tree.tags, tree.heads, tree.relations = words[:], ["."] * size, [ROOT] * size, ["punct"] * size
            for part, doc in zip(own, islice(parsed, len(own)), strict=True):
                self._fill(tree, part, doc, own[0])
            to_universal(tree)

    def _fill(self, tree: Tree, part: list[int], doc: Doc, main: list[int]) -> None:
        for index, token in zip(part, doc, strict=True):
            written = tree.word(index)
            is_formula = written != tree.lemmas[index]
            tree.tags[index] = tag = "NN" if is_formula else token.tag_
            tree.lemmas[index] = written if is_formula else self._lemma(written, tag)
            tree.heads[index], tree.relations[index] = part[token.head.i], token.dep_
            if tree.heads[index] != index:
                continue
            tree.heads[index] = ROOT
            if part is not main:
                # An aside hangs on the word before it, and its brackets on it.
                before = next(
                    (word for word in reversed(main) if word < index and tree.relations[word] != "punct"), None
                )
                host = before if before is not None else next(word for word in main if tree.heads[word] == ROOT)
                tree.heads[index], tree.relations[index] = host, "appos" if tag.startswith(("NN", "CD")) else "dep"
                tree.heads[part[0] - 1] = tree.heads[part[-1] + 1] = index
                tree.tags[part[0] - 1], tree.tags[part[-1] + 1] = "-LRB-", "-RRB-"

    def _tokenize(self, text: str, masked: str) -> tuple[Tree, list[str]]:
        tree = Tree(text, [], [])
        for token in self.nlp.make_doc(masked):
            end = token.idx + len(token)
            # Inside a sentence a full stop belongs to an abbreviation, as in "Ae. aegypti".
            if token.text == "." and tree.ends[-1:] == [token.idx] and masked[end : end + 1] == " ":
                tree.ends[-1] = end
            else:
                tree.starts.append(token.idx)
                tree.ends.append(end)
        return tree, [masked[start:end] for start, end in zip(tree.starts, tree.ends, strict=True)]

    def _doc(self, words: Iterable[str]) -> Doc:
        listed = list(words)
        return Doc(self.nlp.vocab, listed, sent_starts=[True, *[False] * (len(listed) - 1)])

    def _find_lemma(self, word: str, tag: str) -> str:
        doc = Doc(self.nlp.vocab, [word], tags=[tag])
        for pipe in self._lemma_pipes:
            doc = pipe(doc)
        return doc[0].lemma_.lower()


@cache
def load_spacy_parser(model: Path) -> SpacyParser:
    return SpacyParser(model)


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
