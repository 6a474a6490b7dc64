"""`--watch`: rebuilds in the warm process whenever an input is saved."""

import math
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

from reportgen.command.changes import WatchedFiles
from reportgen.command.job import Job, summarise
from reportgen.command.preview import Preview
from reportgen.command.status import Status
from reportgen.command.terminal import Terminal
from reportgen.errors import Refusal
from reportgen.figures.gallery import Gallery

# Slower formats wait for a pause in the editing, so that they do not hold up the next HTML.
_PAUSE_SECONDS = 2.0


def watch(job: Job, terminal: Terminal, open_it: bool) -> Status:
    """Rebuilds the report and serves it, until Ctrl-C."""
    with closing(Preview()) as preview, suppress(KeyboardInterrupt):
        terminal.message(f"Watching for changes; Ctrl-C stops. The live report is at {preview.url}")
        if open_it:
            webbrowser.open(preview.url)
        inputs, gallery = WatchedFiles(Path(job.source)), Gallery()
        while True:
            inputs.settle()
            try:
                _rebuild(job, inputs, gallery, preview, terminal)
            except (Refusal, OSError) as error:
                if not inputs.are_being_saved():  # or else that may be the cause, and a rebuild follows at once
                    terminal.error(error)
                    preview.show(error=str(error))
            inputs.change_within(math.inf)
    return Status.DONE


def _rebuild(job: Job, inputs: WatchedFiles, gallery: Gallery, preview: Preview, terminal: Terminal) -> None:
    spec, origin, targets = job.load()
    inputs.follow(spec.data, origin.folder, spec.output.stylesheet)
    report = job.build(spec, origin, gallery)
    preview.show(report.html)
    slow = [target for target in targets if target.suffix in (".pdf", ".docx", ".csv")]
    job.save(report, [target for target in targets if target not in slow], terminal)
    summarise(report, terminal)
    try:
        if inputs.change_within(_PAUSE_SECONDS if slow else 0):
            return
    except KeyboardInterrupt:
        try:
            job.save(report, slow, terminal)  # or the PDF would be older than the HTML
        except (Refusal, OSError) as error:
            terminal.error(error)
        raise
    job.save(report, slow, terminal)
