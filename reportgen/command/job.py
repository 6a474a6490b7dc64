"""One run of the command: from its arguments to files and a short result."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.command.terminal import Terminal
from reportgen.encoding import typed_path
from reportgen.errors import quoted, refusal, suggestion
from reportgen.formats.names import file_name, stem_of
from reportgen.progress import announce
from reportgen.spec.loading import Origin, make_spec
from reportgen.spec.schema import FORMATS, Spec

if TYPE_CHECKING:
    from reportgen.api import Report

DISAGREES = 3


@dataclass(frozen=True)
class Job:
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

    def build(self, spec: Spec, origin: Origin) -> "Report":
        announce("Starting")
        from reportgen.api import build

        with ExitStack() as stack:
            if not self.scheduler:
                return build(spec, origin)
            from reportgen.command.cluster import cluster_runner

            return build(spec, origin, runner=stack.enter_context(cluster_runner(self.scheduler)))

    def save(self, report: "Report", targets: Sequence[Path], terminal: Terminal) -> list[Path]:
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

    def run(self, terminal: Terminal, open_it: bool) -> int:
        spec, origin, targets = self.load()
        report = self.build(spec, origin)
        written = self.save(report, targets, terminal)
        summarise(report, terminal)
        if open_it and written:
            import webbrowser

            webbrowser.open(next((path for path in written if path.suffix == ".html"), written[0]).resolve().as_uri())
        return 1 if len(written) < len(targets) else 0 if report.analysis.agrees else DISAGREES


def summarise(report: "Report", terminal: Terminal) -> None:
    from reportgen.wording.brief import brief

    terminal.result(brief(report.analysis))
    if not report.analysis.agrees:
        terminal.error("The cross-check failed: least squares and statsmodels disagree. Do not rely on this report.")
