"""The operators of multivac_ingest."""

from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from airflow.sdk import Context

from multivac_ops.errors import MultivacError
from multivac_ops.operators.base import StepOperator, shared_out
from multivac_ops.store.counts import Counts
from multivac_ops.store.store import Store

# Airflow refuses to map over more than 1,024 items.
MOST_TASKS = 512


class HarvestOperator(StepOperator):
    """Returns the batches to work on. The XCom `arrivals` names the list of the run's inputs."""

    def run(self, store: Store, context: Context) -> tuple[Counts, list[list[str]]]:
        from multivac_ops.sources.folders import find_inputs
        from multivac_ops.steps.harvest import harvest

        paths = [Path(path.strip()).expanduser() for path in context["params"]["paths"] or [] if path.strip()]
        if not paths and store.settings.papers:
            paths = [store.settings.papers]
        if not paths:
            raise MultivacError("Nothing to read: fill in `paths` in the trigger form, or set `papers`.")
        for path in paths:
            if not path.is_absolute():
                raise MultivacError(f"{path} is not an absolute path, and a worker has no current folder to go by.")
        harvested = harvest(store, find_inputs(paths, store.settings.own_folders()))
        context["ti"].xcom_push("arrivals", harvested.arrivals)
        return harvested.counts, shared_out(harvested.batches, MOST_TASKS)


class BatchOperator(StepOperator):
    """Runs the function of the same name in multivac_ops.steps.<step> on each batch."""

    template_fields = ("batches",)

    def __init__(self, *, step: Literal["read", "parse", "extract"], batches: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.step = step
        self.batches = batches

    def run(self, store: Store, context: Context) -> tuple[Counts, None]:
        function = getattr(import_module(f"multivac_ops.steps.{self.step}"), self.step)
        return sum((function(store, batch) for batch in self.batches), Counts()), None


class CommitOperator(StepOperator):
    """Returns the run's counts."""

    template_fields = ("arrivals",)

    def __init__(self, *, arrivals: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.arrivals = arrivals

    def run(self, store: Store, context: Context) -> tuple[Counts, dict[str, int]]:
        from multivac_ops.steps.commit import commit

        intake = commit(store, self.arrivals)
        for paper in intake.quarantined:
            self.log.warning("Quarantined %s: %s", paper.path, paper.reason)
        return intake.counts, vars(intake.counts)


class CheckQuarantineOperator(StepOperator):
    """A task of its own, after the commit, so that the readable papers are published even when the run fails."""

    template_fields = ("counts",)

    def __init__(self, *, counts: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.counts = counts

    def run(self, store: Store, context: Context) -> tuple[Counts, None]:
        from multivac_ops.steps.commit import check_quarantine

        counts = Counts(**self.counts)
        check_quarantine(counts, store.settings.max_quarantined_share)
        return counts, None
