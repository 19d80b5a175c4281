"""Workers on a Dask cluster. Dask runs a lost worker's chunks again, with the same results."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from .. import __version__
from ..model.errors import MinesweeperError, MinesweeperWarning

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 30
_POLL_SECONDS = 2


def _remote() -> Callable[[str, bytes], tuple[str | None, Any]]:
    """The function that workers run. It is nested, so it is pickled whole and runs without msanalysis."""

    def work(wanted: str, packed: bytes) -> tuple[str | None, Any]:
        import pickle

        try:
            import msanalysis
        except ImportError as error:
            return f"a worker cannot import msanalysis ({error}); install it on every machine", None
        if msanalysis.__version__ != wanted:
            return f"a worker has msanalysis {msanalysis.__version__}, and this machine has {wanted}", None
        task, chunk = pickle.loads(packed)
        try:
            return None, task(chunk)
        except msanalysis.MinesweeperError as error:
            return str(error), None

    return work


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._work = client, address, _remote()
        self._threads, self._asked = 1, -float("inf")

    @property
    def width(self) -> int:
        """The cluster's threads, asked again now and then, since workers come and go."""
        if time.monotonic() > self._asked + _POLL_SECONDS:
            self._threads, self._asked = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return self._threads

    def submit(self, task: Callable[[Any], Any], chunk: Any) -> Callable[[], Any]:
        import cloudpickle

        future = self._client.submit(self._work, __version__, cloudpickle.dumps((task, chunk)), pure=False)
        return lambda: self._result(future)

    def _result(self, future: Any) -> Any:
        while True:
            try:
                fault, result = future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                self.wait_for_a_worker()
                continue
            if fault:
                raise MinesweeperError(f"the cluster at {self._address} failed: {fault}")
            return result

    def wait_for_a_worker(self) -> None:
        if self._client.nthreads():
            return
        none = f"the scheduler at {self._address} has no workers"
        warnings.warn(f"{none}; waiting {_WORKER_SECONDS} s for one", MinesweeperWarning, stacklevel=2)
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise MinesweeperError(f"{none}; start: dask worker {self._address}") from None


@contextmanager
def cluster_pool(address: str) -> Iterator[_Cluster]:
    try:
        import distributed
    except ImportError:
        advice = 'in the checkout, run pip install ".[cluster]"'
        raise MinesweeperError(f"--scheduler needs Dask: {advice}") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, AssertionError) as error:
        raise MinesweeperError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        cluster = _Cluster(client, address)
        cluster.wait_for_a_worker()
        yield cluster
    except (CancelledError, OSError, RuntimeError, distributed.KilledWorker, ImportError) as error:
        raise MinesweeperError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from None
    finally:
        client.close(timeout=_CONNECT_SECONDS)
