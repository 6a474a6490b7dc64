"""From a typed path to bytes, and from bytes to text, for specs, stylesheets and data files."""

import os
from pathlib import Path

import chardet

from reportgen.errors import refusal

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def encoding_of(raw: bytes) -> str:
    """The name of the encoding that these bytes are in."""
    return chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"] or "utf-8"


def decode(raw: bytes, where: str) -> str:
    try:
        return raw.decode(encoding_of(raw))
    except UnicodeError:
        raise refusal("This is not text in UTF-8, UTF-16 or Windows-1252.", "Save the file as UTF-8.", where) from None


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
