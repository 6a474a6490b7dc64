"""Wall time and peak memory of a command, and the delay of a rebuild under --watch."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

REPORTGEN = str(Path(sys.executable).with_name("reportgen"))
# Without cached bytecode, every import is several times slower than for a user.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
Command = Sequence[object]


def _start(command: Command, output: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    return subprocess.Popen(list(map(str, command)), env=ENVIRONMENT, stdout=output, stderr=subprocess.DEVNULL)


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    parent = psutil.Process(process.pid)
    return [*parent.children(recursive=True), parent]


def seconds(command: Command, status: int = 0) -> float:
    start = time.perf_counter()
    ended = _start(command).wait()
    assert ended == status, command
    return time.perf_counter() - start


def peak_megabytes(command: Command) -> float:
    """Resident memory, summed over the process and its children. A run of its own, as polling takes time."""
    process, peak = _start(command), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in _family(process)))
        time.sleep(0.02)
    return peak / 1e6


def side_by_side(runs: int, *timers: Callable[[], float]) -> list[float]:
    """Medians of alternating runs, so that a busy moment slows both sides. Short work gets a warm-up."""
    rounds = [[timer() for timer in timers] for _ in range(runs + (runs > 1))]
    return [statistics.median(times) for times in zip(*rounds[-runs:], strict=True)]


def rebuild_seconds(spec: Path, edits: Sequence[str], pause: float) -> float:
    """The median time from saving an edited spec to its new HTML. `pause` lets the slower formats finish."""
    process, written = _start([REPORTGEN, spec, "--watch"], subprocess.PIPE), threading.Semaphore(0)

    def listen() -> None:
        for line in process.stdout:
            if line.rstrip().endswith(b".html"):
                written.release()

    threading.Thread(target=listen, daemon=True).start()
    times = []
    try:
        assert written.acquire(timeout=600)
        for text in edits:
            time.sleep(pause)
            start = time.perf_counter()
            spec.write_text(text, encoding="utf-8")
            assert written.acquire(timeout=600)
            times.append(time.perf_counter() - start)
    finally:
        for one in _family(process):
            one.kill()
    return statistics.median(times)
