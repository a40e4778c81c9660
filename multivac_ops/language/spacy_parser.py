"""The embedded parser."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import spacy
from spacy.lang.char_classes import ALPHA
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex

from multivac_ops.errors import MultivacError
from multivac_ops.language.sentences import split_sentences
from multivac_ops.language.tree import ROOT, Prose, Tree
from multivac_ops.language.universal import to_universal

# Measured: larger batches fall out of the processor's cache and are slower.
BATCH_SENTENCES = 256
# spaCy's tokenizer takes quadratic time on a long run without spaces, such as a row of dots.
UNBROKEN = re.compile(r"\S{100,}")


class SpacyParser:
    def __init__(self, model: Path) -> None:
        try:
            self.nlp = spacy.load(model, exclude=["ner", "senter"])
        except (OSError, ValueError) as error:
            raise MultivacError(f"Cannot load the parser model {model}: {str(error).splitlines()[0]}") from error
        assert isinstance(self.nlp.tokenizer, Tokenizer)
        # "SARS-CoV-2" and "age-specific" stay one word, as in the biomedical treebanks.
        infixes = [pattern for pattern in self.nlp.Defaults.infixes or [] if "-|–|—" not in str(pattern)]
        dashes = rf"(?<=[{ALPHA}0-9])(?:—|--+)(?=[{ALPHA}])"
        self.nlp.tokenizer.infix_finditer = compile_infix_regex([*infixes, dashes]).finditer

    def parse(self, passages: Sequence[Prose]) -> Iterator[list[Tree]]:
        masked = [UNBROKEN.sub(lambda run: "X" * len(run[0]), passage.masked()) for passage in passages]
        spans = [list(split_sentences(text)) for text in masked]
        sentences = (text[start:end] for text, own in zip(masked, spans, strict=True) for start, end in own)
        parsed = self.parse_tokenized(map(self.nlp.make_doc, sentences))
        for passage, own in zip(passages, spans, strict=True):
            docs = zip(islice(parsed, len(own)), own, strict=True)
            yield [to_tree(doc, passage.text[start:end]) for doc, (start, end) in docs]

    def parse_tokenized(self, sentences: Iterator[Doc]) -> Iterator[Doc]:
        return self.nlp.pipe(map(_as_one_sentence, sentences), batch_size=BATCH_SENTENCES)


@cache
def load_spacy_parser(model: Path) -> SpacyParser:
    return SpacyParser(model)


def _as_one_sentence(doc: Doc) -> Doc:
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


def to_tree(doc: Doc, text: str) -> Tree:
    """`text` is the sentence as the paper has it, where `doc` has its formulas masked."""
    tree = Tree(text, [], [], [], [], [], [])
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        is_formula = text[start:end] != token.text
        tree.starts.append(start)
        tree.ends.append(end)
        tree.lemmas.append(text[start:end] if is_formula else token.lemma_.lower())
        tree.tags.append("NN" if is_formula else token.tag_)
        tree.heads.append(ROOT if token.head.i == token.i else token.head.i)
        tree.relations.append(token.dep_)
    return to_universal(tree)
