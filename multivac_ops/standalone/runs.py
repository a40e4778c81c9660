"""Taking papers through both DAGs, and waiting for the result."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.standalone.server import Airflow

INGEST, KNOWLEDGE = "multivac_ingest", "multivac_knowledge"
ASSET_SECONDS = 120

# Called with a DAG's id and the task instances of its run.
Watcher = Callable[[str, list[dict[str, Any]]], None]


def run_both_dags(airflow: Airflow, paths: Sequence[Path], watch: Watcher = lambda dag, tasks: None) -> None:
    ingest = wait_for(airflow, INGEST, airflow.client.trigger(INGEST, paths=list(map(str, paths))), watch)
    commit = next(task for task in ingest if task["task_id"] == "commit")
    knowledge = wait_for(airflow, KNOWLEDGE, _run_after(airflow, commit), watch) if commit["state"] == "success" else []
    for task in ingest + knowledge:
        if task["state"] == "failed":
            errors = [
                detail["exc_value"] for line in airflow.client.log(task) for detail in line.get("error_detail") or []
            ]
            cause = errors[0] if errors else f"see the logs in {airflow.home.logs}"
            raise MultivacError(f"The task {task['task_id']} of {task['dag_id']} failed: {cause}")


def wait_for(airflow: Airflow, dag: str, run: str, watch: Watcher = lambda dag, tasks: None) -> list[dict[str, Any]]:
    """The run's task instances, once it has ended."""
    while True:
        airflow.check()
        ended = airflow.client.state(dag, run) in {"success", "failed"}
        tasks = airflow.client.tasks(dag, run)
        watch(dag, tasks)
        if ended:
            return tasks
        time.sleep(1)


def _run_after(airflow: Airflow, commit: dict[str, Any]) -> str:
    """The first knowledge run to be queued after the commit. Asset events that come close together share a run, and
    not each of them names it."""
    committed = datetime.fromisoformat(commit["end_date"])
    deadline = time.monotonic() + ASSET_SECONDS
    while time.monotonic() < deadline:
        airflow.check()
        for run in reversed(airflow.client.runs(KNOWLEDGE)):
            if datetime.fromisoformat(run["queued_at"]) >= committed:
                return str(run["dag_run_id"])
        time.sleep(0.5)
    raise UnavailableError(f"{KNOWLEDGE} did not start. Is it paused?")
