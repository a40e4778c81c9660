"""The nightly harvest. The store remembers how far it has got, so a night that is missed or fails is caught up."""

from collections.abc import Iterator
from datetime import date, timedelta

from multivac_ops.sources.arxiv.connection import Connection
from multivac_ops.sources.arxiv.selection import changed
from multivac_ops.sources.inputs import Input
from multivac_ops.store.manifests import Night
from multivac_ops.store.shards import read_rows
from multivac_ops.store.store import Store

# A change may show in the listing a little after the day that it is stamped with.
OVERLAP = timedelta(days=1)


def nightly_inputs(store: Store, since: date, until: date) -> Iterator[Input]:
    """What changed on these days, and on any earlier day that is still owed."""
    owed = store.nights.append(lambda current: current or Night(since=since)).since
    revision = store.revisions.latest()
    known = (
        {row["paper"] for row in read_rows(store, revision.corpus.catalog, "catalog", ["paper"])} if revision else set()
    )
    return changed(Connection(store), min(since, owed) - OVERLAP, until, known)


def finish_night(store: Store, until: date) -> None:
    """Call it after the commit. The last day stays owed, since it had not ended."""
    night = store.nights.append(lambda current: current if current and current.since >= until else Night(since=until))
    for number in store.nights.numbers():
        if number < night.number - 1:
            store.nights.delete(number)
