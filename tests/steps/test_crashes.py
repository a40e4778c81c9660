"""A build that dies at any point leaves the last snapshot readable, and its rerun gives an unbroken build's tables."""

import shutil
import signal
import subprocess
import time
from itertools import count

import psutil
import pytest

from multivac_ops.steps.build import build
from multivac_ops.store.blobs import FolderBlobs
from tests.support import all_tables, command, jats, multivac_json, open_store, write_abstracts, write_files


class Died(BaseException):
    pass


@pytest.fixture
def first(tmp_path):
    store = open_store(tmp_path / "first")
    build(store, [write_abstracts(tmp_path / "first.jsonl", "Masks reduce transmission.")])
    return store


def copy_of(store, folder):
    return open_store(shutil.copytree(store.address, folder))


def test_dying_before_each_write_in_turn(first, tmp_path, monkeypatch):
    more = write_files(tmp_path / "more", {"a.xml": jats("<p>Rain increases cases.</p>"), "bad.pdf": "x"})
    unbroken = copy_of(first, tmp_path / "unbroken")
    build(unbroken, [more])
    before, expected = all_tables(first), all_tables(unbroken)
    staged = FolderBlobs._staged
    for fatal in count():
        store, writes = copy_of(first, tmp_path / str(fatal)), count()

        def dying(self, key, data, fatal=fatal, writes=writes):
            if next(writes) == fatal:
                raise Died
            return staged(self, key, data)

        with monkeypatch.context() as patch:
            patch.setattr(FolderBlobs, "_staged", dying)
            try:
                build(store, [more])
                break
            except Died:
                pass
        assert all_tables(store) == before
        build(store, [more])
        assert all_tables(store) == expected
    assert fatal > 20


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_build_leaves_no_workers_and_resumes(first, tmp_path, how):
    # The padding makes for several batches without much to parse.
    texts = [
        {"id": number, "abstract": f"Measure {number} reduced cases.", "padding": "x" * 4000} for number in range(500)
    ]
    more = write_abstracts(tmp_path / "more.jsonl", *texts)
    store, before = copy_of(first, tmp_path / "killed"), all_tables(first)
    process = psutil.Popen(
        command("build", more, "--store", store.address, "--workers", 2), stderr=subprocess.PIPE, text=True
    )
    while sum(key.endswith("done.json") for key in store.blobs.list("shards/parse")) < 2:
        assert process.poll() is None
        time.sleep(0.02)
    workers = process.children()
    process.send_signal(how)
    # The pipe closes only when every worker has gone.
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert len(workers) >= 2
    assert process.returncode != 0
    assert all_tables(store) == before

    assert multivac_json("build", more, "--store", store.address, "--workers", 2)["steps"]["parse"]["skipped"] > 0
    build(first, [more])
    assert all_tables(store) == all_tables(first)
