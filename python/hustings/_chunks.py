"""Spreading a sweep over an executor."""

from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue

from . import _native
from ._job import Job

# Few enough that an executor's overhead of some milliseconds a task does not show, and enough to balance.
CHUNKS = 64
LARGEST_CHUNK = 1_000
SIGNAL_PERIOD_S = 0.1


class Task:
    """All that a worker needs. It is opaque, as Dask would search a tuple or a dataclass for keys."""

    def __init__(self, sweep: _native.Sweep, job: Job, threads: int) -> None:
        self.packed, self.job, self.threads, self.stop = sweep.pack(), job, threads, _native.Stop()


def run_chunk(task: Task, start: int, end: int) -> str:
    return _native.run_chunk(task.packed, task.job, (start, end), task.threads, task.stop)


def spread(executor: Executor, task: Task, runs: int, size: int | None) -> list[str]:
    """The result of each chunk, in order. An error or Ctrl-C cancels the rest."""
    size = size or min(-(-runs // CHUNKS), LARGEST_CHUNK)
    futures: list[Future[str]] = []
    # Unlike `concurrent.futures.wait`, a callback also hears of a future that someone else cancels.
    finished: SimpleQueue[Future[str]] = SimpleQueue()
    try:
        for start in range(0, runs, size):
            futures.append(executor.submit(run_chunk, task, start, min(start + size, runs)))
            futures[-1].add_done_callback(finished.put)
        for _ in futures:
            next_of(finished).result()
    except BaseException:
        for future in reversed(futures):
            future.cancel()
        task.stop.set()
        raise
    return [future.result() for future in futures]


def next_of(finished: "SimpleQueue[Future[str]]") -> "Future[str]":
    """Waits in steps, as on Windows and in notebooks Ctrl-C does not end a wait."""
    while True:
        try:
            return finished.get(timeout=SIGNAL_PERIOD_S)
        except Empty:
            continue
