"""Marks a Word file as ours and untouched, by a digest of its contents in the archive's comment."""

import hashlib
import io
import zipfile
from pathlib import Path


def _digest(archive: zipfile.ZipFile) -> bytes:
    listing = [(member.filename, member.CRC, member.file_size) for member in archive.infolist()]
    return b"reportgen " + hashlib.sha256(repr(listing).encode()).hexdigest().encode()


def sealed(package: bytes) -> bytes:
    """Also drops the members' times, so that the same input gives the same bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), source.read(name), method)
        target.comment = _digest(target)
    return output.getvalue()


def is_untouched(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _digest(archive)
    except zipfile.BadZipFile:
        return False
