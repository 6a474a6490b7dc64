"""The Python call, and the pipeline that the command shares with it."""

import html
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import limits
from reportgen.analysis.run import Analysis, analyse
from reportgen.data.source import Source, find_source
from reportgen.document import Panel
from reportgen.encoding import decode, read_bytes, typed_path
from reportgen.errors import WriteError, at, quoted, refusal
from reportgen.figures.fonts import undrawable
from reportgen.figures.gallery import draw_all
from reportgen.formats import results
from reportgen.formats.files import refuse_inputs, write_all
from reportgen.formats.html import to_html
from reportgen.formats.page import Page
from reportgen.formats.pdf import prepare, to_pdf
from reportgen.helper import warm_up
from reportgen.sections.outline import write
from reportgen.spec.loading import Origin, make_spec
from reportgen.spec.schema import FORMATS, Spec
from reportgen.workers import LocalRunner, Runner

if TYPE_CHECKING:
    import pandas


def _to_docx(report: "Report") -> bytes:
    from reportgen.formats.word import to_docx

    return to_docx(report.page())


def _to_pdf(report: "Report") -> bytes:
    return to_pdf(report.page(prepare))


# In the order of rendering: the PDF's layout overlaps with drawing the pictures, which the HTML then reuses.
_RENDERERS: dict[str, Callable[["Report"], bytes]] = {
    "pdf": _to_pdf,
    "html": lambda report: report.html,
    "docx": _to_docx,
    "json": lambda report: results.to_json(report.analysis),
}


class Report:
    """A finished analysis. Each format is rendered when it is asked for."""

    def __init__(self, analysis: Analysis, stylesheet: str, inputs: Sequence[Path]) -> None:
        self.analysis: Analysis = analysis
        self.stylesheet = stylesheet
        self.inputs = inputs
        self._page: Page | None = None

    def page(self, meanwhile: Callable[[list[Panel]], object] = lambda panels: None) -> Page:
        """`meanwhile` is work that can be done while statsmodels is still loading."""
        self._page = self._page or Page(
            write(self.analysis, meanwhile), self.analysis.spec.output.paper, self.stylesheet
        )
        return self._page

    @cached_property
    def html(self) -> bytes:
        return to_html(self.page(lambda panels: draw_all(panels, "svg")))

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
        kinds = {target: target.suffix.casefold().lstrip(".") for target in targets}
        if unknown := [target for target, kind in kinds.items() if kind not in _RENDERERS]:
            raise refusal(f"{quoted(unknown[0].name)} has no known suffix.", f"Use one of {', '.join(FORMATS)}.")
        contents, failures = {}, {}
        for target in sorted(targets, key=lambda target: list(_RENDERERS).index(kinds[target])):
            try:
                contents[target] = _RENDERERS[kinds[target]](self)
            except WriteError as error:
                failures[target] = str(error)
        return failures | write_all(contents, force)

    @property
    def undrawable(self) -> str:
        """Characters in the report for which this machine has no font."""
        return undrawable(self.page().alphabet)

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
    warm_up()
    inputs = [origin.file] if origin.file else []
    stylesheet = ""
    with origin.locating(), tempfile.TemporaryDirectory(prefix="reportgen-", ignore_cleanup_errors=True) as scratch:
        with at("data"):
            source = source or find_source(spec.data, origin.folder)
        if spec.output.stylesheet:
            inputs.append(path := origin.folder / typed_path(spec.output.stylesheet))
            raw = read_bytes(path, limits.SPEC_BYTES + 1)
            limits.enforce(len(raw), limits.SPEC_BYTES, "bytes in this stylesheet", where=str(path))
            stylesheet = decode(raw, str(path))
        analysis = analyse(spec, source, runner or LocalRunner(Path(scratch)), Path(scratch))
    return Report(analysis, stylesheet, (*inputs, *source.paths))
