"""`--watch`: rebuilds in the warm process whenever an input is saved."""

import time
import webbrowser
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from reportgen.command.job import Job, summarise
from reportgen.command.preview import Preview
from reportgen.command.terminal import Terminal
from reportgen.data.source import find_source
from reportgen.encoding import typed_path
from reportgen.errors import Refusal

_POLL_SECONDS = 0.02
# Slower formats wait for a pause in the editing, so that they do not hold up the next HTML.
_PAUSE_SECONDS = 2.0

Stamps = dict[Path, tuple[int, ...] | None]


def watch(job: Job, terminal: Terminal, open_it: bool) -> int:
    with closing(Preview()) as preview, suppress(KeyboardInterrupt):
        terminal.message(f"Watching for changes; Ctrl-C stops. The live report is at {preview.url}")
        if open_it:
            webbrowser.open(preview.url)
        inputs = _Inputs(job)
        while True:
            inputs.settle()
            try:
                _rebuild(job, inputs, preview, terminal)
            except (Refusal, OSError) as error:
                if not inputs.changes_within(0):  # or else a save may be the cause, and the rebuild follows at once
                    terminal.error(error)
                    preview.show(error=str(error))
            inputs.changes_within(float("inf"))
    return 0


def _rebuild(job: Job, inputs: "_Inputs", preview: Preview, terminal: Terminal) -> None:
    spec, origin, targets = job.load()
    inputs.follow(spec.data, origin.folder, spec.output.stylesheet)
    report = job.build(spec, origin)
    preview.show(report.html)
    slow = [target for target in targets if target.suffix in (".pdf", ".docx", ".csv")]
    job.save(report, [target for target in targets if target not in slow], terminal)
    summarise(report, terminal)
    try:
        if inputs.changes_within(_PAUSE_SECONDS if slow else 0):
            return
    except KeyboardInterrupt:
        try:
            job.save(report, slow, terminal)  # or the PDF would be older than the HTML
        except (Refusal, OSError) as error:
            terminal.error(error)
        raise
    job.save(report, slow, terminal)


class _Inputs:
    """Polls modification times, which works with every editor and on every file system."""

    def __init__(self, job: Job) -> None:
        self._fixed = [Path(job.source)]
        self._data: tuple[str, Path] | None = None
        self._seen: Stamps = {}

    def follow(self, data: str, folder: Path, stylesheet: str | None) -> None:
        self._fixed[1:] = [folder / typed_path(stylesheet)] if stylesheet else []
        self._data = (data, folder)
        # What was stamped before the spec was read keeps its stamp, so that a save in between is not missed.
        self._seen = {path: self._seen.get(path, stamp) for path, stamp in self._stamps().items()}

    def _stamps(self) -> Stamps:
        paths = list(self._fixed)
        with suppress(Refusal):
            paths += find_source(*self._data).paths if self._data else ()
        return dict(_stamp(paths))

    def settle(self) -> None:
        """Waits until a save that is under way has finished."""
        self._seen = self._stamps()
        while self.changes_within(_POLL_SECONDS):
            self._seen = self._stamps()

    def changes_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self._stamps() == self._seen:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True


def _stamp(paths: Iterable[Path]) -> Iterable[tuple[Path, tuple[int, ...] | None]]:
    for path in paths:
        try:
            status = path.stat()
            yield path, (status.st_mtime_ns, status.st_size, status.st_ino)
        except OSError:
            yield path, None
