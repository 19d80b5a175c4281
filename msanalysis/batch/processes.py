"""Worker processes on this machine, for batches and for the server alike.

They are loky's: started afresh, never forked, so a library's threads cannot hang them; and they neither
import nor need the caller's main script.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any

import psutil
from loky import ProcessPoolExecutor

from ..model.errors import MinesweeperError

_SECONDS_BETWEEN_LOOKS = 0.5
# Each worker has one core, so numerical libraries should not start a thread for every other.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def _serve(parent: int, niceness: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)

    def watch() -> None:
        if os.name == "nt":  # where an orphan keeps its parent's id
            psutil.Process(parent).wait()
        while os.name != "nt" and os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that is started in this block cannot hear Ctrl-C, even before it has got to `_serve`."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting this helper lets the signal through again, so it must not be left to the first worker.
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
            width, initializer=_serve, initargs=(os.getpid(), niceness), env=limits
        )

    def start(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Raises BrokenExecutor if a worker has died, as does the result of work that it was given."""
        with _ctrl_c_held_back():
            return self._executor.submit(function, *arguments)

    def submit(self, task: Callable[[Any], Any], chunk: Any) -> Callable[[], Any]:
        return self.start(task, chunk).result

    def close(self) -> None:
        """End the workers now, with whatever they are doing."""
        self._executor.shutdown(kill_workers=True)


@contextmanager
def process_pool(width: int) -> Iterator[Processes]:
    pool = Processes(width)
    try:
        yield pool
    except BrokenExecutor:
        raise MinesweeperError(
            "a worker process died, perhaps for lack of memory; try fewer --jobs"
        ) from None
    finally:
        pool.close()
