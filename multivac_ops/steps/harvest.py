"""Harvest: keep the bytes of every new paper, and put the papers in batches."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from multivac_ops.sources.inputs import Input
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.keys import shard_name
from multivac_ops.store.shards import Row, make_once, read_rows
from multivac_ops.store.store import Store, raw_key

# Batches are sized by their likely characters of prose: enough to be worth starting a task, few enough to share out.
SMALLEST_BATCH = 100_000
LARGEST_BATCH = 1_500_000
BATCHES_WANTED = 12
PROSE_PER_BYTE = {"abstract": 0.8, "latex": 0.6, "jats": 0.3}
PROSE_PER_PDF = 50_000  # its size says more about its figures than its text


@dataclass(frozen=True)
class Harvest:
    arrivals: str  # the shard that lists this run's inputs
    batches: list[str]  # those with work to do
    counts: Counts


def harvest(store: Store, inputs: Iterable[Input]) -> Harvest:
    """Papers that the corpus has are skipped. Its batches come back as work only if a step has changed since."""
    revision = store.revisions.latest()
    catalog = read_rows(store, revision.corpus.catalog, "catalog", ["digest", "batch"]) if revision else []
    batch_of = {row["digest"]: row["batch"] for row in catalog}
    arrivals: list[Row] = []
    new: dict[str, tuple[Row, float]] = {}
    for found in inputs:
        arrivals.append({"digest": found.digest, "path": found.path, "line": found.line})
        if found.digest not in batch_of and found.digest not in new:
            new[found.digest] = _keep(store, found), _prose(found)

    batches = []
    for rows in _in_batches(list(new.values())):
        batches.append(write_rows(store, "batch", "inputs", rows))
        batch_of |= {row["digest"]: batches[-1] for row in rows}
    if revision:
        batches += [
            batch for batch, made in revision.corpus.batches.items() if made != shards_of(batch, store.settings)
        ]
    shard = write_rows(store, "harvest", "arrivals", [row | {"batch": batch_of[row["digest"]]} for row in arrivals])
    return Harvest(shard, batches, Counts(taken=len(arrivals), made=len(new), skipped=len(arrivals) - len(new)))


def write_rows(store: Store, step: str, table: str, rows: list[Row]) -> str:
    """A shard of one table, named by its content."""
    shard = shard_name(step, json.dumps(rows, sort_keys=True))
    make_once(store, shard, lambda: ({table: rows}, Counts(len(rows), len(rows))))
    return shard


def _keep(store: Store, found: Input) -> Row:
    # Thousands of records would be thousands of tiny files, so they are kept in their batch.
    is_record = found.format == "abstract"
    if not is_record and not found.problem:
        store.blobs.write(raw_key(found.digest), found.content)
    record = found.content.decode() if is_record else None
    return {
        "digest": found.digest,
        "name": found.name,
        "format": found.format,
        "record": record,
        "problem": found.problem,
    }


def _prose(found: Input) -> float:
    return PROSE_PER_PDF if found.format == "pdf" else len(found.content) * PROSE_PER_BYTE.get(found.format, 0)


def _in_batches(sized: list[tuple[Row, float]]) -> Iterator[list[Row]]:
    limit = min(max(sum(size for _, size in sized) / BATCHES_WANTED, SMALLEST_BATCH), LARGEST_BATCH)
    batch: list[Row] = []
    filled = 0.0
    for row, size in sized:
        batch.append(row)
        filled += size
        if filled >= limit:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch
