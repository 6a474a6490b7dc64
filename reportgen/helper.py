"""One helper process, which imports statsmodels and draws figures while the main process does other things."""

import atexit
import gc
import importlib
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import loky

T = TypeVar("T")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@cache
def cores() -> int:
    return int(loky.cpu_count())


class Task(Generic[T]):
    """A call that starts in the helper or, where there is none, runs here when its result is needed."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self._call = (function, arguments)
        self._future: Future[T] | None = None
        if cores() > 1 and not multiprocessing.current_process().daemon:
            with suppress(OSError, BrokenExecutor):
                # loky starts a fresh interpreter without re-running the caller's script, so that needs no guard.
                executor = loky.get_reusable_executor(1, timeout=3600, initializer=_start, env=_ONE_THREAD)
                self._future = executor.submit(function, *arguments)

    def take_back(self) -> None:
        """Run it here after all, unless the helper has begun."""
        if self._future:
            self._future.cancel()

    @cached_property
    def result(self) -> T:
        function, arguments = self._call
        if self._future:
            with suppress(BrokenExecutor, CancelledError):
                return self._future.result()
        return function(*arguments)


def warm_up() -> None:
    """Starts the slowest import."""
    Task(_import, "statsmodels.regression.linear_model")


def stop() -> None:
    """For the end of a command, which need not wait for work that nobody will use."""
    for child in multiprocessing.active_children():
        child.terminate()


def collect_garbage_rarely() -> None:
    """Imports and page layout make millions of lasting objects; scanning them over and over costs a third of a run."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


def _import(module: str) -> None:
    importlib.import_module(module)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process reports an interrupt, once
    collect_garbage_rarely()
