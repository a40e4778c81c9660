"""What all the DAGs share."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import Asset, CronDataIntervalTimetable

from multivac_ops.settings import load_settings

CORPUS = Asset(name="multivac_corpus", group="multivac")
SNAPSHOT = Asset(name="multivac_snapshot", group="multivac")


def dag_defaults() -> dict[str, Any]:
    settings = load_settings()
    return {
        "start_date": datetime(2020, 1, 1, tzinfo=UTC),
        "catchup": False,
        "tags": ["multivac"],
        "default_args": {
            "owner": "multivac",
            "retries": settings.task_retries,
            "retry_delay": timedelta(seconds=settings.retry_delay_seconds),
            "retry_exponential_backoff": 2.0,
            "max_retry_delay": timedelta(minutes=30),
            "execution_timeout": timedelta(minutes=settings.task_timeout_minutes),
        },
    }


def nightly_if_configured() -> CronDataIntervalTimetable | None:
    """A nightly run needs a folder to read. A plain cron string would give it an interval of zero width."""
    return CronDataIntervalTimetable("0 3 * * *", timezone="UTC") if load_settings().papers else None
