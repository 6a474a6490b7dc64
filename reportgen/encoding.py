"""From a typed path to bytes, and from bytes to text, for specs, stylesheets and data files."""

import codecs
import os
from pathlib import Path

from reportgen.errors import refusal

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def encoding_of(raw: bytes) -> str:
    """The name of the encoding that these bytes are in."""
    if _is_plain_utf8(raw):
        return "utf-8"
    import chardet  # its models take longer to load than a small file takes to fit

    return chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"] or "utf-8"


def _is_plain_utf8(raw: bytes) -> bool:
    if raw.startswith(codecs.BOM_UTF8) or b"\0" in raw:  # UTF-16 is full of zeros, and may also be valid UTF-8
        return False
    try:
        raw.decode()
    except UnicodeError:
        return False
    return True


def decode(raw: bytes, where: str) -> str:
    """The text that these bytes hold. `where` names their file in a refusal."""
    try:
        return raw.decode(encoding_of(raw))
    except UnicodeError:
        raise refusal("This is not text in UTF-8, UTF-16 or Windows-1252.", "Save the file as UTF-8.", where) from None


def read_bytes(path: Path, most: int = -1, start: int = 0) -> bytes:
    """At most `most` bytes of a file, from `start` on. A file that cannot be read is refused."""
    try:
        with path.open("rb") as file:
            file.seek(start)
            return file.read(most)
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", "Check its name and folder.", str(path)) from None


def typed_path(text: str) -> Path:
    """A path as a user typed it, with either kind of slash."""
    # Path.expanduser would raise on a name that merely starts with ~.
    return Path(os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111
