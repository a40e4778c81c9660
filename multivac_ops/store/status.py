"""What a store holds, and which papers it could not read."""

from typing import Any

from multivac_ops.store.catalog import located
from multivac_ops.store.queries import CorpusTables
from multivac_ops.store.store import Store

BY_FORMAT = """SELECT format, count(*) AS papers FROM catalog WHERE status IN ('live', 'withdrawn')
               GROUP BY format ORDER BY format"""


def store_status(store: Store) -> dict[str, Any]:
    """The latest revision, which may be ahead of the snapshot that answers questions."""
    revision, snapshot = store.revisions.latest(), store.snapshots.latest()
    if not revision:
        raise store.not_built()
    tables = CorpusTables(store, revision.corpus)
    quarantined = tables.rows("SELECT path, line, reason FROM catalog WHERE status = 'quarantined' ORDER BY ALL")
    return {
        "store": store.address,
        "papers": revision.corpus.papers,
        "studies": tables.rows("SELECT count(DISTINCT study) AS studies FROM catalog")[0]["studies"],
        "formats": {row["format"]: row["papers"] for row in tables.rows(BY_FORMAT)},
        "snapshot": snapshot and snapshot.number,
        "published": bool(snapshot and snapshot.corpus == revision.corpus),
        "quarantined": [{"path": row["path"], "reason": located(row["reason"], row["line"])} for row in quarantined],
    }
