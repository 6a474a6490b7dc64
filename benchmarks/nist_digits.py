"""Correct digits on NIST's reference sets: reportgen, R's lm and statsmodels' default. Prints a Markdown table."""

import subprocess
import tempfile
import warnings
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf

from tests import nist
from tests.support import column

Answer = tuple[list[float], list[float]]  # the coefficients and their standard errors


def with_r(data: Path, formula: str) -> Answer:
    program = f"m <- lm({formula}, read.csv('{data.as_posix()}')); "
    program += "cat(sprintf('%.17g', c(coef(m), sqrt(diag(vcov(m))))))"
    printed = subprocess.run(["Rscript", "-e", program], capture_output=True, text=True, check=True).stdout
    numbers = [float(text.replace("NA", "nan")) for text in printed.split()]
    return numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]


def with_statsmodels(data: Path, formula: str) -> Answer:
    with warnings.catch_warnings(action="ignore"):
        fit = smf.ols(formula.replace("^", "**"), pd.read_csv(data, dtype=float, float_precision="round_trip")).fit()
    return list(fit.params), list(fit.bse)


def main(folder: Path) -> None:
    print("| Set | reportgen | R | statsmodels |\n|---|--:|--:|--:|")
    for name, certified in nist.CERTIFIED.items():
        data, formula, ours = nist.FOLDER / f"{name}.csv", nist.formula(name), nist.run(name, folder)
        answers = [(column(ours), column(ours, "std_error")), with_r(data, formula), with_statsmodels(data, formula)]
        exact = certified["coefficients"], certified["standard_errors"]
        cells = (
            " / ".join(f"{digits:.1f}" for digits in map(nist.correct_digits, answer, exact)) for answer in answers
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
