import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from multivac_ops.errors import MultivacError
from multivac_ops.store.manifests import History, Manifest


class Names(Manifest):
    names: list[str]


def adding(name):
    return lambda current: (
        current if current and name in current.names else Names(names=[*(current.names if current else []), name])
    )


def test_racing_writers_lose_nothing(store):
    history = History(store.blobs, "names", Names)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: history.append(adding(name)), map(str, range(24))))
    assert sorted(history.latest().names, key=int) == list(map(str, range(24)))


@pytest.mark.parametrize("pruned", [[], [1, 2]])
def test_a_slow_writer_builds_on_those_that_overtook_it(any_store, pruned):
    history = History(any_store.blobs, "names", Names)
    history.append(adding("first"))

    def slow(current):
        if current.number == 1:
            history.append(adding("second"))
            history.append(adding("third"))
            for number in pruned:
                history.delete(number)
        return adding("slow")(current)

    history.append(slow)
    assert history.latest().names == ["first", "second", "third", "slow"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(json.dumps({"format_version": 99}), "format version 99"), ("{", "damaged"), ("[]", "damaged")],
)
def test_an_unreadable_manifest_is_refused(store, content, message):
    store.blobs.write("snapshots/00000001.json", content.encode())
    with pytest.raises(MultivacError, match=message):
        store.current_snapshot()
