"""How to write a frame, which has a text column `group`, in each format that is read."""

import shutil
import subprocess

import pyreadstat
import pytest


def in_r(script, folder):
    if not shutil.which("Rscript"):
        pytest.skip("needs R")
    subprocess.run(["Rscript", "-e", script], cwd=folder, check=True, capture_output=True)


def through_r(call):
    def save(frame, path):
        frame.to_csv(path.with_name("frame.tmp"), index=False)
        in_r(
            f'frame <- read.csv("frame.tmp", na.strings = "", encoding = "UTF-8"); {call.format(path.name)}',
            path.parent,
        )

    return save


FORMATS = {
    **dict.fromkeys(("csv", "csv.gz", "csv.bz2", "csv.xz", "zip"), lambda frame, path: frame.to_csv(path, index=False)),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=100),
    "dta": lambda frame, path: frame.astype({"group": "category"}).to_stata(path, write_index=False, version=118),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, str(path)),
    "xpt": lambda frame, path: pyreadstat.write_xport(frame, str(path)),
    "sas7bdat": through_r('haven::write_sas(frame, "{}")'),
    "rds": through_r('saveRDS(frame, "{}")'),
    "RData": through_r('save(frame, file = "{}", compress = "xz")'),
}
