"""Runs a function over chunks of rows, on this machine's threads."""

import mmap
import pickle
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from reportgen.cores import cores

T = TypeVar("T")

_MOST_THREADS = 8  # each holds a chunk in memory
_CHUNKS_IN_MEMORY = 16


class Runner(Protocol):
    """Maps a function over chunks, in order."""

    def map(self, function: Callable[[Any], T], chunks: Sequence[Any]) -> Iterator[T]:
        """Yields the function's result for each chunk."""

    def keep(self, function: Callable[[Any], Any], chunks: Sequence[Any]) -> Iterator[Any]:
        """Like `map`, but results stay with the runner. It yields handles that later calls accept as chunks."""


@dataclass(frozen=True)
class _Spilled:
    """A value on disk. Its arrays are mapped, so a pass pays only for the columns that it reads."""

    path: Path
    spans: tuple[slice, ...]

    @classmethod
    def write(cls, value: object, folder: Path) -> "_Spilled":
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        spans = []
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            for buffer in buffers:
                start = file.tell()
                spans.append(slice(start, start + file.write(buffer.raw())))
                file.write(bytes(-file.tell() % 64))
            start = file.tell()
            spans.append(slice(start, start + file.write(outline)))
        return cls(Path(file.name), tuple(spans))

    def read(self) -> Any:
        with self.path.open("rb") as file:
            view = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        *buffers, outline = (view[span] for span in self.spans)
        return pickle.loads(outline, buffers=buffers)


class LocalRunner:
    """Threads on this machine: numpy and pyarrow release the interpreter lock for the heavy work.

    The threads end with its `with` block, also if an error has left a pass unfinished.
    """

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._threads = min(cores(), _MOST_THREADS)
        self._pool = ThreadPoolExecutor(self._threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Any], T], chunks: Sequence[Any]) -> Iterator[T]:
        """Yields the function's result for each chunk."""

        def call(chunk: Any) -> T:
            return function(chunk.read() if isinstance(chunk, _Spilled) else chunk)

        if self._threads == 1 or len(chunks) == 1:
            yield from map(call, chunks)
            return
        # Few chunks are in flight at once, which keeps memory flat and an interrupt quick.
        running: deque[Future[T]] = deque()
        for chunk in chunks:
            running.append(self._pool.submit(call, chunk))
            if len(running) > 2 * self._threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def keep(self, function: Callable[[Any], Any], chunks: Sequence[Any]) -> Iterator[Any]:
        """Like `map`, but the results of many chunks wait in the scratch folder."""
        if len(chunks) <= _CHUNKS_IN_MEMORY:
            return self.map(function, chunks)
        return self.map(lambda chunk: _Spilled.write(function(chunk), self.scratch), chunks)


@contextmanager
def in_background(function: Callable[[threading.Event], T]) -> Iterator[Future[T]]:
    """Runs a function on a thread that ends with the block. The function must return soon after its event is set."""
    unwanted = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(function, unwanted)
        finally:
            unwanted.set()
