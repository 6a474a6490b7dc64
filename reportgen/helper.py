"""One helper process, which imports statsmodels and draws figures while the main process does other things."""

import atexit
import gc
import importlib.util
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import loky

T = TypeVar("T")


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
                executor = loky.get_reusable_executor(1, timeout=3600, initializer=_set_up_helper)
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
    Task(_import_statsmodels)


def start() -> None:
    """For the start of a command."""
    _tune_process()
    # The helper inherits this, or an early Ctrl-C would catch it starting up and print its traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    warm_up()
    signal.signal(signal.SIGINT, handler)


def stop() -> None:
    """For the end of a command, which need not wait for work that nobody will use."""
    for child in multiprocessing.active_children():
        child.terminate()


def _tune_process() -> None:
    """For a process that is ours alone, before its heavy imports."""
    # Imports and page layout make millions of lasting objects; scanning them over and over costs a third of a run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    # BLAS threads would go unused, but they spin on the other core as they start.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))


def _import_statsmodels() -> None:
    importlib.import_module("statsmodels.regression.linear_model")
    gc.freeze()


def _set_up_helper() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process reports an interrupt, once
    _tune_process()
    # pandas and statsmodels load these if they can, and the helper never uses them. patsy stands in for formulaic.
    unused = ("pyarrow", "formulaic") if importlib.util.find_spec("patsy") else ("pyarrow",)
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
