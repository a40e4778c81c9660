"""Read: a batch's bytes become documents. A paper that cannot be read is set aside with its reason."""

import logging
from dataclasses import asdict

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.document import Document
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.identity import identify
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.shards import Row, Tables, make_once, read_rows
from multivac_ops.store.store import Store, raw_key

log = logging.getLogger(__name__)


def read(store: Store, batch: str) -> Counts:
    return make_once(store, shards_of(batch, store.settings)["read"], lambda: _read(store, batch))


def _read(store: Store, batch: str) -> tuple[Tables, Counts]:
    tables: dict[str, list[Row]] = {"documents": [], "passages": [], "formulas": [], "unreadable": []}
    inputs = read_rows(store, batch, "inputs")
    for row in inputs:
        key = {"batch": batch, "digest": row["digest"]}
        try:
            document = _document(store, row)
        except UnreadableError as error:
            tables["unreadable"].append(key | {"problem": str(error)})
            continue
        facts = {"format": row["format"], "title": document.title, "authors": document.authors, "date": document.date}
        tables["documents"].append(key | asdict(identify(document, row["name"])) | facts)
        for number, passage in enumerate(document.passages):
            place = key | {"passage": number}
            tables["passages"].append(place | vars(passage))
            tables["formulas"] += (place | vars(formula) for formula in passage.formulas)
    return tables, Counts(len(inputs), len(tables["documents"]), quarantined=len(tables["unreadable"]))


def _document(store: Store, row: Row) -> Document:
    if row["problem"]:
        raise UnreadableError(row["problem"])
    # Outside the try: a store that fails is no fault of the paper's, and the task should be tried again.
    content = row["record"].encode() if row["record"] else store.blobs.read(raw_key(row["digest"]))
    try:
        return read_document(row["format"], content)
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:
        log.info("The %s reader failed on %s", row["format"], row["name"], exc_info=True)
        raise UnreadableError(f"the {row['format']} reader failed: {error!r}") from error
