"""The DAGs' wiring. tests/standalone runs them under a scheduler."""

import runpy
import subprocess
import sys

import pytest

from multivac_ops.operators.base import shared_out
from tests.support import ROOT

DAG_FILES = sorted((ROOT / "dags").glob("*.py"))


def load(name):
    return runpy.run_path(str(ROOT / "dags" / f"{name}.py"))["dag"]


@pytest.mark.parametrize("file", DAG_FILES, ids=lambda file: file.stem)
def test_every_task_retries_with_backoff_and_times_out(file):
    dag = load(file.stem)
    assert dag.dag_id == file.stem
    assert "If it fails" in dag.doc_md
    for task in dag.tasks:
        assert task.retries == 3
        assert task.retry_exponential_backoff > 1
        assert task.execution_timeout.total_seconds() == 3600


@pytest.mark.parametrize("file", DAG_FILES, ids=lambda file: file.stem)
def test_parsing_a_dag_loads_no_numerical_library(file):
    code = f"import runpy, sys; runpy.run_path({str(file)!r}); print({{'duckdb', 'numpy', 'spacy', 'pyarrow'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "set()"


def test_any_number_of_batches_fits_the_mapping_limit():
    batches = list(map(str, range(3000)))
    tasks = shared_out(batches, 512)
    assert len(tasks) == 512
    assert sorted(batch for task in tasks for batch in task) == sorted(batches)
