"""Starting and stopping Airflow. `airflow standalone` will not do: its log servers listen on every interface."""

import fcntl
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.settings import Settings
from multivac_ops.standalone.client import AirflowClient
from multivac_ops.standalone.home import USER, Home, shipped
from multivac_ops.standalone.ports import check_port

START_SECONDS = 300


class Airflow:
    def __init__(self, home: Home, lock: int) -> None:
        self.home = home
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.client: AirflowClient
        # It holds the lock too, so no second Airflow starts while the first is still going down.
        self.watchdog = subprocess.Popen(
            [sys.executable, "-m", "multivac_ops.standalone.watchdog"],
            stdin=subprocess.PIPE,
            bufsize=0,
            pass_fds=[lock],
            start_new_session=True,
        )

    def start(self) -> None:
        self._launch("migrate", "db", "migrate")
        if self.processes["migrate"].wait():
            raise UnavailableError(f"Airflow could not set up its database. See {self._log('migrate')}")
        del self.processes["migrate"]
        # While the last scheduler counts as alive, the tasks that were cut off keep their pool slots for minutes.
        with closing(sqlite3.connect(self.home.database)) as database, database:
            database.execute("UPDATE job SET state = 'failed' WHERE state = 'running'")
        # Two API servers: an action in the UI waits for SQLite's lock on the event loop, and in one process that would
        # block the task's request that holds the lock.
        self._launch("api-server", "api-server", "--apps", "core")
        self._launch("task-api-server", "api-server", "--apps", "execution", "--port", str(self.home.tasks_port))
        self._launch("scheduler", "scheduler", "--skip-serve-logs")
        self._launch("dag-processor", "dag-processor")
        self.client = self._wait_until_ready()
        self.client.set_pools(self.home.pools())

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise UnavailableError(f"Airflow's {name} stopped. See {self._log(name)}")

    def stop(self) -> None:
        self.watchdog.communicate()
        for process in self.processes.values():
            process.wait()

    def _launch(self, name: str, *command: str) -> None:
        with self._log(name).open("w") as log:
            # In a session of its own, so that Ctrl-C reaches this process alone, which then stops them in order.
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "airflow", *command],
                env=self.home.environment(),
                cwd=self.home.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if self.watchdog.stdin:
            self.watchdog.stdin.write(b"%d\n" % self.processes[name].pid)

    def _wait_until_ready(self) -> AirflowClient:
        wanted = {path.stem for path in shipped("dags").glob("*.py")}
        client = None
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            self.check()
            with suppress(UnavailableError):
                client = client or AirflowClient(self.home.url, USER, self.home.password)
                client.check(f"{self.home.tasks_url}/health")
                health = client.call("GET", "/monitor/health")
                if client.dags() >= wanted and health["scheduler"]["status"] == "healthy":
                    return client
            time.sleep(0.5)
        raise UnavailableError(f"Airflow was not ready after {START_SECONDS} s. See the logs in {self.home.logs}")

    def _log(self, name: str) -> Path:
        return self.home.logs / f"{name}.log"


@contextmanager
def running_airflow(settings: Settings) -> Iterator[Airflow]:
    """Ready to take runs on entry, and gone on exit, also after Ctrl-C, SIGTERM or a closed terminal."""
    home = Home(settings)
    with ExitStack() as stack:
        lock = stack.enter_context((home.folder / "lock").open("w"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise MultivacError(f"Airflow is already running from {home.folder}.") from error
        check_port(settings.port, "Choose another with --port.")
        stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        for number in stop_signals:
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        airflow = Airflow(home, lock.fileno())
        try:
            airflow.start()
            yield airflow
        finally:
            for number in stop_signals:
                signal.signal(number, signal.SIG_IGN)
            airflow.stop()
