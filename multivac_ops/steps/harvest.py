"""Harvest: keep the bytes of every new paper, and put the papers in batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from multivac_ops.reading.text import visible
from multivac_ops.sources.folders import absolute
from multivac_ops.sources.inputs import Input
from multivac_ops.steps.versions import LISTING, shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.keys import shard_name
from multivac_ops.store.shards import Row, make_once, read_rows
from multivac_ops.store.store import Store

# Batches are sized by their likely characters of prose: enough to be worth starting a task, few enough to share out.
SMALLEST_BATCH = 300_000
LARGEST_BATCH = 1_500_000
BATCHES_WANTED = 12
PROSE_PER_BYTE = {"abstract": 0.8, "latex": 0.6, "jats": 0.3}
PROSE_PER_PAPER = {"pdf": 50_000, "arxiv": 50_000}  # a PDF's size says more about its figures than its text


@dataclass(frozen=True)
class Harvest:
    arrivals: str  # the shard that lists this run's inputs
    batches: list[str]  # those with work to do
    counts: Counts


@dataclass(frozen=True)
class _Pending:
    row: Row
    prose: float
    group: str | None


def harvest(store: Store, inputs: Iterable[Input], searched: Sequence[Path] = ()) -> Harvest:
    """Papers that the corpus has are skipped. Its batches come back as work only if a step has changed since.

    `searched` are the paths that the inputs were found under.
    """
    revision = store.revisions.latest()
    catalog = read_rows(store, revision.corpus.catalog, "catalog", ["digest", "batch"]) if revision else []
    batch_of = {row["digest"]: row["batch"] for row in catalog}
    arrivals: list[Row] = []
    new: dict[str, _Pending] = {}
    for found in inputs:
        arrivals.append({"digest": found.digest, "path": found.path, "line": found.line, "papers": found.papers})
        if found.digest not in batch_of and found.digest not in new:
            new[found.digest] = _Pending(_keep(store, found), _prose(found), found.group)

    batches = []
    for rows in _in_batches(list(new.values())):
        is_listing = any(row["format"] == "arxiv" for row in rows)
        batches.append(write_rows(store, LISTING if is_listing else "batch", inputs=rows))
        batch_of |= {row["digest"]: batches[-1] for row in rows}
    if revision:
        batches += [
            batch for batch, made in revision.corpus.batches.items() if made != shards_of(batch, store.settings)
        ]
    arrivals = [row | {"batch": batch_of[row["digest"]]} for row in arrivals]
    shard = write_rows(
        store, "harvest", arrivals=arrivals, searched=[{"path": visible(str(absolute(path)))} for path in searched]
    )
    return Harvest(shard, batches, Counts(taken=len(arrivals), made=len(new), skipped=len(arrivals) - len(new)))


def write_rows(store: Store, step: str, **tables: list[Row]) -> str:
    """A shard that is named by its content."""
    shard = shard_name(step, json.dumps(tables, sort_keys=True))
    rows = max(map(len, tables.values()))
    make_once(store, shard, lambda: (tables, Counts(rows, rows)))
    return shard


def _keep(store: Store, found: Input) -> Row:
    row = {"digest": found.digest, "name": found.name, "format": found.format, "problem": found.problem}
    if found.format in {"abstract", "arxiv"}:
        # Thousands of records would be thousands of tiny files, so they are kept in their batch.
        return row | {"record": found.content.decode()}
    return row if found.problem else row | {"raw": store.keep_raw(found.content)}


def _prose(found: Input) -> float:
    return PROSE_PER_PAPER.get(found.format) or len(found.content) * PROSE_PER_BYTE.get(found.format, 1)


def _in_batches(pending: list[_Pending]) -> Iterator[list[Row]]:
    limit = min(max(sum(item.prose for item in pending) / BATCHES_WANTED, SMALLEST_BATCH), LARGEST_BATCH)
    batch: list[_Pending] = []
    filled = 0.0
    for item in pending:
        if filled >= limit and not (item.group and item.group == batch[-1].group):
            yield [done.row for done in batch]
            batch, filled = [], 0
        batch.append(item)
        filled += item.prose
    if batch:
        yield [done.row for done in batch]
