"""Fetch: download the papers of a listing. Each is kept as it comes, so a retry asks only for the rest."""

from collections import defaultdict

from multivac_ops.sources.arxiv import bulk, oai
from multivac_ops.sources.arxiv.connection import Connection
from multivac_ops.sources.arxiv.papers import download
from multivac_ops.sources.arxiv.record import ArxivRecord, Tar
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.keys import shard_name
from multivac_ops.store.shards import Row, Tables, make_once, read_rows
from multivac_ops.store.store import Store


def fetch(store: Store, batch: str) -> Counts:
    """A batch from a folder is its own result, so it is skipped."""
    return make_once(store, shards_of(batch, store.settings)["fetch"], lambda: _fetch(store, batch))


def _fetch(store: Store, batch: str) -> tuple[Tables, Counts]:
    connection = Connection(store)
    rows = read_rows(store, batch, "inputs")
    listed = [row for row in rows if row["format"] == "arxiv"]
    by_tar: dict[Tar | None, dict[str, tuple[Row, ArxivRecord]]] = defaultdict(dict)
    for row in listed:
        record = ArxivRecord.model_validate_json(row["record"])
        by_tar[None if store.is_finished(_shard(row)) else record.tar][record.id] = row, record

    def keep(row: Row, record: ArxivRecord, from_tar: bytes | None = None) -> Counts:
        return make_once(store, _shard(row), lambda: _fetch_paper(store, connection, row, record, from_tar))

    counts = Counts()
    for tar, papers in by_tar.items():
        for paper, source in bulk.sources_in(store.settings, tar, list(papers)) if tar else ():
            counts += keep(*papers.pop(paper), source) if paper in papers else Counts()
        counts = sum((keep(*paper) for paper in papers.values()), counts)
    fetched = [read_rows(store, _shard(row), "inputs")[0] if row["format"] == "arxiv" else row for row in rows]
    return {"inputs": fetched}, counts


def _shard(row: Row) -> str:
    return shard_name("fetch", "paper", row["digest"])


def _fetch_paper(
    store: Store, connection: Connection, row: Row, record: ArxivRecord, from_tar: bytes | None
) -> tuple[Tables, Counts]:
    if (
        not record.described
        and (described := oai.describe(connection, record.id))
        and described.version >= record.version
    ):
        record, from_tar = described, from_tar if described.version == record.version else None
    content = None if record.withdrawn else download(connection, record, from_tar)
    fetched = row | {"record": record.model_dump_json(), "raw": store.keep_raw(content) if content else None}
    return {"inputs": [fetched]}, Counts(1, 1)
