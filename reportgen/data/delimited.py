"""Delimited text, in byte ranges that are read one at a time."""

import importlib.util
import io
import itertools
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen import limits
from reportgen.data.furniture import mark_of, marked
from reportgen.data.layout import HEAD_ROWS, Hints, Layout, Row, cell_kind, extent, find_layout, is_blank, is_comment
from reportgen.data.table import CellBlock, Mark, RawTable, is_empty, starts_with_digit
from reportgen.encoding import decode, encoding_of, read_bytes
from reportgen.errors import Problem, quoted, refusal

PIECE_BYTES = 8_000_000
_SPACES = " "  # as a delimiter: any run of spaces and tabs
_DELIMITERS = (",", ";", "\t", "|", _SPACES)
_OTHER_FORMATS = {
    r"\s*(\[\s*[\[{]|\{\s*\")": "JSON",
    r"(?is)(\s*%[^\n]*\n)*\s*@relation\b": "ARFF, Weka’s format",
    r"(?i)\s*<(!doctype|html|table|\?xml)": "HTML or XML",
    r"%PDF|\{\\rtf": "a document",
    r"(?s).*[\x00-\x08]": "not text, nor any other format that reportgen reads",
}


def read_delimited(path: Path, hints: Hints, scratch: Path, where: str) -> RawTable:
    """The table in a text file, whose delimiter and header are found from its first lines."""
    plain = _cuttable(path, hints.encoding, scratch, where)
    raw_lines = _first_lines(plain, where)
    head = b"".join(raw_lines)
    text = decode(head, where)
    declared = re.match(r'"?sep=(.)', text)  # Excel's own line
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda candidate: _fitness(text, candidate))
    numbered = list(itertools.islice(_rows(text, delimiter), HEAD_ROWS))
    rows = [row for _, row in numbered]
    is_from_r = _is_from_r(text, delimiter)
    if is_from_r and _has_r_row_names(text, rows, delimiter):
        rows[0] = ["", *rows[0]]
    layout = find_layout(rows, hints, where)
    skip = numbered[layout.start][0] - 1
    spans = itertools.pairwise(_boundaries(plain, sum(map(len, raw_lines[:skip]))))
    pieces = tuple(TextPiece(plain.resolve(), span, delimiter, layout, is_from_r, where) for span in spans)
    is_plain = (
        (plain.parent, skip, delimiter, layout.names) == (Path(where).parent, 1, ",", tuple(numbered[0][1]))
        and all(len(row) == len(layout.names) for row in rows)
        and not re.search('[^,\n"]"[^,\r\n"]|[0-9]",', re.sub('(?m)(^|,)"[^"]*"', ",", text))  # as in 10" for inches
        and (b", " not in raw_lines[0] and raw_lines[0].isascii() and text.encode() == head)
    )
    first = layout.names[0]
    r_names = first if is_from_r and first in layout.unnamed and 0 not in layout.numeric else None
    return replace(layout.table(pieces), delimiter=delimiter, na_is_text=is_from_r, is_plain=is_plain, r_names=r_names)


def _first_lines(path: Path, where: str) -> list[bytes]:
    """Enough lines to find the layout. A file that is plainly no table is refused."""
    with path.open("rb") as file:
        read = (file.readline(limits.LINE_BYTES + 1) for _ in range(2 * HEAD_ROWS))
        lines = list(itertools.takewhile(lambda line: line and file.tell() < 20 * limits.LINE_BYTES, read))
    opening = b"".join(lines).removeprefix(b"\xef\xbb\xbf")[: limits.LINE_BYTES].decode("latin-1")
    for pattern, name in _OTHER_FORMATS.items():
        if re.match(pattern, opening):
            raise refusal(f"This file is {name}.", "Save the table as CSV, from a program that opens it.", where)
    limits.enforce(max(map(len, lines), default=0), limits.LINE_BYTES, "bytes in one line", where=where)
    return lines


def _is_from_r(text: str, delimiter: str) -> bool:
    """R quotes the header and all text, and leaves numbers and NA bare."""
    joint, (header, _, body) = re.escape(delimiter), text.partition("\n")
    bare = re.sub('"[^"]*"', "", body)
    has_form = re.fullmatch(f'("[^"]*"{joint})*"[^"]*"\r?', header) and re.search(r"\d", bare) and bare != body
    return bool(has_form) and not re.search("[A-Za-z]", re.sub(r"NaN|NA|TRUE|FALSE|Inf|\d[eE]", "", bare))


def _has_r_row_names(text: str, rows: list[list[str]], delimiter: str) -> bool:
    """write.table gives row names no heading. Their quotes say what they are; a value too many alone does not."""
    start = r'"\d+"' if delimiter == "," else '"'
    is_quoted = len(re.findall(f"\n{start}", text)) >= len(list(filter(None, rows))) - 1
    return is_quoted and {len(row) for row in rows[1:] if row} == {len(rows[0]) + 1}


def _cuttable(path: Path, encoding: str | None, scratch: Path, where: str) -> Path:
    """A file that can be cut at its newline bytes: the file itself, or a copy in UTF-8 with the usual line ends."""
    head = read_bytes(path, 10_000)
    if not encoding and (found := encoding_of(head)).casefold().startswith("utf-16"):
        encoding = found
    if not encoding and not re.search(b"\r[^\n]", head):
        return path
    try:
        # Latin-1 passes bytes through unchanged, for decoding later.
        with (
            path.open(encoding=encoding or "latin-1") as source,
            tempfile.NamedTemporaryFile("wb", dir=scratch, delete=False) as copy,
        ):
            while text := source.read(PIECE_BYTES):
                copy.write(text.encode("utf-8" if encoding else "latin-1"))
        return Path(copy.name)
    except (UnicodeError, LookupError) as error:
        raise refusal(f"The file cannot be read: {error}.", "Save it again as CSV in UTF-8.", where) from None


@cache
def _own_csv() -> Any:
    """A private copy of the csv module's parser, so that lifting its limit on a cell's size leaves the caller's."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    lines: Iterator[str] = io.StringIO(text.replace("\r\n", "\n").replace("\r", " "))
    if delimiter == _SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = _own_csv().reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _fitness(text: str, delimiter: str) -> float:
    """The right delimiter gives rows of one width, and cells that are numbers."""
    rows = (row for _, row in _rows(text[:300_000], delimiter) if not (is_blank(row) or is_comment(row)))
    head = list(itertools.islice(rows, HEAD_ROWS // 2))
    width, count = Counter(map(len, head)).most_common(1)[0] if head else (0, 0)
    if width < 2:
        return 0.5 if delimiter == "," else 0
    kinds = Counter(cell_kind(cell) for row in [row for row in head if len(row) == width][-12:] for cell in row[:50])
    fitness = count / len(head) + kinds["number"] / max(1, kinds["number"] + kinds["text"])
    return fitness - 0.3 if delimiter == _SPACES else fitness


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
            if size - file.tell() > PIECE_BYTES // 4:
                yield file.tell()
    yield size


@dataclass(frozen=True)
class TextPiece:
    """A range of a text file's bytes that holds whole rows."""

    path: Path
    span: tuple[int, int]
    delimiter: str
    layout: Layout
    bare_na_is_missing: bool
    where: str

    def read(self, names: Sequence[str]) -> CellBlock:
        raw = self._bytes()
        misfits: dict[int, Mark] = {}
        columns = self._read_regular(raw) or self._read_row_by_row(raw.decode(), misfits)
        return replace(marked(columns, self.layout, misfits).select(names), explain_misfit=self._explain)

    def _bytes(self) -> bytes:
        raw = read_bytes(self.path, self.span[1] - self.span[0], self.span[0])
        return raw if raw.isascii() else decode(raw, self.where).encode()

    def _read_regular(self, raw: bytes) -> list[pa.Array] | None:
        """Arrow's fast reader, for a piece with one row of one width on every line."""
        has_quotes = b'"' in raw
        if self.delimiter == _SPACES:
            raw = b"\n".join(b" ".join(line.split()) for line in raw.splitlines())
        elif has_quotes and self.delimiter.encode() + b' "' in raw:
            return None
        _, first = next(_rows(raw[: raw.find(b"\n") + 1].decode(), self.delimiter), (0, []))
        width = len(self.layout.names)
        fields = [str(index) for index in range(max(width, len(first)))]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(raw),
                pyarrow.csv.ReadOptions(column_names=fields, use_threads=False, block_size=len(raw) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(fields, pa.string()),
                    strings_can_be_null=self.bare_na_is_missing,
                    null_values=["NA"],
                    quoted_strings_can_be_null=False,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if not len(table) or (has_quotes and len(table) != raw.removesuffix(b"\n").count(b"\n") + 1):
            return None
        columns = [column.combine_chunks() if column.num_chunks > 1 else column.chunk(0) for column in table.columns]
        columns = [column.fill_null("<NA>") if column.null_count else column for column in columns]
        spills = self._spill is not None and np.any(starts_with_digit(columns[self._spill]))
        return None if spills or not all(is_empty(extra).all() for extra in columns[width:]) else columns[:width]

    @property
    def _spill(self) -> int | None:
        """The first of the unnamed columns at the right, into which a number split at its comma pushes values."""
        named = len(self.layout.header)
        return named if self.delimiter == "," and named < len(self.layout.names) and self.layout.header[0] else None

    def _read_row_by_row(self, text: str, marks: dict[int, Mark]) -> list[pa.Array]:
        width, rows = len(self.layout.names), list[Row]()
        if self.bare_na_is_missing:
            text = re.sub(r'"[^"]*"|\bNA\b', lambda cell: "<NA>" if cell[0] == "NA" else cell[0], text)
        for line, row in _rows(text, self.delimiter):
            if "\n" in "".join(row) and self._swallows_rows(row):
                raise refusal("A quote opens here and is not closed.", "Remove it, or close it.", self._place(line))
            if not is_blank(row):
                mark = mark_of(row, self.layout, fits=False) if len(row) != width else None
                if mark or self._fault(row):
                    marks[len(rows)] = mark or "misfit"
            rows.append((row + [""] * width)[:width])
        return [pa.array(column, pa.string()) for column in (zip(*rows, strict=True) if rows else [()] * width)]

    def _swallows_rows(self, row: Row) -> bool:
        """A cell may span lines, but not lines that are themselves rows of the table."""
        cells = (cell for cell in row if "\n" in cell)
        inner = [line for cell in cells for _, line in itertools.islice(_rows(cell, self.delimiter), 4)]
        return any(len(line) == len(self.layout.names) and "number" in map(cell_kind, line) for line in inner)

    def _fault(self, row: Row) -> tuple[str, str] | None:
        """What is wrong with a row's values, and the fix."""
        numeric, width = self.layout.numeric, len(self.layout.names)
        spills = self._spill is not None and self._spill < len(row) and row[self._spill][:1].isdigit()
        if len(row) == width and not spills:
            return None
        what = "This row has {} values where the header has {}: {}."
        if spills or extent(row) > width:
            what = what.format(extent(row), len(self.layout.header), quoted(self.delimiter.join(row)))
            fix = f"Put quotes around any value that contains {quoted(self.delimiter)}"
            return what, f"{fix} or, if a column has no name, name them all with `header` in the spec."
        # A short row is safe to pad only if a gap in its middle would show, by pushing text into a numeric column.
        shifted = any(cell_kind(cell) == "text" for index, cell in enumerate(row) if index in numeric)
        if len(row) < width and (self.delimiter == _SPACES or shifted or max(numeric, default=0) >= len(row)):
            what = what.format(len(row), width, quoted(self.delimiter.join(row)))
            return what, "It is not clear which is missing: write NA in its place."
        return None

    def _explain(self, position: int) -> Problem:
        rows = (pair for pair in _rows(self._bytes().decode(), self.delimiter) if not is_blank(pair[1]))
        line, row = next(itertools.islice(rows, position, None))
        what, fix = self._fault(row) or ("This row does not fit the header.", "Correct it.")
        return Problem(what, fix, self._place(line))

    def _place(self, line: int) -> str:
        steps = range(0, self.span[0], PIECE_BYTES)
        above = sum(read_bytes(self.path, min(PIECE_BYTES, self.span[0] - at), at).count(b"\n") for at in steps)
        return f"{self.where}, line {above + line}"
