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
        "start_date": datetime(1991, 8, 1, tzinfo=UTC),  # when arXiv began, so that a backfill can reach any paper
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


def nightly() -> CronDataIntervalTimetable | None:
    """Whole days in UTC, so that a backfill's dates are the days of submission. A plain cron string would give
    intervals of zero width."""
    return CronDataIntervalTimetable("0 0 * * *", timezone="UTC") if load_settings().nightly else None
