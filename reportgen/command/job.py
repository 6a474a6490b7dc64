"""One run of the command: from its arguments to files and a short result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.command.helper import Chore, while_waiting
from reportgen.command.status import Status
from reportgen.command.terminal import Terminal
from reportgen.command.tuning import import_weasyprint_quietly
from reportgen.encoding import typed_path
from reportgen.errors import quoted, refusal, suggestion
from reportgen.formats.names import file_name, stem_of
from reportgen.progress import announce
from reportgen.spec.loading import Origin, make_spec
from reportgen.spec.schema import FORMATS, Spec

if TYPE_CHECKING:
    from reportgen.api import Report
    from reportgen.figures.gallery import Gallery


@dataclass(frozen=True)
class Job:
    """What the command's arguments ask for. `folder` and `formats`, if given, override the spec's."""

    source: str
    formulas: Sequence[str]
    folder: Path | None
    formats: str | None
    force: bool
    scheduler: str | None

    def load(self) -> tuple[Spec, Origin, list[Path]]:
        """The spec, and the files to write."""
        spec, origin = make_spec(self.source, self.formulas, {})
        formats = (
            spec.output.formats if self.formats is None else re.split(r"[,\s]+", self.formats.casefold().strip(", "))
        )
        for kind in formats:
            if kind not in FORMATS:
                raise refusal(f"There is no format {quoted(kind)}.", suggestion(kind, FORMATS, "formats"), "-f")
        folder = self.folder or origin.folder / typed_path(spec.output.folder)
        return spec, origin, [folder / file_name(stem_of(self.source), kind) for kind in dict.fromkeys(formats)]

    def build(self, spec: Spec, origin: Origin, gallery: "Gallery | None" = None) -> "Report":
        """Runs the analysis, here or on the cluster. `gallery` has the pictures of earlier versions."""
        announce("Starting")
        from reportgen.api import build

        if not self.scheduler:
            return build(spec, origin, gallery=gallery)
        from reportgen.command.cluster import cluster_runner

        with cluster_runner(self.scheduler) as runner:
            return build(spec, origin, runner=runner, gallery=gallery)

    def save(self, report: "Report", targets: Sequence[Path], terminal: Terminal) -> list[Path]:
        """Writes the files, says how each went, and returns those that were written."""
        if any(target.suffix == ".pdf" for target in targets):
            report.page().order_pictures()  # the helper draws while WeasyPrint loads
            import_weasyprint_quietly()
        failures = report.save_all(targets, self.force)
        for target in targets:
            if target in failures:
                terminal.error(f"{target} was not written. {failures[target]}")
            else:
                terminal.result(f"Wrote {target}")
        if any(target.suffix in (".pdf", ".docx") for target in targets) and (missing := report.undrawable):
            terminal.error(
                f"No installed font has {quoted(missing, 12)}, so they print as boxes. Install one, such as Noto."
            )
        return [target for target in targets if target not in failures]

    def run(self, terminal: Terminal, open_it: bool) -> Status:
        """Makes the report once."""
        spec, origin, targets = self.load()
        while_waiting(_preparations(targets))
        report = self.build(spec, origin)
        written = self.save(report, targets, terminal)
        summarise(report, terminal)
        if open_it and written:
            import webbrowser

            webbrowser.open(next((path for path in written if path.suffix == ".html"), written[0]).resolve().as_uri())
        if len(written) < len(targets):
            return Status.NOT_WRITTEN
        return Status.DONE if report.result.agrees else Status.DISAGREES


def _preparations(targets: Sequence[Path]) -> list[Chore]:
    """What this process must load before it can write these files."""
    announce("Starting")
    from reportgen.figures.gallery import load_matplotlib
    from reportgen.formats.html import load_template

    suffixes = {target.suffix for target in targets}
    if ".pdf" in suffixes:
        return [import_weasyprint_quietly, load_template]  # the helper draws every picture during the layout
    if ".html" in suffixes:
        return [load_matplotlib, load_template]
    return [load_matplotlib] if ".docx" in suffixes else []


def offer_names(report: "Report", terminal: Terminal) -> None:
    """Names the rows that findings are about, where the files give only their numbers."""
    from reportgen.wording.rows import offer

    if names := report.result.offered_names:
        terminal.result(offer(names))


def summarise(report: "Report", terminal: Terminal) -> None:
    """Prints the main results, and an error if the cross-check failed."""
    from reportgen.wording.brief import brief

    terminal.result(brief(report.result))
    offer_names(report, terminal)
    if not report.result.agrees:
        terminal.error("The cross-check failed: least squares and statsmodels disagree. Do not rely on this report.")
