"""Maps the same per-chunk functions on a Dask cluster. No statistics live here."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from reportgen.errors import quoted, refusal
from reportgen.progress import announce
from reportgen.workers import Runner

T = TypeVar("T")
_CONNECT_SECONDS = 3
_WAIT_FOR_A_WORKER_SECONDS = 10


class _ClusterRunner:
    def __init__(self, client: Any) -> None:
        self.client = client

    def map(self, function: Callable[[Any], T], chunks: Sequence[Any]) -> Iterator[T]:
        futures = deque(self.client.map(function, list(chunks), pure=False))
        while futures:
            yield self._wait(futures.popleft()).result()

    def keep(self, function: Callable[[Any], Any], chunks: Sequence[Any]) -> Iterator[Any]:
        """The results stay on the workers. If one is lost, Dask reads its pieces again on another."""
        yield from map(self._wait, self.client.map(function, list(chunks), pure=False))

    def _wait(self, future: Any) -> Any:
        import distributed

        while True:
            try:
                distributed.wait(future, timeout=_WAIT_FOR_A_WORKER_SECONDS)
                return future
            except TimeoutError:
                self.require_a_worker()

    def require_a_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=_WAIT_FOR_A_WORKER_SECONDS)
        except TimeoutError:
            address = self.client.scheduler.address
            raise refusal(
                "The cluster has no workers.", f"Start one with: dask worker {address}", "--scheduler"
            ) from None


@contextmanager
def cluster_runner(address: str) -> Iterator[Runner]:
    """A runner on the Dask scheduler at this address, for as long as the block lasts."""
    try:
        import distributed
    except ImportError:
        raise refusal(
            "Dask is not installed.", 'Install reportgen with its extra: "reportgen[dask]".', "--scheduler"
        ) from None

    logging.disable(logging.ERROR)  # Dask logs what it goes on to recover from
    announce("Connecting to the cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=True)
    except (OSError, ValueError):
        fix = "Start one with `dask scheduler`, and give the address that it prints."
        raise refusal(f"No Dask scheduler answers at {quoted(address)}.", fix, "--scheduler") from None
    with client:
        runner = _ClusterRunner(client)
        runner.require_a_worker()
        try:
            yield runner
        except (CancelledError, distributed.KilledWorker, ModuleNotFoundError) as error:
            fix = "Check that the cluster is up, and that every worker has this version of reportgen."
            raise refusal(f"The cluster could not finish the work: {quoted(error, 200)}.", fix, "--scheduler") from None
