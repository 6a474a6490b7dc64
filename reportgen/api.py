"""The Python call, and the pipeline that the command shares with it."""

import glob
import html
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from reportgen import limits
from reportgen.analysis.fitting.fitted_rows import map_fitted_rows
from reportgen.analysis.preparing.planning import make_plan
from reportgen.analysis.run import analyse
from reportgen.data.source import Source, find_source
from reportgen.encoding import decode, read_bytes, typed_path
from reportgen.errors import WriteError, at, quoted, refusal
from reportgen.figures.fonts import undrawable
from reportgen.figures.gallery import Gallery
from reportgen.formats import results
from reportgen.formats.files import Writer, kind_of, refuse_inputs, write_all
from reportgen.formats.html import to_html
from reportgen.formats.names import file_name, stem_of
from reportgen.formats.page import Page
from reportgen.formats.pdf import to_pdf
from reportgen.formats.rows import line_maker, write_rows
from reportgen.result.whole import Result
from reportgen.scripts.rows_file import used_columns
from reportgen.sections.outline import write
from reportgen.spec.loading import Origin, make_spec
from reportgen.spec.schema import FORMATS, Spec
from reportgen.turns import taking_turns
from reportgen.workers import LocalRunner, Runner

if TYPE_CHECKING:
    import pandas
    import polars


def _to_docx(report: "Report") -> bytes:
    from reportgen.formats.word import to_docx

    return to_docx(report.page())


def _to_pdf(report: "Report") -> bytes:
    return to_pdf(report.page())


def _writer_of(content: bytes) -> Writer:
    return lambda file: file.write(content)


# In the order of rendering: the PDF's layout overlaps with drawing the pictures, which the HTML then reuses.
_RENDERERS: dict[str, Callable[["Report"], Writer]] = {
    "pdf": lambda report: _writer_of(_to_pdf(report)),
    "html": lambda report: _writer_of(report.html),
    "docx": lambda report: _writer_of(_to_docx(report)),
    "json": lambda report: _writer_of(results.to_json(report.result)),
    "csv": lambda report: report._write_rows,
}


@dataclass(frozen=True)
class Inputs:
    """What a report was made from. Paths are absolute, since the caller may change folder before saving."""

    source: Source
    others: tuple[Path, ...]  # the spec and the stylesheet
    data_glob: Path | None
    stem: str  # of the files that the command writes


class Report:
    """A finished analysis. Each format is rendered when it is asked for."""

    def __init__(self, result: Result, stylesheet: str, inputs: Inputs, gallery: Gallery | None = None) -> None:
        self.result: Result = result
        self.stylesheet = stylesheet
        self.inputs = inputs
        self._gallery = gallery or Gallery()
        self._page: Page | None = None
        self._html: bytes | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # What has been rendered stays behind, and is made again on demand.
        return Report, (self.result, self.stylesheet, self.inputs)

    @taking_turns()
    def page(self) -> Page:
        """The written report, from which the HTML, the PDF and the Word file are made."""
        if not self._page:
            rows_file = file_name(self.inputs.stem, "csv")
            document = write(self.result, rows_file)
            self._page = Page(document, self.result.spec.output.paper, self.stylesheet, self._gallery)
        return self._page

    @property
    @taking_turns()
    def html(self) -> bytes:
        """The report as one self-contained HTML file."""
        if not self._html:
            self._html = to_html(self.page())
        return self._html

    def to_dict(self) -> dict[str, Any]:
        """The JSON result."""
        return results.to_dict(self.result)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> Path:
        """Write one file; its suffix picks the format.

        A file that reportgen did not write, or that was edited since, is replaced only with `force`.
        """
        target = Path(path)
        if failures := self.save_all([target], force):
            raise WriteError(f"{target} was not written. {failures[target]}")
        return target

    @taking_turns()
    def save_all(self, targets: Sequence[Path], force: bool = False) -> Mapping[Path, str]:
        """Writes several files, and returns the reason for each that could not be written; the others are."""
        refuse_inputs(targets, (*self.inputs.others, *self.inputs.source.paths), self.inputs.data_glob)
        if unknown := [target for target in targets if kind_of(target) not in _RENDERERS]:
            raise refusal(f"{quoted(unknown[0].name)} has no known suffix.", f"Use one of {', '.join(FORMATS)}.")
        writers, failures = {}, {}
        for target in sorted(targets, key=lambda target: list(_RENDERERS).index(kind_of(target))):
            try:
                writers[target] = _RENDERERS[kind_of(target)](self)
            except WriteError as error:
                failures[target] = str(error)
        return failures | write_all(writers, force)

    def _write_rows(self, file: BinaryIO) -> None:
        """Reads the data again, so that a report holds neither its rows nor a temporary folder."""
        with _reading(self.inputs.source) as scratch, LocalRunner(scratch) as runner:
            plan = make_plan(self.result.spec, self.inputs.source, runner, scratch)
            to_lines = line_maker(used_columns(self.result), plan.dataset)
            write_rows(self.result, map_fitted_rows(plan, self.result.data.used, to_lines), file)

    @property
    @taking_turns()
    def undrawable(self) -> str:
        """Characters in the report for which this machine has no font."""
        return undrawable(self.page().alphabet)

    def __repr__(self) -> str:
        return f"<Report: {'; '.join(model.formula.text for model in self.result.models)}>"

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's stay apart.
        page = html.escape(self.html.decode())
        return f'<iframe title="Regression report" srcdoc="{page}" style="width:100%;height:80vh;border:0"></iframe>'


def report(
    source: "str | os.PathLike[str] | pandas.DataFrame | polars.DataFrame | polars.LazyFrame",
    *formulas: str,
    **keys: Any,
) -> Report:
    """Analyse a spec file, or data with formulas.

    `source` is the path of a spec or a data file, a bundled data set's name, or a pandas or polars frame.
    Any key of a spec may be given as a keyword. Raises `Refusal` for input that cannot be used.
    """
    if isinstance(source, str | os.PathLike):
        return build(*make_spec(os.fspath(source), formulas, keys))
    frame = _own_copy(source)
    return build(*make_spec("DataFrame", formulas, keys), Source("DataFrame", frame=frame))


def _own_copy(frame: Any) -> Any:
    """The rows are read again for a CSV file, so the caller's later changes must not reach them."""
    if hasattr(frame, "iloc") and getattr(frame, "ndim", 0) == 2:
        return frame.copy()
    if not (hasattr(frame, "collect_schema") and hasattr(frame, "lazy")):
        fix = "Pass a path, or a pandas or polars DataFrame."
        raise refusal(f"A {type(frame).__name__} is not data that reportgen reads.", fix)
    try:
        return frame.lazy().collect()
    except Exception as error:  # polars has errors of its own, and is not imported here
        raise refusal(f"The frame cannot be collected: {quoted(error, 200)}.", "Check its query.") from None


@taking_turns()
def build(
    spec: Spec,
    origin: Origin,
    source: Source | None = None,
    runner: Runner | None = None,
    gallery: Gallery | None = None,
) -> Report:
    """Runs a spec's analysis, on `source` if one is given and otherwise on the spec's `data`.

    Without a `runner` the passes run on this machine, and without a `gallery` the report draws all its own pictures.
    """
    others = [origin.file] if origin.file else []
    stylesheet = ""
    with origin.locating():
        with at("data"):
            source = source or find_source(spec.data, origin.folder)
        if spec.output.stylesheet:
            others.append(path := origin.folder / typed_path(spec.output.stylesheet))
            raw = read_bytes(path, limits.SPEC_BYTES + 1)
            limits.enforce(len(raw), limits.SPEC_BYTES, "bytes in this stylesheet", where=str(path))
            stylesheet = decode(raw, str(path))
        with _reading(source) as scratch, LocalRunner(scratch) as local:
            result = analyse(spec, source, runner or local, scratch)
    inputs = Inputs(
        replace(source, paths=tuple(map(Path.absolute, source.paths))),
        tuple(map(Path.absolute, others)),
        _glob_of(spec.data, origin.folder),
        stem_of(str(origin.file or spec.data)),
    )
    return Report(result, stylesheet, inputs, gallery)


@contextmanager
def _reading(source: Source) -> Iterator[Path]:
    """Gives a scratch folder, and refuses data that have changed, also where that makes the work fail."""
    source.refuse_if_changed()
    try:
        with tempfile.TemporaryDirectory(prefix="reportgen-", ignore_cleanup_errors=True) as scratch:
            yield Path(scratch)
    except Exception:
        source.refuse_if_changed()
        raise
    source.refuse_if_changed()


def _glob_of(data: str, folder: Path) -> Path | None:
    if glob.escape(data) == data:
        return None
    return Path(glob.escape(str(folder.resolve())), typed_path(data)).resolve()
