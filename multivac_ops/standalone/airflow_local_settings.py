"""Copied into the home of `multivac up`, where every Airflow process loads it.

Airflow creates a backfill's runs inside a savepoint that reads before it writes. SQLite fails such a transaction at
once if another process wrote in between, and the scheduler always does. Taking the write lock first makes it wait.
"""

from sqlalchemy import event
from sqlalchemy.engine import Connection, Engine


@event.listens_for(Engine, "savepoint")
def _take_the_write_lock(connection: Connection, name: str | None) -> None:
    if not getattr(connection.connection.driver_connection, "in_transaction", True):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
