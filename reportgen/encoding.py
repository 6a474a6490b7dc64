"""From a typed path to bytes, and from bytes to text, for specs, stylesheets and data files."""

import math
import os
from pathlib import Path

from charset_normalizer import from_bytes

from reportgen.errors import refusal

# In order of trust. Text that is valid UTF-8 is that, however odd it looks; so the library's own ranking is not used.
_CANDIDATES = ["utf_8", "utf_16", "cp1252"]


def decode(raw: bytes, where: str) -> str:
    matches = from_bytes(raw, cp_isolation=_CANDIDATES, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise refusal("This is not text in UTF-8, UTF-16 or Windows-1252.", "Save the file as UTF-8.", where)
    return str(min(matches, key=lambda match: _CANDIDATES.index(match.encoding)))


def read_bytes(path: Path, most: int = -1, start: int = 0) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(start)
            return file.read(most)
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", "Check its name and folder.", str(path)) from None


def typed_path(text: str) -> Path:
    """With either kind of slash. Path.expanduser would raise on a name that merely starts with ~."""
    return Path(os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111
