"""Workers on a Dask cluster. Dask runs a lost worker's chunks again, with the same results."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from .. import __version__
from ..model.errors import MinesweeperError

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 60


def _work(version: str, task: Callable[[Any], Any], chunk: Any) -> Any:
    if version != __version__:
        raise MinesweeperError(f"a worker has msanalysis {__version__}, and this machine has {version}")
    return task(chunk)


class _Cluster:
    def __init__(self, task: Callable[[Any], Any], client: Any) -> None:
        self.task, self.client = task, client
        self._threads, self._asked = 1, -float("inf")

    @property
    def width(self) -> int:
        """The cluster's threads, asked again now and then, since workers come and go."""
        if time.monotonic() > self._asked + 2:
            self._threads, self._asked = max(1, sum(self.client.nthreads().values())), time.monotonic()
        return self._threads

    def submit(self, chunk: Any) -> Callable[[], Any]:
        return self.client.submit(_work, __version__, self.task, chunk, pure=False).result


@contextmanager
def cluster_pool(task: Callable[[Any], Any], address: str) -> Iterator[_Cluster]:
    try:
        import distributed
    except ImportError:
        raise MinesweeperError(
            '--scheduler needs Dask: in the checkout, run pip install ".[cluster]"'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, AssertionError) as error:
        raise MinesweeperError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise MinesweeperError(
                f"the scheduler at {address} has no workers; start: dask worker {address}"
            ) from None
        yield _Cluster(task, client)
    except (CancelledError, OSError, distributed.KilledWorker, ImportError) as error:
        raise MinesweeperError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from None
    finally:
        client.close(timeout=_CONNECT_SECONDS)
