"""Notices when the spec, the data or the stylesheet is saved."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from reportgen.data.source import find_source
from reportgen.encoding import typed_path
from reportgen.errors import Refusal

_QUIET_SECONDS = 0.002  # before a rebuild; one that starts too early is only followed by another
_SLOW_SAVE_SECONDS = 0.05  # before an error is shown
_STEP_MILLISECONDS = 4  # for which watchfiles gathers events
# A network drive sends no events, and nor does a folder that did not exist when the wait began.
_LOOK_ANYWAY_MILLISECONDS = 250

Stamp = tuple[int, int, int] | None  # a file's time, size and inode, or None if it is missing


class WatchedFiles:
    """A job's input files, and their state when they were last read. Events say when to look, and stamps decide."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._stylesheet: Path | None = None
        self._data: tuple[str, Path] | None = None
        self._seen: dict[Path, Stamp] = {}

    def follow(self, data: str, folder: Path, stylesheet: str | None) -> None:
        """Also watches the data and the stylesheet that the spec in `folder` now names."""
        self._stylesheet = folder / typed_path(stylesheet) if stylesheet else None
        self._data = (data, folder)
        # What was stamped before the spec was read keeps its stamp, so that a save in between is not missed.
        self._seen = {path: self._seen.get(path, stamp) for path, stamp in self._stamps().items()}

    def settle(self) -> None:
        """Waits until a save that is under way has finished, and takes the files as seen."""
        while self._have_changed():
            self._seen = self._stamps()
            time.sleep(_QUIET_SECONDS)

    def are_being_saved(self) -> bool:
        """Whether a save, even a slow one, has gone on since the files were last seen."""
        time.sleep(_SLOW_SAVE_SECONDS)
        return self._have_changed()

    def change_within(self, seconds: float) -> bool:
        """Waits for a change, but for no longer than this, and says whether there was one."""
        deadline, events = time.monotonic() + seconds, self._events()
        while not self._have_changed():
            if time.monotonic() >= deadline:
                return False
            next(events)
        return True

    def _have_changed(self) -> bool:
        return self._stamps() != self._seen

    def _events(self) -> Iterator[object]:
        # Folders, since many editors save by renaming a new file over the old one.
        folders = {folder for path in self._seen for folder in (path.parent, Path(os.path.realpath(path)).parent)}
        with suppress(OSError, RuntimeError):  # a folder is missing, or the system has no watches left to give
            yield from watchfiles.watch(
                *folders,
                watch_filter=None,
                recursive=False,
                step=_STEP_MILLISECONDS,
                debounce=_STEP_MILLISECONDS,
                rust_timeout=_LOOK_ANYWAY_MILLISECONDS,
                yield_on_timeout=True,
            )
        while True:
            time.sleep(_LOOK_ANYWAY_MILLISECONDS / 1000)
            yield None

    def _stamps(self) -> dict[Path, Stamp]:
        paths = [self._source]
        if self._stylesheet:
            paths.append(self._stylesheet)
        if self._data:
            with suppress(Refusal):
                paths += find_source(*self._data).paths
        return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
