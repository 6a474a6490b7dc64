"""The command: arguments and exit status. Heavy imports wait until the spec has been accepted."""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from reportgen.command.status import Status
from reportgen.command.terminal import Terminal
from reportgen.errors import Refusal, WriteError, refusal, suggestion
from reportgen.version import __version__

_USAGE = """reportgen SPEC.yaml [options]
       reportgen DATA "FORMULA" ["FORMULA" ...] [options]
       reportgen init DATA [RESPONSE or "FORMULA"]
                                    write a commented spec for a file or a bundled data set
       reportgen datasets [NAME]    list the bundled data sets, or save one as NAME.csv
       reportgen schema             print the spec's JSON Schema"""
_EPILOG = """exit status: 0 written; 1 a file could not be written; 2 the command, spec or data is
refused; 3 written, but least squares and statsmodels disagree"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("reportgen", _USAGE, "Write a checked regression report.", _EPILOG)
    add = parser.add_argument
    add("source", metavar="SPEC or DATA", help="a spec, a data file, or the name of a bundled data set")
    add("formulas", metavar="FORMULA", nargs="*", default=[], help='for example "price ~ area + garage"')
    add("-o", "--output", metavar="FOLDER", type=Path, help="where to write (default: reports, beside the spec)")
    add("-f", "--formats", metavar="LIST", help="any of html,pdf,docx,json,csv (default: html,pdf)")
    add("--watch", action="store_true", help="rebuild whenever the spec or the data is saved")
    add("--open", action="store_true", help="open the report in a browser")
    add("--scheduler", metavar="ADDRESS", help="run the passes over the data on a Dask cluster")
    add("--force", action="store_true", help="also replace files that were edited, or that reportgen did not write")
    add("-q", "--quiet", action="store_true", help="print nothing but errors")
    add("--version", action="version", version=f"reportgen {__version__}")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    options = _parser().parse_intermixed_args(arguments)
    with Terminal(options.quiet) as terminal:
        try:
            return _run(options, terminal)
        except Refusal as error:
            terminal.error(error)
            return Status.REFUSED
        except OSError as error:
            terminal.error(error if isinstance(error, WriteError) else f"{error}. Check the disk and its free space.")
            return Status.NOT_WRITTEN
        except MemoryError:
            terminal.error("There is not enough memory for this. Use fewer terms, or save a workbook as CSV.")
            return Status.REFUSED
        except KeyboardInterrupt:
            terminal.error("Interrupted. Earlier reports are unchanged.")
            return Status.INTERRUPTED


def _run(options: argparse.Namespace, terminal: Terminal) -> Status:
    if options.source == "init":
        if len(options.formulas) not in (1, 2):
            what = "reportgen init takes the data and, if you like, a response or a formula in quotes."
            raise refusal(what, 'For example: reportgen init sales.csv "price ~ area"')
        _init(terminal, *options.formulas)
        return Status.DONE
    if options.source in ("datasets", "schema"):
        if len(options.formulas) > 1:
            raise refusal(f"reportgen {options.source} takes one name at most.", "See reportgen --help.")
        {"datasets": _datasets, "schema": _schema}[options.source](terminal, *options.formulas)
        return Status.DONE
    return _make_report(options, terminal)


def _make_report(options: argparse.Namespace, terminal: Terminal) -> Status:
    from reportgen.command.helper import helper_process
    from reportgen.command.tuning import treat_termination_as_interrupt, tune_process

    tune_process()
    treat_termination_as_interrupt()
    with helper_process():  # before this process's own imports, so that the two overlap
        from reportgen.command.job import Job

        job = Job(options.source, options.formulas, options.output, options.formats, options.force, options.scheduler)
        if options.watch:
            from reportgen.command.watch import watch

            return watch(job, terminal, options.open)
        return job.run(terminal, options.open)


def _init(terminal: Terminal, data: str, model: str = "") -> None:
    from reportgen.command.scaffold import write_starter_spec

    path = write_starter_spec(data, model)
    typed = f'"{path}"' if " " in str(path) else path
    terminal.result(f"Wrote {path}. Edit it if you like, then run: reportgen {typed}")


def _datasets(terminal: Terminal, name: str = "") -> None:
    from reportgen.data.bundled import bundled_names, find_bundled

    if not name:
        for bundled in filter(None, map(find_bundled, bundled_names())):
            terminal.result(f"{bundled.name:<10}{bundled.about} ({bundled.licence})")
        return
    if not (chosen := find_bundled(name)):
        raise refusal(f"There is no bundled data set {name!r}.", suggestion(name, bundled_names(), "data sets"))
    if Path(chosen.path.name).exists():
        raise refusal(f"{chosen.path.name} already exists, and is left as it is.", "Rename it to get a fresh copy.")
    terminal.result(f"Wrote {shutil.copyfile(chosen.path, chosen.path.name)}")


def _schema(terminal: Terminal, _: str = "") -> None:
    from reportgen.spec.schema import json_schema

    terminal.result(json_schema())
