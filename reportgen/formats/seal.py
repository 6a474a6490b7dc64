"""Seals a file with a digest of its own contents, where no reader sees it, so that any later edit shows."""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

_DIGITS = 20
_BLOCK_BYTES = 1 << 24
_SEAL = rb"(\d{%d})" % _DIGITS
_MARKS = {
    "html": re.compile(rb'<meta name="generator" content="reportgen; seal ' + _SEAL),
    "pdf": re.compile(rb"^%reportgen seal " + _SEAL),
    "csv": re.compile(rb",-?\d\.\d{19}" + _SEAL + rb"e[-+]\d"),
}
# One of a line's last two cells, which are a fitted value and a residual. More digits would change a zero.
_LAST_NONZERO_CELL = re.compile(rb'(?<=,)-?[0.]*[1-9][\d.]*(?:e[-+]?\d+)?(?=(?:,[^,"\n]*)?\n)')


def _digits(digest: bytes) -> bytes:
    return b"%0*d" % (_DIGITS, int.from_bytes(digest) % 10**_DIGITS)


def _with_seal_between(before: bytes, after: bytes) -> bytes:
    return before + _digits(hashlib.sha256(before + after).digest()) + after


def sealed_html(page: bytes) -> bytes:
    """The page with a seal in its head."""
    head, charset, rest = page.partition(b'<meta charset="utf-8">\n')
    return _with_seal_between(head + charset + b'<meta name="generator" content="reportgen; seal ', b'">\n' + rest)


def sealed_pdf(pdf: bytes) -> bytes:
    """The PDF with a seal in a comment after its last object, where it moves no offset."""
    objects, keyword, end = pdf.rpartition(b"startxref")
    return _with_seal_between(objects + b"%reportgen seal ", b"\n" + keyword + end)


def write_sealed_csv(header: bytes, blocks: Iterable[bytes], file: BinaryIO) -> None:
    """Writes blocks of whole lines. CSV has no comments, so the seal follows the 20th digit of one number.

    A float holds 17 digits, so every reader still finds the same value.
    """
    digest, place = hashlib.sha256(), None

    def write(content: bytes) -> None:
        digest.update(content)
        file.write(content)

    write(header)
    for block in blocks:
        if place is None and (cell := _LAST_NONZERO_CELL.search(block)):
            mantissa, letter, exponent = (b"%.19e" % float(cell[0])).partition(b"e")
            write(block[: cell.start()] + mantissa)
            place = file.tell()
            file.write(bytes(_DIGITS))
            write(letter + exponent + block[cell.end() :])
        else:
            write(block)
    if place is not None:
        file.seek(place)
        file.write(_digits(digest.digest()))


def _archive_seal(archive: zipfile.ZipFile) -> bytes:
    listing = [(member.filename, member.CRC, member.file_size) for member in archive.infolist()]
    return b"reportgen " + hashlib.sha256(repr(listing).encode()).hexdigest().encode()


def sealed_docx(package: bytes) -> bytes:
    """The Word file with a seal as the archive's comment, and without times, so that its bytes are repeatable."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), source.read(name), method)
        target.comment = _archive_seal(target)
    return output.getvalue()


def seal_holds(path: Path, kind: str) -> bool | None:
    """Whether a file of this format is as it was when it was sealed; None if it has no seal."""
    with path.open("rb") as file:
        if kind == "docx":
            return _archive_seal_holds(file)
        return _marked_seal_holds(file, _MARKS[kind]) if kind in _MARKS else None


def _archive_seal_holds(file: BinaryIO) -> bool | None:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment == _archive_seal(archive) if archive.comment else None
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None


def _marked_seal_holds(file: io.BufferedReader, mark: re.Pattern[bytes]) -> bool | None:
    digest = hashlib.sha256()
    for line in iter(partial(file.readline, _BLOCK_BYTES), b""):
        if seal := mark.search(line):
            digest.update(line[: seal.start(1)] + line[seal.end(1) :])
            hashlib.file_digest(file, lambda: digest)
            return seal[1] == _digits(digest.digest())
        digest.update(line)
    return None
