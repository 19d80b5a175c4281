"""Worker processes on this machine, for batches and for the server alike.

loky starts them afresh and never forks, so a library's threads cannot hang them. They neither import nor need
the caller's main script.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil
from loky import ProcessPoolExecutor

from ..model.errors import MinesweeperError

_POLL_SECONDS = 0.5
# Each worker has one core, so numerical libraries should start only one thread in it.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def _set_up_worker(parent: int, niceness: int) -> None:
    """Makes a worker ignore Ctrl-C, and exit when its parent does, even if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)

    def watch() -> None:
        if os.name == "nt":  # where an orphan keeps its parent's id
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        while os.name != "nt" and os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Blocks Ctrl-C, so that a worker started in this block is safe from it even before `_set_up_worker`."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting the resource tracker unblocks the signal, so start it before blocking, not with a worker.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Processes:
    def __init__(self, width: int, niceness: int = 0) -> None:
        self.width = width
        limits = {name: os.environ.get(name, "1") for name in _THREAD_LIMITS}
        self._executor = ProcessPoolExecutor(
            width, initializer=_set_up_worker, initargs=(os.getpid(), niceness), env=limits
        )

    def start(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Calls a function in a worker. If a worker has died, this or the future raises BrokenExecutor."""
        with _ctrl_c_held_back():
            return self._executor.submit(function, *arguments)

    def submit(self, task: Callable[[Any], Any], chunk: Any) -> Callable[[], Any]:
        return self.start(task, chunk).result

    def close(self) -> None:
        """Kills the workers at once, even if they are busy."""
        self._executor.shutdown(kill_workers=True)


@contextmanager
def process_pool(width: int) -> Iterator[Processes]:
    pool = Processes(width)
    try:
        yield pool
    except BrokenExecutor:
        raise MinesweeperError("a worker process died, perhaps out of memory; try fewer --jobs") from None
    finally:
        pool.close()
