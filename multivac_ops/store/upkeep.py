"""Restoring and pruning snapshots."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from multivac_ops.errors import MultivacError
from multivac_ops.store.manifests import Revision, Snapshot, now
from multivac_ops.store.shards import read_rows
from multivac_ops.store.store import Store, marker_key

# Only names that the store itself makes are ever deleted: the folder may hold other things.
SHARD_FILE = re.compile(r"shards/(\w+/[0-9a-f]{32})/(\w+\.parquet|done\.json)")
LOOSE_FILE = re.compile(r"(?:raw|staging)/([0-9a-f]{32})")


@dataclass(frozen=True)
class Pruned:
    snapshots: list[int]
    files: int


def restore(store: Store, number: int) -> Snapshot:
    """Publish an older snapshot again under a new number. Later builds start from its corpus."""
    store.current_snapshot()
    old = store.snapshots.get(number)
    revision = store.revisions.append(
        lambda current: current if current and current.corpus == old.corpus else Revision(corpus=old.corpus)
    )
    restored = old.model_copy(update={"revision": revision.number, "restored_from": number})
    return store.snapshots.append(
        lambda current: current if current and current.revision > revision.number else restored
    )


def prune(store: Store, keep: int, grace: timedelta) -> Pruned:
    """Drop all but the last `keep` snapshots, and the files that nothing kept needs.

    Files younger than `grace` stay: a build that is still running has not named them in a manifest yet.
    """
    if keep < 1:
        raise MultivacError("Keep at least one snapshot.")
    store.current_snapshot()
    cutoff = now() - grace
    dropped = store.snapshots.numbers()[:-keep]
    for number in dropped:
        store.snapshots.delete(number)
    for number in store.revisions.numbers()[:-1]:
        if store.revisions.get(number).created < cutoff:
            store.revisions.delete(number)

    needed: set[str] = set()
    for number in store.snapshots.numbers():
        needed |= store.snapshots.get(number).shards()
    for number in store.revisions.numbers():
        needed |= store.revisions.get(number).corpus.shards()
    files = _delete_shards(store, needed, cutoff)
    return Pruned(dropped, files + _delete_loose_files(store, cutoff))


def _delete_shards(store: Store, needed: set[str], cutoff: datetime) -> int:
    files: dict[str, dict[str, datetime]] = defaultdict(dict)
    for key, modified in store.blobs.list("shards").items():
        if match := SHARD_FILE.fullmatch(key):
            files[match[1]][key] = modified
    deleted = 0
    for shard, keys in files.items():
        if shard not in needed and max(keys.values()) < cutoff:
            # The marker goes first, so that an interrupted prune leaves no shard that only looks finished.
            for key in sorted(keys, key=lambda key: key != marker_key(shard)):
                store.blobs.delete(key)
            deleted += len(keys)
    return deleted


def _delete_loose_files(store: Store, cutoff: datetime) -> int:
    tables = [
        key for folder in ("batch", "fetch") for key in store.blobs.list(f"shards/{folder}") if key.endswith(".parquet")
    ]
    shards = [match[1] for key in tables if (match := SHARD_FILE.fullmatch(key))]
    needed = {row["raw"] for shard in shards for row in read_rows(store, shard, "inputs", ["raw"])}
    unused = [
        key
        for key, modified in (store.blobs.list("raw") | store.blobs.list("staging")).items()
        if (match := LOOSE_FILE.fullmatch(key)) and match[1] not in needed and modified < cutoff
    ]
    for key in unused:
        store.blobs.delete(key)
    return len(unused)
