"""Running the per-batch steps on all of one machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from multivac_ops.errors import UnavailableError
from multivac_ops.settings import Settings
from multivac_ops.store.counts import Counts
from multivac_ops.store.store import Store

BatchStep = Callable[[Store, str], Counts]


def run_steps(store: Store, steps: Sequence[BatchStep], batches: list[str]) -> Iterator[tuple[BatchStep, Counts]]:
    """Take each batch through the steps in order, and report every step as it ends."""
    workers = min(store.settings.workers, len(batches))
    if workers <= 1:
        yield from ((step, step(store, batch)) for batch in batches for step in steps)
        return
    # Not fork: Arrow and DuckDB have started threads by now.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    waiting = batches[::-1]
    running: dict[Future[Counts], tuple[str, int]] = {}

    def start(batch: str, stage: int) -> None:
        running[pool.submit(_run, store.settings, steps[stage], batch)] = batch, stage

    others = set(multiprocessing.active_children())
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                start(waiting.pop(), 0)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                batch, stage = running.pop(future)
                yield steps[stage], future.result()
                if stage + 1 < len(steps):
                    start(batch, stage + 1)
    except BrokenProcessPool as error:
        raise UnavailableError(
            "A worker died, perhaps for lack of memory. Finished work is kept: run again, with fewer --workers."
        ) from error
    finally:
        # Killing is safe at any point, and spares a Ctrl-C the wait for a batch.
        for worker in set(multiprocessing.active_children()) - others if running else ():
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _run(settings: Settings, step: BatchStep, batch: str) -> Counts:
    return step(Store(settings), batch)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise outlive a killed build for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
