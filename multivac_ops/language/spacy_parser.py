"""Tags and trees from spaCy, in this process."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import spacy
from spacy.tokens import Doc

from multivac_ops.errors import MultivacError
from multivac_ops.language.tree import ROOT, Analysis
from multivac_ops.language.universal import to_universal

# Measured: larger batches fall out of the processor's cache and are slower.
BATCH_SENTENCES = 256
LEMMA_PIPES = ["attribute_ruler", "lemmatizer"]


class SpacyModel:
    def __init__(self, folder: Path) -> None:
        try:
            self.nlp = spacy.load(folder, exclude=["ner", "senter"])
            self._lemma_pipes = [self.nlp.get_pipe(name) for name in LEMMA_PIPES]
        except (OSError, ValueError, KeyError) as error:
            raise MultivacError(f"Cannot load the parser model {folder}: {str(error).splitlines()[0]}") from error
        # Run on every word, these two take a fifth of the time. A word and its tag decide the lemma.
        self._lemma = lru_cache(maxsize=200_000)(self._find_lemma)

    def analyse(self, sentences: Iterable[list[str]]) -> Iterator[Analysis]:
        docs = (Doc(self.nlp.vocab, words, sent_starts=[True, *[False] * (len(words) - 1)]) for words in sentences)
        for doc in self.nlp.pipe(docs, batch_size=BATCH_SENTENCES, disable=LEMMA_PIPES):
            analysis = Analysis([], [], [], [])
            for index, token in enumerate(doc):
                analysis.lemmas.append(self._lemma(token.text, token.tag_))
                analysis.tags.append(token.tag_)
                analysis.heads.append(ROOT if token.head.i == index else token.head.i)
                analysis.relations.append(token.dep_)
            to_universal(analysis)
            yield analysis

    def _find_lemma(self, word: str, tag: str) -> str:
        doc = Doc(self.nlp.vocab, [word], tags=[tag])
        for pipe in self._lemma_pipes:
            doc = pipe(doc)
        return doc[0].lemma_.lower()
