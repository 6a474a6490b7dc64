"""Starts and feeds the one helper process, which runs statsmodels and draws while the command does other things."""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO, TypeVar, cast

from reportgen.cores import cores
from reportgen.tasks import NotDone, current_helper

T = TypeVar("T")
Chore = Callable[[], object]


class HelperProcess:
    """A `Helper` at the other end of two pipes. A pool would add a tracker process, and outlive a killed command."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # With -P and our own path, it imports what we do, and no random.py from the user's folder.
            [sys.executable, "-P", "-m", "reportgen.command.helper_main"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # only the command speaks, also about Ctrl-C
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._courier = ThreadPoolExecutor(1)
        self.chores: deque[Chore] = deque()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        """Queues a call that can be pickled, and returns at once."""
        return self._courier.submit(self._exchange, call)

    def wait_for(self, future: Future[T]) -> T:
        """The result of a queued call. Until it comes, this process gets on with its chores."""
        while self.chores and not future.done():
            self.chores.popleft()()
        try:
            return future.result()
        except CancelledError:
            raise NotDone from None

    def stop(self) -> None:
        """Ends the process at once, since nobody will use what it is working on."""
        self._process.kill()
        self._courier.shutdown(cancel_futures=True)
        with suppress(OSError):  # a request was half sent
            self._requests.close()
        self._replies.close()
        self._process.wait()

    def _exchange(self, call: Callable[[], T]) -> T:
        try:
            pickle.dump(pickle.dumps(call), self._requests)
            self._requests.flush()
            reply = pickle.load(self._replies)
        except (OSError, EOFError, pickle.UnpicklingError):  # the process has ended
            raise NotDone from None
        if reply is None:
            raise NotDone
        return pickle.loads(reply)


@contextmanager
def helper_process() -> Iterator[None]:
    """Within this, tasks go to a helper process, if there is a second core and the system grants a process."""
    helper = None
    if cores() > 1:
        with suppress(OSError):
            helper = HelperProcess()
    token = current_helper.set(helper)
    try:
        yield
    finally:
        current_helper.reset(token)
        if helper:
            helper.stop()


def while_waiting(chores: Iterable[Chore]) -> None:
    """Sets what this process does when it would otherwise sit and wait for the helper. It may never be done."""
    if isinstance(helper := current_helper.get(), HelperProcess):
        helper.chores = deque(chores)
