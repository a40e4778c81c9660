"""A 30-day backfill beside a nightly run, under a real scheduler, against a stand-in for arXiv that fails a quarter
of all requests. The interval is 0.3 s in place of 3 s, to keep the run short."""

import tempfile
from pathlib import Path

from benchmarks.report import Report
from tests.backfill_scenario import run_scenario


def main(folder: Path) -> None:
    report = Report()
    arxiv, first, again = run_scenario(folder, days=30, interval=0.3)
    report.figure("ingest runs", len(first["runs"]), at_least=31)
    report.figure("papers on the stand-in", len(arxiv.papers))
    report.figure("papers in the store", first["counts"]["documents"], len(arxiv.papers), len(arxiv.papers))
    report.figure("requests", len(arxiv.requests))
    for fault, count in sorted(arxiv.faults().items()):
        report.figure(f"faults injected: {fault}", count)
    report.figure("papers missing or doubled", first["not_once"] + again["not_once"], at_most=0)
    report.figure("requests that came too soon", again["too_soon"], at_most=0)
    report.figure("failed runs", first["failed"] + again["failed"], at_most=0)
    changed = sum(first["counts"][table] != count for table, count in again["counts"].items())
    report.figure("tables whose count changed when every run was cleared", changed, at_most=0)
    report.figure("downloads after clearing", again["downloads"] - first["downloads"], at_most=0)
    report.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
