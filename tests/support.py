"""Ways to run reportgen, shared by the tests and the benchmarks."""

import subprocess
import sys
from html import unescape
from io import BytesIO
from pathlib import Path
from re import sub

import numpy as np
import pandas as pd
import pypdf
import pytest

import reportgen

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
COMMAND = [sys.executable, "-m", "reportgen"]
FULL = "price ~ room_num + lstat + pupil_teacher + crime_rate + nox + distance + river"


def bundled(name):
    return pd.read_csv(ROOT / f"datasets/{name}.csv")


def command(*arguments, cwd=None, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, **options)


def result(data, /, *formulas, **keys):
    return reportgen.report(data, *formulas, **keys).to_dict()


def model(data, formula, **keys):
    """The result of one model, which is a formula or a mapping."""
    return result(data, models=[formula], **keys)["models"][0]


def column(fitted, key="estimate"):
    return [coefficient[key] for coefficient in fitted["coefficients"]]


def refusal(data, *formulas, **keys):
    with pytest.raises(reportgen.Refusal) as caught:
        result(data, *formulas, **keys)
    return str(caught.value)


def prose(report):
    """The report's text, without markup, pictures or the code appendix."""
    html = sub(r"(?s)<(style|script|svg|pre|title)\b.*?</\1>", " ", report.html.decode())
    html = sub(r"</(p|li|td|th|h\d|figcaption|div)>", "\n", html)
    return unescape(sub(r"<[^>]+>", "", html)).replace("\u00a0", " ")


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(BytesIO(content)).pages]


def random_frame(seed, rows, predictors=2):
    """y is 1 + x1 + x2 + … with standard normal noise, and `group` has three levels."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({f"x{index + 1}": random.standard_normal(rows) for index in range(predictors)})
    frame["y"] = 1 + frame.sum(axis=1) + random.standard_normal(rows)
    frame["group"] = random.choice(["a", "b", "c"], rows)
    return frame


def assert_same(got, wanted, rel=1e-9, ignore=(), path="result"):
    """Nested results are equal, with numbers to a tolerance."""
    if isinstance(wanted, dict):
        for key in wanted.keys() - set(ignore):
            assert_same(got[key], wanted[key], rel, ignore, f"{path}.{key}")
    elif isinstance(wanted, list):
        assert len(got) == len(wanted), path
        for index, pair in enumerate(zip(got, wanted, strict=True)):
            assert_same(*pair, rel, ignore, f"{path}[{index}]")
    elif isinstance(wanted, float):
        # A tiny p-value magnifies the error of its statistic by about its own logarithm.
        slack = max(1.0, -np.log(wanted)) if path.endswith("p_value") and wanted > 0 else 1.0
        assert got == pytest.approx(wanted, rel=rel * slack, abs=1e-300), path
    else:
        assert got == wanted, path
