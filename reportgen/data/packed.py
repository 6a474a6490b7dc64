"""One table out of a gzip, bzip2, xz or zip file."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from reportgen import limits
from reportgen.encoding import read_bytes
from reportgen.errors import quoted, refusal

_OPENERS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_WORKBOOK_PARTS = re.compile(r"xl/|\[Content_Types]\.xml|mimetype$")
_NOT_A_TABLE = re.compile(
    r"(?i)(^|/)(\.|__MACOSX|read_?me|licen[cs]e|index$)|(/|\.(names|md|pdf|docx?|html?|png|jpe?g))$"
)


def unpacked(path: Path, scratch: Path, where: str) -> Path:
    """The file itself or, if it is packed, a copy of its table, with the suffix that it has inside."""
    start = read_bytes(path, 5)
    if opener := next((opener for signature, opener in _OPENERS.items() if start.startswith(signature)), None):
        name = path.stem if re.match(r"(?i)\.(gz|bz2|xz)$", path.suffix) else path.name
        with opener(path) as source:
            return _copy(source, name, where, scratch)
    if not start.startswith(b"PK\x03\x04"):
        return path
    with zipfile.ZipFile(path) as archive:
        if any(map(_WORKBOOK_PARTS.match, archive.namelist())):
            size = sum(member.file_size for member in archive.infolist())
            limits.enforce(size, limits.UNPACKED_WORKBOOK_BYTES, "bytes once unpacked", "Save it as CSV.", where)
            return path
        tables = [name for name in archive.namelist() if not _NOT_A_TABLE.search(name)]
        tables = [name for name in tables if not name.endswith(".txt")] or tables
        if len(tables) != 1:
            what = f"The archive has {len(tables)} files that could be the data: {', '.join(map(quoted, tables[:5]))}."
            raise refusal(what if tables else "The archive has no table.", "Unpack it, and name one file.", where)
        with archive.open(tables[0]) as source:
            return _copy(source, tables[0], where, scratch)


def _copy(source: IO[bytes], name: str, where: str, scratch: Path) -> Path:
    suffix = "".join(re.findall(r"\.\w{1,10}$", name))
    with tempfile.NamedTemporaryFile(dir=scratch, suffix=suffix, delete=False) as copy:
        while part := source.read(1 << 23):
            copy.write(part)
            limits.enforce(copy.tell(), limits.UNPACKED_TEXT_BYTES, "bytes once unpacked", where=where)
    return Path(copy.name)
