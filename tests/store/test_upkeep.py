from datetime import timedelta

import pytest

from multivac_ops.errors import MultivacError
from multivac_ops.steps.build import build
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.store.upkeep import prune, restore
from tests.support import all_tables, jats, write_files

NO_GRACE = timedelta(seconds=-5)  # S3 gives times to the second


def add(store, folder, name):
    return build(store, [write_files(folder / name, {f"{name}.xml": jats(f"<p>The {name} reduced cases.</p>")})])


def names(store):
    return [paper.split("@")[0] for paper in KnowledgeBase(store).table("documents").paper]


def test_restore_goes_back_and_later_builds_start_from_there(any_store, tmp_path):
    add(any_store, tmp_path, "good")
    before = all_tables(any_store)
    add(any_store, tmp_path, "mistake")
    assert restore(any_store, 1).number == 3
    assert all_tables(any_store) == before
    add(any_store, tmp_path, "later")
    assert names(any_store) == ["good", "later"]
    restore(any_store, 2)
    assert names(any_store) == ["good", "mistake"]


def test_prune_deletes_what_only_dropped_snapshots_needed(any_store, tmp_path):
    add(any_store, tmp_path, "good")
    before, files = all_tables(any_store), set(any_store.blobs.list("raw"))
    add(any_store, tmp_path, "mistake")
    restore(any_store, 1)
    for foreign in ("reviews/review.json", "raw/notes.txt", "shards/mine/data.parquet"):
        any_store.blobs.write(foreign, b"not the store's")
    assert prune(any_store, 1, NO_GRACE).snapshots == [1, 2]
    assert all_tables(any_store) == before
    assert set(any_store.blobs.list("raw")) == {*files, "raw/notes.txt"}
    assert any_store.blobs.modified("reviews/review.json")
    assert any_store.blobs.modified("shards/mine/data.parquet")
    with pytest.raises(MultivacError, match="no snapshot 2"):
        restore(any_store, 2)
    assert add(any_store, tmp_path, "mistake").snapshot.corpus.papers == 2


def test_prune_spares_the_files_of_a_running_build(store, tmp_path):
    add(store, tmp_path, "first")

    def prune_meanwhile(*_):
        prune(store, 1, timedelta(hours=24))

    build(store, [write_files(tmp_path / "b", {"second.xml": jats("<p>Text.</p>")})], progress=prune_meanwhile)
    assert names(store) == ["first", "second"]
