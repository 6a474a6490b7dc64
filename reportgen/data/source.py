"""From the spec's `data` to one table: finds the files and picks the reader for each."""

import glob
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from reportgen.data.bundled import Bundled, bundled_names, find_bundled
from reportgen.data.delimited import read_delimited
from reportgen.data.layout import Hints
from reportgen.data.packed import unpacked
from reportgen.data.table import CellBlock, Piece, RawTable
from reportgen.data.typed_files import LABELLED_READERS, read_frame, read_labelled, read_parquet, read_r
from reportgen.encoding import read_bytes, typed_path
from reportgen.errors import Refusal, quoted, refusal, suggestion
from reportgen.formula.names import Names, fold
from reportgen.spec.user_text import unstyled

_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Source:
    """Where the data are: in files, which may be a bundled set's, or in a DataFrame."""

    name: str  # as the report shows it, without the user's folders
    paths: tuple[Path, ...] = ()
    bundled: Bundled | None = None
    frame: Any = None
    stamps: tuple[tuple[int, ...], ...] = ()  # of the files, when they were found

    def refuse_if_changed(self) -> None:
        """Refuses a file that was saved since it was found, as reading it again would mix two versions."""
        for path, stamp in zip(self.paths, self.stamps, strict=True):
            if _stamp(path) != stamp:
                raise refusal("The file changed while it was being read.", "Run again once it is saved.", str(path))

    def checksum(self, unwanted: Event) -> str:
        """The SHA-256 of the files, one after another. It gives up, with no useful answer, once `unwanted` is set."""
        digest = hashlib.sha256()
        for path in self.paths:
            with path.open("rb") as file:
                while not unwanted.is_set() and (block := file.read(2**20)):
                    digest.update(block)
        return digest.hexdigest() if self.paths else ""


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def _files(name: str, paths: tuple[Path, ...], bundled: Bundled | None = None) -> Source:
    return Source(unstyled(name), paths, bundled, stamps=tuple(map(_stamp, paths)))


def find_source(data: str, folder: Path) -> Source:
    """The bundled set, the file or the glob's files that the spec's `data` names."""
    if bundled := find_bundled(data):
        return _files(bundled.name, (bundled.path,), bundled)
    if not unstyled(data).isprintable() or len(data) > 1000:
        fix = "In double quotes a backslash starts an escape. Write a Windows path in single quotes, or with /."
        raise refusal(f"{quoted(data)} is not a file name.", fix)
    typed = typed_path(data)
    path = folder / typed
    if path.is_file():
        return _files(path.name, (path,))
    matches = sorted(folder / match for match in glob.glob(str(typed), root_dir=folder, recursive=True))  # noqa: PTH207
    # Office keeps a lock file beside a workbook that is open.
    if paths := tuple(match for match in matches if match.is_file() and not match.name.startswith("~$")):
        return _files(path.name, paths)
    nearby = [other.name for other in path.parent.glob("*.*") if other.suffix not in (".yaml", ".yml")]
    fix = suggestion(path.name, [*nearby, *bundled_names()], "nearby files and bundled data sets")
    raise refusal(f"There is no data file {quoted(path, 200)}.", fix)


def read_table(source: Source, hints: Hints, scratch: Path) -> RawTable:
    """The source as one table. Several files are joined end to end, by their columns' names."""
    if source.frame is not None:
        return read_frame(source.frame)
    tables = [_read_file(path, hints, scratch) for path in source.paths]
    first = tables[0]
    if len(tables) == 1:
        return first
    pieces = [
        _FilePiece(piece, Names(table.names), str(path), piece is table.pieces[0])
        for path, table in zip(source.paths, tables, strict=True)
        for piece in table.pieces
    ]
    shared = set.intersection(*({fold(name) for name in table.names} for table in tables))
    textual = set.intersection(*({fold(name) for name in table.textual} for table in tables))
    return replace(
        first,
        pieces=tuple(pieces),
        numeric=tuple(name for name in first.numeric if fold(name) in shared),
        textual=tuple(name for name in first.textual if fold(name) in textual),
        partial=frozenset(name for name in first.names if fold(name) not in shared),
        r_names=first.r_names if all(table.r_names for table in tables) else None,
        title_rows=sum(table.title_rows for table in tables),
        unit_rows=sum(table.unit_rows for table in tables),
        doubts={name: doubt for table in tables for name, doubt in table.doubts.items()},
        na_is_text=all(table.na_is_text for table in tables),
    )


def _read_file(path: Path, hints: Hints, scratch: Path) -> RawTable:
    where = str(path)
    try:
        path = unpacked(unpacked(path, scratch, where), scratch, where)  # a zip may hold a file that is packed itself
        signature, suffix = read_bytes(path, 4), path.suffix.casefold()
        if signature in _ZIP_OR_OLD_EXCEL:
            from reportgen.data.workbook import read_workbook

            return read_workbook(path, hints, where)
        if signature == b"PAR1":
            return read_parquet(path)
        if suffix in LABELLED_READERS:
            return read_labelled(path, hints)
        if suffix in (".rds", ".rda", ".rdata"):
            return read_r(path, hints, where)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        fix = "If it opens in the program that made it, save it again from there, or as CSV."
        raise refusal(f"The file cannot be read: {error}", fix, where) from None
    return read_delimited(path, hints, scratch, where)


@dataclass(frozen=True)
class _FilePiece:
    """A piece of one file among several, whose columns may come in another order or case."""

    piece: Piece
    names: Names
    where: str
    is_first: bool

    def read(self, names: Sequence[str]) -> CellBlock:
        if absent := [name for name in names if name not in self.names]:
            raise refusal(f"This file has no column {quoted(absent[0])}.", "Every file needs it.", self.where)
        own = {name: name if name in self.names.columns else self.names.resolve(name) for name in names}
        block = self.piece.read(list(own.values()))
        marks = {**block.marks, "start": np.zeros(1, dtype=int)} if self.is_first else block.marks
        return replace(block, columns={name: block.columns[own[name]] for name in names}, marks=marks)
