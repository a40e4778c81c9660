"""What every step's operator does around its step."""

from typing import Any

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.settings import load_settings
from multivac_ops.store.counts import Counts
from multivac_ops.store.store import Store


class StepOperator(BaseOperator):
    """Subclasses import their step inside `run`, so that parsing a DAG loads no numerical library."""

    def run(self, store: Store, context: Context) -> tuple[Counts, Any]:
        """The step's counts, and the keys that later tasks need."""
        raise NotImplementedError

    def execute(self, context: Context) -> Any:
        try:
            counts, keys = self.run(Store(load_settings()), context)
        except UnavailableError:
            raise
        except MultivacError as error:
            raise AirflowFailException(str(error)) from error  # no retry would go differently
        self.log.info("Counts: %s", counts)
        return keys


def shared_out(batches: list[str], tasks: int) -> list[list[str]]:
    """The batches for each of at most `tasks` mapped tasks."""
    return [batches[first::tasks] for first in range(min(tasks, len(batches)))]
