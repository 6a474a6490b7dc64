"""The Python call, and the pipeline that the command shares with it."""

import html
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import limits
from reportgen.analysis.run import Analysis, analyse
from reportgen.data.source import Source, find_source
from reportgen.encoding import decode, read_bytes
from reportgen.errors import WriteError, at, quoted, refusal
from reportgen.figures.fonts import undrawable
from reportgen.formats import results
from reportgen.formats.files import refuse_inputs, write_all
from reportgen.formats.html import to_html
from reportgen.formats.page import Page
from reportgen.formats.pdf import to_pdf
from reportgen.sections.outline import write
from reportgen.spec.loading import Origin, make_spec
from reportgen.spec.schema import FORMATS, Spec
from reportgen.workers import STATSMODELS, LocalRunner, Runner, preload

if TYPE_CHECKING:
    import pandas


def _to_docx(report: "Report") -> bytes:
    from reportgen.formats.word import to_docx

    return to_docx(report.page)


_RENDERERS: dict[str, Callable[["Report"], bytes]] = {
    "html": lambda report: report.html,
    "pdf": lambda report: to_pdf(report.page),
    "docx": _to_docx,
    "json": lambda report: results.to_json(report.analysis),
}


@dataclass(frozen=True, repr=False)
class Report:
    """A finished analysis. Each format is rendered when it is asked for."""

    analysis: Analysis
    stylesheet: str
    inputs: tuple[Path, ...]

    @cached_property
    def page(self) -> Page:
        return Page(write(self.analysis), self.analysis.spec.output.paper, self.stylesheet)

    @cached_property
    def html(self) -> bytes:
        return to_html(self.page)

    def to_dict(self) -> dict[str, Any]:
        """The JSON result."""
        return results.to_dict(self.analysis)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> Path:
        """Write one file; its suffix picks the format. `force` replaces a Word file that has been edited."""
        target = Path(path)
        if failures := self.save_all([target], force):
            raise WriteError(f"{target} was not written. {failures[target]}")
        return target

    def save_all(self, targets: Sequence[Path], force: bool = False) -> Mapping[Path, str]:
        """Returns the reason for each file that could not be written; the others are."""
        refuse_inputs(targets, self.inputs)
        contents, failures = {}, {}
        for target in targets:
            if (kind := target.suffix.casefold().lstrip(".")) not in _RENDERERS:
                raise refusal(f"{quoted(target.name)} has no known suffix.", f"Use one of {', '.join(FORMATS)}.")
            try:
                contents[target] = _RENDERERS[kind](self)
            except WriteError as error:
                failures[target] = str(error)
        return failures | write_all(contents, force)

    @property
    def undrawable(self) -> str:
        """Characters in the report for which this machine has no font."""
        return undrawable(self.page.alphabet)

    def __repr__(self) -> str:
        return f"<Report: {'; '.join(result.model.formula.text for result in self.analysis.results)}>"

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's stay apart.
        page = html.escape(self.html.decode())
        return f'<iframe title="Regression report" srcdoc="{page}" style="width:100%;height:80vh;border:0"></iframe>'


def report(source: "str | os.PathLike[str] | pandas.DataFrame", *formulas: str, **keys: Any) -> Report:
    """Analyse a spec file, or data with formulas.

    `source` is the path of a spec or a data file, a bundled data set's name, or a DataFrame.
    Any key of a spec may be given as a keyword. Raises `Refusal` for input that cannot be used.
    """
    if isinstance(source, str | os.PathLike):
        return build(*make_spec(os.fspath(source), formulas, keys))
    if not hasattr(source, "iloc") or getattr(source, "ndim", 0) != 2:
        raise refusal(
            f"A {type(source).__name__} is not data that reportgen reads.", "Pass a path or a pandas DataFrame."
        )
    return build(*make_spec("DataFrame", formulas, keys), Source("DataFrame", frame=source))


def build(spec: Spec, origin: Origin, source: Source | None = None, runner: Runner | None = None) -> Report:
    preload(STATSMODELS)
    inputs = [origin.file] if origin.file else []
    stylesheet = ""
    with origin.locating(), tempfile.TemporaryDirectory(prefix="reportgen-", ignore_cleanup_errors=True) as scratch:
        with at("data"):
            source = source or find_source(spec.data, origin.folder)
        if spec.output.stylesheet:
            inputs.append(path := origin.folder / spec.output.stylesheet)
            raw = read_bytes(path, limits.SPEC_BYTES + 1)
            limits.enforce(len(raw), limits.SPEC_BYTES, "bytes in this stylesheet", where=str(path))
            stylesheet = decode(raw, str(path))
        analysis = analyse(spec, source, runner or LocalRunner(Path(scratch)), Path(scratch))
    return Report(analysis, stylesheet, (*inputs, *source.paths))
