"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from ..model.errors import MinesweeperError


def serve_parent() -> None:
    """In a worker: leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class _Processes:
    def __init__(self, task: Callable[[Any], Any], width: int) -> None:
        # A fork shares the loaded kernels, but is safe only on Linux and with no other thread.
        method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
        self.executor = ProcessPoolExecutor(width, multiprocessing.get_context(method), serve_parent)
        self.task, self.width = task, width

    def submit(self, chunk: Any) -> Callable[[], Any]:
        return self.executor.submit(self.task, chunk).result


@contextmanager
def process_pool(task: Callable[[Any], Any], width: int) -> Iterator[_Processes]:
    others, pool = set(multiprocessing.active_children()), _Processes(task, width)
    try:
        yield pool
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        if isinstance(error, BrokenExecutor):
            raise MinesweeperError(
                "a worker process died, perhaps for lack of memory; try fewer --jobs"
            ) from None
        raise
    finally:
        pool.executor.shutdown(cancel_futures=True)
