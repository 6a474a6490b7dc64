"""Bytes to text, for specs, stylesheets and data files."""

from pathlib import Path

from charset_normalizer import from_bytes

from reportgen.errors import refusal

# With more candidates, a short Windows-1252 file is taken for some exotic code page.
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


def decode(raw: bytes, where: str) -> str:
    match = from_bytes(raw, cp_isolation=_CANDIDATES, threshold=1.0, preemptive_behaviour=False).best()
    if match is None:
        raise refusal("This is not text in UTF-8, UTF-16 or Windows-1252.", "Save the file as UTF-8.", where)
    return str(match)


def read_bytes(path: Path, most: int = -1, start: int = 0) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(start)
            return file.read(most)
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", "Check its name and folder.", str(path)) from None
