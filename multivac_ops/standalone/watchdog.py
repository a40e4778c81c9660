"""Stops Airflow's processes when the command that started them ends, however it ends.

It reads their ids from standard input, a line each, and acts when that closes.
"""

import signal
import sys
import time
from contextlib import suppress

import psutil

STOP_SECONDS = 5


def main() -> None:
    components = []
    for line in sys.stdin:
        with suppress(psutil.NoSuchProcess):
            components.append(psutil.Process(int(line)))
    # Tasks run in sessions of their own, so each process is found by descent. Cutting a task off is safe.
    processes = set(components)
    for stop_signal in (signal.SIGTERM, signal.SIGKILL):
        for process in list(processes):
            with suppress(psutil.NoSuchProcess):
                processes.update(process.children(recursive=True))
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(stop_signal)
        deadline = time.monotonic() + STOP_SECONDS
        while (processes := set(filter(_is_alive, processes))) and time.monotonic() < deadline:
            time.sleep(0.1)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


if __name__ == "__main__":
    main()
