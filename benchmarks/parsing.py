"""Attachment scores and speed of both parsers on the treebanks' own words.

Punctuation is not scored, and labels are compared without their subtypes. GENIA is in version 1 of Universal
Dependencies, so its trees are first brought to version 2.
"""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from benchmarks.report import SHARED, Report, seconds
from multivac_ops.language.choice import load_parser
from multivac_ops.language.parser import Parser
from multivac_ops.language.tree import Tree
from multivac_ops.settings import load_settings
from multivac_ops.standalone.corenlp import running_corenlp
from multivac_ops.standalone.ports import free_port

UD = SHARED / "datasets" / "ud"
RENAMED_IN_2 = {"dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj", "auxpass": "aux", "mwe": "fixed"}
NOMINAL = ("NN", "PRP", "CD", "DT", "WP", "WDT", "FW")


@dataclass
class Word:
    text: str
    tag: str
    head: int
    relation: str


def read_conllu(path: Path) -> Iterator[list[Word]]:
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    for block in text.strip().split("\n\n"):
        rows = (line.split("\t") for line in block.split("\n"))
        yield [Word(row[1], row[4], int(row[6]) - 1, row[7]) for row in rows if row[0].isdigit()]


def to_version_2(words: list[Word]) -> list[Word]:
    for index, word in enumerate(words):
        word.relation = RENAMED_IN_2.get(word.relation, word.relation)
        if word.relation == "neg":
            word.relation = "det" if word.tag == "DT" else "advmod"
        elif word.relation.startswith("nmod") and not words[word.head].tag.startswith(NOMINAL):
            word.relation = "obl"
        elif word.relation == "cc":
            later = range(index, len(words))
            word.head = next((i for i in later if (words[i].head, words[i].relation) == (word.head, "conj")), word.head)
    return words


def score(report: Report, name: str, parser: Parser, treebank: list[list[Word]]) -> None:
    sentences = []
    for gold in treebank:
        words = [word.text for word in gold]
        ends = [end - 1 for end in accumulate(len(word) + 1 for word in words)]
        starts = [end - len(word) for end, word in zip(ends, words, strict=True)]
        sentences.append((Tree(" ".join(words), starts, ends), words))
    parser.parse_words(sentences[:100])  # Java compiles as it runs
    took = seconds(lambda: parser.parse_words(sentences))
    marks = [
        (word.head == head, word.head == head and word.relation.split(":")[0] == relation.split(":")[0])
        for gold, (tree, _) in zip(treebank, sentences, strict=True)
        for word, head, relation in zip(gold, tree.heads, tree.relations, strict=True)
        if word.relation != "punct"
    ]
    report.figure(f"{name}: unlabelled attachment", sum(mark[0] for mark in marks) / len(marks))
    report.figure(f"{name}: labelled attachment", sum(mark[1] for mark in marks) / len(marks))
    report.figure(f"{name}: words a second, one thread", sum(map(len, treebank)) / took)


def main() -> None:
    report = Report()
    treebanks = {
        "GENIA test": list(map(to_version_2, read_conllu(UD / "genia" / "test.conllu.gz"))),
        "GUM academic": [
            words for path in sorted((UD / "gum_academic").glob("*.conllu")) for words in read_conllu(path)
        ],
    }
    corenlp = load_settings(parser="corenlp", corenlp_url=f"http://127.0.0.1:{free_port()}")
    with running_corenlp(corenlp):
        for settings in (load_settings(parser="spacy"), corenlp):
            for name, treebank in treebanks.items():
                score(report, f"{settings.parser}, {name}", load_parser(settings), treebank)
    report.finish()


if __name__ == "__main__":
    main()
