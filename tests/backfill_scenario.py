"""A backfill beside a nightly run, under `multivac up`, against a faulty arXiv. The tests run a few days of it, and
`make bench B=backfill` thirty."""

import time
from datetime import UTC, date, datetime, timedelta

from multivac_ops.standalone.runs import INGEST, KNOWLEDGE
from multivac_ops.store.queries import KnowledgeBase
from tests.arxiv_standin import Paper, at, running_standin
from tests.support import multivac, running_up

FIRST = date(2020, 3, 1)
SOURCES = ["tar", "gz", "pdf", 404, "tar"]


def run_scenario(folder, days, interval):
    """What came of it, before and after every run was cleared and run again."""
    with running_standin(interval=interval, timeout=2, fault_rate=0.25) as arxiv:
        arxiv.papers = _papers(days)
        with running_up(folder, environment=arxiv.environment()) as up:
            dates = ("--from-date", FIRST, "--to-date", FIRST + timedelta(days=days - 1))
            created = multivac("airflow", "backfill", "create", "--dag-id", INGEST, *dates, cwd=folder)
            assert created.returncode == 0, created.stderr
            first = _outcome(up, arxiv, days)
            for run in up.client.runs(INGEST):
                up.client.call("POST", f"/dags/{INGEST}/dagRuns/{run['dag_run_id']}/clear", {"dry_run": False})
            return arxiv, first, _outcome(up, arxiv, days)


def _papers(days):
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    papers = [
        Paper(f"2003.{day:02}{number:03}", at(FIRST + timedelta(days=day), *time_of_day), SOURCES[number])
        for day in range(days)
        for number, time_of_day in enumerate([(0, 0), (23, 59), (9, 0), (12, 0), (15, 0)][: (5, 0, 2)[day % 3]])
    ]
    # Revised last night, so that the backfill and the nightly run both find it.
    papers[0].version, papers[0].changed = 2, yesterday
    return papers + [
        Paper(f"2612.{number:05}", at(yesterday - timedelta(days=3)), changed=yesterday) for number in range(9)
    ]


def _outcome(up, arxiv, days):
    deadline, quiet = time.monotonic() + 1500, 0
    while quiet < 3:  # a knowledge run is queued a moment after the commit that asks for it
        assert time.monotonic() < deadline
        time.sleep(1)
        ingest, knowledge = up.client.runs(INGEST), up.client.runs(KNOWLEDGE)
        ended = len(ingest) > days and all(run["state"] in {"success", "failed"} for run in ingest + knowledge)
        quiet = quiet + 1 if ended else 0
    base = KnowledgeBase(up.store)
    stated = [row["text"] for row in base.rows("SELECT text FROM claims JOIN sentences USING (paper, sentence)")]
    return {
        "runs": sorted(run["run_type"] for run in ingest),
        "failed": sum(run["state"] == "failed" for run in ingest + knowledge),
        "not_once": sum(stated.count(paper.sentence) != 1 for paper in arxiv.papers),
        "too_soon": len(arxiv.too_soon()),
        "downloads": len(arxiv.downloads()),
        "counts": {name: base.rows(f"SELECT count(*) AS n FROM {name}")[0]["n"] for name in base.names},
    }
