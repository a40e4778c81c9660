"""
### Take papers into the corpus

Reads LaTeX, JATS, PDF and lists of abstracts, parses them and extracts their claims. Papers that the store already has
are skipped. The commit updates the asset `multivac_corpus`, which starts `multivac_knowledge`.

**To run it,** trigger it with `paths`. With the setting `papers`, it also reads that folder every night at 03:00 UTC.

**If it fails**

| Task | What to do |
|---|---|
| `harvest` | The log names the wrong path. Trigger a new run. |
| `read`, `parse`, `extract` | Mend the cause in the log and clear the task. Finished work is kept. |
| `check_quarantine` | Too many papers were unreadable; the rest are in. The log of `commit` gives each reason. |
| Tasks stay scheduled | The pool `multivac_cpu` is missing. Create it with a slot for each core. |
"""

from typing import Any

from airflow.sdk import DAG, Param, XComArg, task_group

from multivac_ops.operators.defaults import CORPUS, dag_defaults, nightly_if_configured
from multivac_ops.operators.ingest import BatchOperator, CheckQuarantineOperator, CommitOperator, HarvestOperator
from multivac_ops.settings import CPU_POOL

PATHS = Param(
    None,
    type=["null", "array"],
    items={"type": "string"},
    description="Absolute paths of files, archives or folders, one to a line. Empty means the setting `papers`.",
)

with DAG(
    "multivac_ingest", schedule=nightly_if_configured(), params={"paths": PATHS}, doc_md=__doc__, **dag_defaults()
) as dag:

    @task_group
    def process(batches: Any) -> None:
        read = BatchOperator(task_id="read", step="read", batches=batches, pool=CPU_POOL)
        parse = BatchOperator(task_id="parse", step="parse", batches=batches, pool=CPU_POOL)
        extract = BatchOperator(task_id="extract", step="extract", batches=batches, pool=CPU_POOL)
        read >> parse >> extract

    harvest = HarvestOperator(task_id="harvest")
    # With no new papers the mapped tasks are skipped, and the commit still reports on the run.
    commit = CommitOperator(
        task_id="commit", arrivals=XComArg(harvest, "arrivals"), trigger_rule="none_failed", outlets=[CORPUS]
    )
    process.expand(batches=harvest.output) >> commit
    CheckQuarantineOperator(task_id="check_quarantine", counts=commit.output)
