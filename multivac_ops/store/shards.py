"""A shard is a folder of Parquet tables that one step wrote once. It counts only when its marker exists."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from multivac_ops.store.counts import Counts
from multivac_ops.store.manifests import now
from multivac_ops.store.schemas import SCHEMAS
from multivac_ops.store.store import Store, marker_key, table_key

Row = dict[str, Any]
Tables = Mapping[str, list[Row] | pa.Table]

RENEW_AFTER = timedelta(hours=1)


def make_once(store: Store, shard: str, make: Callable[[], tuple[Tables, Counts]]) -> Counts:
    """Write the shard that `make` returns, unless it is finished already."""
    marker = marker_key(shard)
    if finished := store.blobs.modified(marker):
        recorded = store.blobs.read(marker)
        if now() - finished > RENEW_AFTER:
            # Pruning spares recent shards. This one is about to be used, though no manifest may name it yet.
            store.blobs.write(marker, recorded)
        counts = Counts(**json.loads(recorded))
        return Counts(taken=counts.taken, skipped=counts.taken)
    tables, counts = make()
    for name, rows in tables.items():
        schema = SCHEMAS[name]
        table = pa.Table.from_pylist(rows, schema) if isinstance(rows, list) else rows.cast(schema)
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd")
        store.blobs.write(table_key(shard, name), sink.getvalue().to_pybytes())
    store.blobs.write(marker, json.dumps(asdict(counts)).encode())
    return counts


def read_rows(store: Store, shard: str, table: str, columns: list[str] | None = None) -> list[Row]:
    file = pq.ParquetFile(pa.BufferReader(store.blobs.read(table_key(shard, table))))
    rows: list[Row] = file.read(columns, use_threads=False).to_pylist()
    return rows
