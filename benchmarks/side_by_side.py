"""reportgen beside the scripts that it replaces, in one run. Prints a Markdown table.

Usage: python -m benchmarks.side_by_side [small] [large]
It needs R with rmarkdown, lmtest and car; `large` also needs 1 GB of disk and 6 GB of memory.
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.inputs import large_csv
from benchmarks.timing import REPORTGEN, Command, peak_megabytes, rebuild_seconds, seconds, side_by_side

HERE = Path(__file__).parent
HOUSING = HERE.parent / "datasets/housing.csv"
RUNS = 9


def row(work: str, other: str, ours: float, theirs: float, memory: str = "") -> None:
    print(f"| {work} | {other} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}× | {memory} |", flush=True)


def compare(work: str, other: str, ours: Command, theirs: Command, runs: int, status: int = 0) -> list[float]:
    times = side_by_side(runs, partial(seconds, ours, status), partial(seconds, theirs))
    row(work, other, *times, f"{peak_megabytes(ours):,.0f} MB against {peak_megabytes(theirs):,.0f}")
    return times


def small(folder: Path) -> None:
    spec = Path(shutil.copy(HERE.parent / "housing.yaml", folder))
    by_hand = [sys.executable, HERE / "by_hand.py", HOUSING, folder, "pdf"]
    compare("Housing, HTML and PDF", "`by_hand.py`", [REPORTGEN, spec], by_hand, RUNS)

    source = Path(shutil.copy(HERE / "by_hand.Rmd", folder)).as_posix()
    render = f"rmarkdown::render('{source}', params = list(data = '{HOUSING.as_posix()}'), quiet = TRUE)"
    _, in_r = compare("Housing, HTML", "R Markdown", [REPORTGEN, spec, "-f", "html"], ["Rscript", "-e", render], RUNS)

    text = spec.read_text(encoding="utf-8")
    columns = ("age", "tax", "industry", "large_lots", "highway_access")
    for edit, edits in (
        ("a new title", [text.replace("House prices", f"Draft {number}") for number in range(5)]),
        ("a changed formula", [text.replace("crime_rate", name) for name in columns]),
    ):
        row(f"`--watch`, {edit}, to HTML", "R Markdown", rebuild_seconds(spec, edits, pause=5), in_r)

    pandas = [sys.executable, "-c", "import pandas"]
    spec.write_text(text.replace("title", "titel"), encoding="utf-8")
    compare("`--help`", "importing pandas", [REPORTGEN, "--help"], pandas, RUNS)
    compare("An error in the spec", "importing pandas", [REPORTGEN, spec], pandas, RUNS, status=2)


def large(folder: Path) -> None:
    def ours(data: Path) -> Command:
        return [REPORTGEN, data, "price ~ room_num", "price ~ .", "-o", folder]

    data = large_csv(folder, 1_000_000)
    by_hand = [sys.executable, HERE / "by_hand.py", data, folder, "pdf"]
    million, _ = compare("1 million rows × 12, HTML and PDF", "`by_hand.py`", ours(data), by_hand, 3)
    data = large_csv(folder, 10_000_000)
    bare_fit = [sys.executable, HERE / "bare_fit.py", data]
    ten_million, _ = compare("10 million rows × 12, HTML and PDF", "`bare_fit.py`, no report", ours(data), bare_fit, 3)
    html, pdf = ((folder / f"{data.stem}.{kind}").stat().st_size / 1e6 for kind in ("html", "pdf"))
    print(f"\nTen times the rows take {ten_million / million:.1f} times as long. HTML {html:.1f} MB, PDF {pdf:.1f} MB.")


if __name__ == "__main__":
    print("| Work | Against | reportgen | Other | Ratio | Peak memory |\n|---|---|--:|--:|--:|---|")
    for part in sys.argv[1:] or ("small", "large"):
        with tempfile.TemporaryDirectory() as scratch:
            {"small": small, "large": large}[part](Path(scratch))
