"""What the files of a report are called."""

import re
from pathlib import Path

from reportgen.spec.user_text import unstyled

_DATA_SUFFIX = r"\.(?:[ctp]sv|txt|tab|data?|xls[xmb]?|ods|parquet|dta|z?sav|por|rds|rda|rdata|sas7bdat|xpt)"


def stem_of(source: str) -> str:
    """The name that a spec or a data file gives its report: sales.csv.gz is "sales", and parts/*.csv is "parts"."""
    path = Path(re.sub(rf"(?i)\.gz$|({_DATA_SUFFIX})\.(?:bz2|xz|zip)$", r"\1", source))
    stem = re.sub(r"[*?]|\[.*\]", "", path.stem).strip("-_ .") if re.search(r"[*?]", source) else path.stem
    return unstyled(stem or path.parent.name.strip("*") or "report")


def file_name(stem: str, kind: str) -> str:
    """The name of one format's file. The rows have their own, since STEM.csv is often the data."""
    return f"{stem}-rows.csv" if kind == "csv" else f"{stem}.{kind}"
