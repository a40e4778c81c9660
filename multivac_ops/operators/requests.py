"""What a run of multivac_ingest is asked to take in, by its form and its kind."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from airflow.sdk import Context

from multivac_ops.errors import MultivacError
from multivac_ops.sources.arxiv.connection import Connection
from multivac_ops.sources.arxiv.selection import Selection, selected, span
from multivac_ops.sources.folders import find_inputs
from multivac_ops.sources.inputs import Input
from multivac_ops.steps.nights import nightly_inputs
from multivac_ops.store.manifests import now
from multivac_ops.store.store import Store

ARXIV_FIELDS = ("ids", "query", "since", "until", "limit")


class Request(NamedTuple):
    inputs: Iterable[Input]
    paths: Sequence[Path] = ()
    night: date | None = None  # the last day of a nightly harvest


def requested_inputs(store: Store, context: Context) -> Request:
    form, run = context["params"], context["dag_run"]
    paths = [Path(path.strip()).expanduser() for path in form["paths"] or [] if path.strip()]
    is_backfill = run.run_type == "backfill"
    if is_backfill or form["bulk"] or any(form[field] for field in ARXIV_FIELDS):
        if paths:
            raise MultivacError("Give either paths or papers on arXiv, not both.")
        return Request(selected(Connection(store), _selection(context, is_backfill)))
    if paths := paths or list(filter(None, [store.settings.papers])):
        for path in paths:
            if not path.is_absolute():
                raise MultivacError(f"{path} is not an absolute path, and a worker has no current folder to go by.")
        return Request(find_inputs(paths, store.settings.own_folders()), paths)
    # A manual run may have no interval.
    until = min(run.data_interval_end or now(), now()).date()
    since = run.data_interval_start.date() if run.data_interval_start else until - timedelta(days=1)
    return Request(nightly_inputs(store, min(since, until), until), night=until)


def _selection(context: Context, is_backfill: bool) -> Selection:
    form, run = context["params"], context["dag_run"]
    first, last = (date.fromisoformat(form[field]) if form[field] else None for field in ("since", "until"))
    since, until = span(first, last)
    if is_backfill:
        if form["bulk"] or since or until:
            raise MultivacError(
                "A backfill has a run for each day, and each would repeat the dates or pay for the same archives. "
                "Trigger one run with since, until and bulk instead."
            )
        since, until = run.data_interval_start, run.data_interval_end
    elif not any(form[field] for field in ARXIV_FIELDS):
        raise MultivacError("bulk needs dates, ids or a query.")
    ids = [paper for line in form["ids"] or [] for paper in line.replace(",", " ").split()]
    return Selection(ids, form["query"], since, until, form["limit"], form["bulk"])
