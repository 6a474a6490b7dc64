"""Seeded data files for the benchmarks."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

_ROWS_AT_ONCE = 500_000


def frame(rows: int, predictors: int = 12, seed: int = 0) -> pd.DataFrame:
    """`price`, `room_num` and further correlated predictors, to four decimals."""
    random = np.random.default_rng(seed)
    x = (random.standard_normal((rows, predictors)) + 0.5 * random.standard_normal((rows, 1)) + 6).round(4)
    price = x @ np.linspace(3, -1, predictors) + 4 * random.standard_normal(rows)
    return pd.DataFrame(x, columns=["room_num", *(f"x{i}" for i in range(2, predictors + 1))]).assign(
        price=price.round(3)
    )


def large_csv(folder: Path, rows: int) -> Path:
    path = folder / f"rows{rows}.csv"
    with path.open("wb") as file:
        file.write(frame(0).to_csv(index=False).encode())
        for start in range(0, rows, _ROWS_AT_ONCE):
            table = pa.Table.from_pandas(frame(min(_ROWS_AT_ONCE, rows - start), seed=start))
            pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
    return path
