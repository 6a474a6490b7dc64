"""What the command prints: results on standard output; progress and messages on standard error."""

import io
import shutil
import sys
from typing import Self

from reportgen import progress


class Terminal:
    """The command's two output streams. Within its `with` block, it also shows progress on one line."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self._shown = 0

    def __enter__(self) -> Self:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # a console may lack a column's letters
        self._token = progress.listener.set(self._progress if sys.stderr.isatty() and not self.quiet else None)
        return self

    def __exit__(self, *_: object) -> None:
        self._progress("")
        progress.listener.reset(self._token)

    def _progress(self, message: str) -> None:
        message = _safe(message)[: shutil.get_terminal_size().columns - 1]
        if message or self._shown:
            print(f"\r{message:<{self._shown}}\r", end="", file=sys.stderr, flush=True)
        self._shown = len(message)

    def result(self, text: object) -> None:
        """Prints on standard output, unless quiet."""
        self._progress("")
        if not self.quiet:
            print(_safe(text), flush=True)

    def message(self, text: object) -> None:
        """Prints on standard error, unless quiet."""
        if not self.quiet:
            self.error(text)

    def error(self, text: object) -> None:
        """Prints on standard error, even if quiet."""
        self._progress("")
        print(_safe(text), file=sys.stderr, flush=True)


def _safe(text: object) -> str:
    """Users' text cannot send the terminal commands."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))
