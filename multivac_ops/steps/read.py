"""Read: a batch's bytes become documents. A paper that cannot be read is set aside with its reason."""

import re
from dataclasses import asdict

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.document import Document
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.identity import identify
from multivac_ops.sources.arxiv.papers import read_paper
from multivac_ops.sources.arxiv.record import ArxivRecord
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.catalog import WITHDRAWAL
from multivac_ops.store.counts import Counts
from multivac_ops.store.keys import digest
from multivac_ops.store.shards import Row, Tables, make_once, read_rows
from multivac_ops.store.store import Store, raw_key

FINGERPRINTED_SENTENCES = 8
LEAST_FINGERPRINT_WORDS = 40


def read(store: Store, batch: str) -> Counts:
    return make_once(store, shards_of(batch, store.settings)["read"], lambda: _read(store, batch))


def _read(store: Store, batch: str) -> tuple[Tables, Counts]:
    tables: dict[str, list[Row]] = {"documents": [], "passages": [], "formulas": [], "unreadable": []}
    inputs = read_rows(store, shards_of(batch, store.settings)["fetch"], "inputs")
    for row in inputs:
        key = {"batch": batch, "digest": row["digest"]}
        try:
            format, document = _document(store, row)
        except UnreadableError as error:
            tables["unreadable"].append(key | {"problem": str(error)})
            continue
        facts = vars(document) | {
            "format": WITHDRAWAL if document.withdrawn else format,
            "fingerprints": _fingerprints(document),
        }
        tables["documents"].append(key | facts | asdict(identify(document, row["name"])))
        for number, passage in enumerate(document.passages):
            place = key | {"passage": number}
            tables["passages"].append(place | vars(passage))
            tables["formulas"] += (place | vars(formula) for formula in passage.formulas)
    return tables, Counts(len(inputs), len(tables["documents"]), quarantined=len(tables["unreadable"]))


def _document(store: Store, row: Row) -> tuple[str, Document]:
    if row["problem"]:
        raise UnreadableError(row["problem"])
    content = store.blobs.read(raw_key(row["raw"])) if row["raw"] else None
    if row["format"] == "arxiv":
        return read_paper(ArxivRecord.model_validate_json(row["record"]), content)
    return row["format"], read_document(row["format"], content or row["record"].encode())


def _fingerprints(document: Document) -> str:
    """A hash for each run of three sentences in the abstract. An article often has another title than its preprint,
    but seldom all new sentences. The end is left out, since that is where standard statements stand."""
    abstract = " ".join(passage.text for passage in document.passages if passage.kind == "abstract").lower()
    sentences = [
        re.findall(r"\w+", sentence) for sentence in re.split(r"(?<=[.?!]) ", abstract)[:FINGERPRINTED_SENTENCES]
    ]
    runs = (
        first + second + third for first, second, third in zip(sentences, sentences[1:], sentences[2:], strict=False)
    )
    return " ".join(digest(" ".join(words))[:12] for words in runs if len(words) >= LEAST_FINGERPRINT_WORDS)
