"""Delimited text, in byte ranges that are read one at a time."""

import csv
import gzip
import io
import itertools
import re
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from reportgen import limits
from reportgen.data.furniture import is_note, observations
from reportgen.data.layout import HEAD_ROWS, Hints, Layout, Row, cell_kind, extent, find_layout, is_blank
from reportgen.data.table import Block, Reading, Skipped, Table
from reportgen.encoding import decode, read_bytes
from reportgen.errors import Refusal, quoted, refusal

PIECE_BYTES = 8_000_000
SPACES = " "  # as a delimiter: any run of spaces and tabs
_DELIMITERS = (",", ";", "\t", "|", SPACES)


def read_delimited(path: Path, hints: Hints, scratch: Path) -> Table:
    where = str(path)
    plain, encoding = _plain_copy(path, hints.encoding, scratch)
    with plain.open("rb") as file:
        raw_lines = [line for _ in range(3 * HEAD_ROWS) if (line := file.readline(limits.LINE_BYTES + 1))]
    limits.enforce(max(map(len, raw_lines), default=0), limits.LINE_BYTES, "bytes in one line", where=where)
    head = b"".join(raw_lines)
    if re.search(b"[\0-\x08]", head) or re.match(rb"(?i)\s*<(!doctype|html|table|\?xml)", head):
        fix = "Open it in the program that it is for, and save it from there as CSV."
        raise refusal("This is not delimited text, nor a workbook, Parquet, Stata or SPSS file.", fix, where)
    text = decode(head, where)
    declared = re.match(r'"?sep=(.)', text)  # Excel's own line
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda candidate: _fitness(text, candidate))
    numbered = list(itertools.islice(_rows(text, delimiter), HEAD_ROWS))
    layout = find_layout([row for _, row in numbered], hints, where)
    skip = numbered[layout.start][0] - 1
    bounds = tuple(_boundaries(plain, sum(map(len, raw_lines[:skip]))))
    pieces = tuple(
        TextPiece(plain.resolve(), bounds, index, delimiter, layout, where) for index in range(len(bounds) - 1)
    )
    encoding = encoding or ("utf-8" if text.encode() in head else "cp1252")
    is_regular = tuple(numbered[0][1]) == layout.names and all(len(row) == len(layout.names) for _, row in numbered)
    width = max(len(layout.names), *(len(row) for _, row in numbered[layout.start :]))
    bare_quotes = '"' in text and not re.search(f'(?m)(^|[{re.escape(delimiter)}]) *"', text)
    is_tidy = (
        is_regular
        and not bare_quotes
        and (skip, delimiter, encoding) == (1, ",", "utf-8")
        and b", " not in raw_lines[0]
        and raw_lines[0].isascii()
    )
    return Table(
        layout.names,
        pieces,
        "text",
        layout.skipped,
        layout.unnamed,
        units=layout.units,
        decimal=layout.decimal or ("point" if delimiter == "," else None),
        layout=Reading(skip, layout.start, width, delimiter, encoding, has_bare_quotes=bare_quotes, is_tidy=is_tidy),
    )


def _plain_copy(path: Path, encoding: str | None, scratch: Path) -> tuple[Path, str | None]:
    """A file that can be cut at its newline bytes: the file itself or, if it is packed or wide, a copy."""
    packed = read_bytes(path, 2) == b"\x1f\x8b"
    opener = gzip.open if packed else open
    try:
        with opener(path, "rb") as file:
            head = file.read(limits.LINE_BYTES)
        if not encoding and head.startswith((b"\xff\xfe", b"\xfe\xff")):
            encoding = "utf-16"
        elif not encoding and head[1:2] == b"\0":
            encoding = "utf-16-le"
        if not (packed or encoding or re.search(b"\r[^\n]", head)):
            return path, None
        # Latin-1 passes bytes through unchanged, for decoding later.
        with (
            opener(path, "rt", encoding=encoding or "latin-1") as source,
            tempfile.NamedTemporaryFile("wb", dir=scratch, delete=False) as copy,
        ):
            while text := str(source.read(PIECE_BYTES)):
                copy.write(text.encode("utf-8" if encoding else "latin-1"))
                limits.enforce(copy.tell(), limits.UNPACKED_TEXT_BYTES, "bytes once unpacked", where=str(path))
        return Path(copy.name), encoding
    except (UnicodeError, LookupError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise refusal(f"The file cannot be read: {error}.", "Save it again as CSV in UTF-8.", str(path)) from None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    lines: Iterator[str] = io.StringIO(text.replace("\r\n", "\n").replace("\r", " "))
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _fitness(text: str, delimiter: str) -> float:
    """The right delimiter gives rows of one width, and cells that are numbers."""
    rows = [row for _, row in itertools.islice(_rows(text, delimiter), 60) if not is_blank(row)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2:
        return 0.5 if delimiter == "," else 0
    kinds = Counter(cell_kind(cell) for row in rows[-12:] for cell in row[:50])
    return count / len(rows) + kinds["number"] / max(1, kinds["number"] + kinds["text"]) - 0.3 * (delimiter == SPACES)


def _boundaries(path: Path, start: int) -> Iterator[int]:
    """Cuts at line ends that are outside quotes."""
    yield start
    size, raw = path.stat().st_size, bytearray(PIECE_BYTES)
    with path.open("rb") as file:
        file.seek(start)
        while size - file.tell() > PIECE_BYTES:
            file.readinto(raw)
            quotes = (raw.count(b'"') if b'"' in raw else 0) + file.readline(limits.LINE_BYTES).count(b'"')
            cut = file.tell()
            while quotes % 2 and file.tell() - cut < limits.LINE_BYTES and (line := file.readline(limits.LINE_BYTES)):
                quotes += line.count(b'"')
            if quotes % 2:
                file.seek(cut)  # a lone quote, as in 5" for inches, never closes
            if size - file.tell() > PIECE_BYTES // 4:  # so that the foot of the table stays in one piece
                yield file.tell()
    yield size


@dataclass(frozen=True)
class TextPiece:
    path: Path
    bounds: tuple[int, ...]  # of all the file's pieces
    index: int
    delimiter: str
    layout: Layout
    where: str

    @property
    def start(self) -> int:
        return self.bounds[self.index]

    def read(self, names: Sequence[str]) -> Block:
        raw = read_bytes(self.path, self.bounds[self.index + 1] - self.start, self.start)
        if not raw.isascii():
            raw = decode(raw, self.where).encode()
        notes: list[Skipped] = []
        columns = self._read_regular(raw) or self._read_row_by_row(raw.decode(), notes)
        is_last = self.index == len(self.bounds) - 2
        block = observations(columns, self.layout, is_last, self.where, self._earlier if self.index else None)
        return replace(block, columns={name: block.columns[name] for name in names}, skipped=(*block.skipped, *notes))

    def _earlier(self) -> Iterator[list[pa.Array]]:
        for index in range(self.index):
            columns = replace(self, index=index).read(self.layout.names).columns
            yield [columns[name] for name in self.layout.names]

    def _read_regular(self, raw: bytes) -> list[pa.Array] | None:
        """Arrow's fast reader, for a piece with one row of one width on every line."""
        has_quotes = b'"' in raw
        if self.delimiter == SPACES:
            raw = b"\n".join(b" ".join(line.split()) for line in raw.splitlines())
        elif has_quotes and self.delimiter.encode() + b' "' in raw:
            return None
        width = len(self.layout.names)
        fields = [str(index) for index in range(width + self._ends_with_delimiter(raw, width))]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(raw),
                pyarrow.csv.ReadOptions(column_names=fields, use_threads=False, block_size=len(raw) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(fields, pa.string()), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if not len(table) or (has_quotes and len(table) != raw.rstrip().count(b"\n") + 1):
            return None
        columns = [column.combine_chunks() if column.num_chunks > 1 else column.chunk(0) for column in table.columns]
        return None if any(extra.unique().to_pylist() != [""] for extra in columns[width:]) else columns[:width]

    def _ends_with_delimiter(self, raw: bytes, width: int) -> bool:
        _, first = next(_rows(raw[: raw.find(b"\n") + 1].decode(), self.delimiter), (0, []))
        return len(first) == width + 1

    def _read_row_by_row(self, text: str, notes: list[Skipped]) -> list[pa.Array]:
        width = len(self.layout.names)
        rows = []
        for line, row in _rows(text, self.delimiter):
            if any("\n" in cell for cell in row) and self._swallows_rows(row):
                raise self._refusal(line, "A quote opens here and is not closed.", "Remove it, or close it.")
            if len(row) != width:
                if is_blank(row):
                    continue
                if is_note(row, self.layout, stands_apart=True) or self._is_sentence(row):
                    notes.append(Skipped("note", row))
                    continue
                self._check_width(line, row)
                row = (row + [""] * width)[:width]
            rows.append(row)
        return [pa.array(column, pa.string()) for column in (zip(*rows, strict=True) if rows else [()] * width)]

    def _is_sentence(self, row: Row) -> bool:
        return (
            self.delimiter == SPACES and all(cell_kind(cell) == "text" for cell in row[:2]) and 0 in self.layout.numeric
        )

    def _swallows_rows(self, row: Row) -> bool:
        """A cell may span lines, but not lines that are themselves rows of the table."""
        inner = [line for cell in row for _, line in itertools.islice(_rows(cell, self.delimiter), 1, 4)]
        width = len(self.layout.names)
        return any(len(line) == width and "number" in map(cell_kind, line) for line in inner)

    def _check_width(self, line: int, row: Row) -> None:
        layout, width = self.layout, len(self.layout.names)
        what = f"This row has {len(row)} values where the header has {width}: {quoted(self.delimiter.join(row))}."
        if extent(row) > width:
            raise self._refusal(line, what, f"Put quotes around any value that contains {quoted(self.delimiter)}.")
        # A short row is safe to pad only if a gap in its middle would show, by pushing text into a numeric column.
        shifted = any(cell_kind(cell) == "text" for index, cell in enumerate(row) if index in layout.numeric)
        lost_number = any(index >= len(row) for index in layout.numeric)
        if len(row) < width and (self.delimiter == SPACES or shifted or lost_number):
            raise self._refusal(line, what, "It is not clear which is missing: write NA in its place.")

    def _refusal(self, line: int, what: str, fix: str) -> Refusal:
        steps = range(0, self.start, PIECE_BYTES)
        above = sum(read_bytes(self.path, min(PIECE_BYTES, self.start - at), at).count(b"\n") for at in steps)
        return refusal(what, fix, f"{self.where}, line {above + line}")
