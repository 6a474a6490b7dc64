"""Each demanding feature through the command, the Python call and --watch. Prints a Markdown table.

Usage: python -m benchmarks.features [WORD ...]    only the features whose names have one of the words
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import yaml

import reportgen
from benchmarks.inputs import frame
from benchmarks.timing import REPORTGEN, rebuild_seconds, seconds

COLUMNS = ["room_num", *(f"x{index}" for index in range(2, 9))]


def csv(rows: int, predictors: int = 12, **options: str) -> Callable[[Path], None]:
    return lambda path: frame(rows, predictors).to_csv(path, index=False, **options)


def with_towns(path: Path) -> None:
    frame(20_000, 3).assign(town=[f"town {n}" for n in np.arange(20_000) % 200]).to_csv(path, index=False)


def with_money(path: Path) -> None:
    data = frame(200_000)
    data.assign(price=(data.price * 1000).map("${:,.0f}".format)).to_csv(path, index=False)


FEATURES: dict[str, tuple[Callable[[Path], None], dict[str, object]]] = {
    "200 predictors, 5,000 rows": (csv(5_000, 200), {}),
    "A 200-level factor, 20,000 rows": (with_towns, {"models": "price ~ room_num + town"}),
    "Eight models, 5,000 rows": (csv(5_000), {"models": [f"price ~ {' + '.join(COLUMNS[:n])}" for n in range(1, 9)]}),
    "`each_predictor`, 50 predictors": (csv(5_000, 50), {"each_predictor": True}),
    "Validation and a cross-validated rate, 100,000 rows": (
        csv(100_000),
        {"validation": True, "gradient_descent": {"learning_rate": "cross_validate"}},
    ),
    "Online descent, 100,000 rows": (csv(100_000), {"gradient_descent": {"batch_size": 1}}),
    "A workbook, 50,000 rows": (lambda path: frame(50_000).to_excel(path, index=False), {"data": "data.xlsx"}),
    "Decimal commas, 1 million rows": (csv(1_000_000, sep=";", decimal=","), {}),
    "Formatted money, 200,000 rows": (with_money, {}),
    "Aligned spaces, 200,000 rows": (csv(200_000, sep=" "), {}),
    "Word, 5,000 rows": (csv(5_000), {"output": {"formats": ["html", "docx"]}}),
}


def in_python(spec: Path, formats: list[str]) -> float:
    start = time.perf_counter()
    report = reportgen.report(spec)
    for kind in formats:
        report.save(spec.with_suffix(f".{kind}"))
    return time.perf_counter() - start


def measure(name: str, folder: Path) -> None:
    write, own = FEATURES[name]
    keys = {"data": "data.csv", "models": "price ~ .", "output": {"formats": ["html", "pdf"]}} | own
    write(folder / keys["data"])
    (spec := folder / "spec.yaml").write_text(yaml.safe_dump(keys))
    cold = seconds([REPORTGEN, spec])
    warm = in_python(spec, keys["output"]["formats"])
    rebuild = rebuild_seconds(spec, [yaml.safe_dump(keys | {"filter": "room_num > 4"})], pause=1)
    print(f"| {name} | {cold:.1f} s | {warm:.1f} s | {rebuild:.1f} s |", flush=True)


if __name__ == "__main__":
    print("| Feature | Command | Python, warm | Watch, new filter |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in ("pdf", "docx"):
            reportgen.report("line", "y ~ x").save(Path(scratch, f"warm.{suffix}"))
        for feature in FEATURES:
            if any(word in feature for word in sys.argv[1:] or [""]):
                measure(feature, Path(scratch))
