"""A program that uses reportgen. Run by itself, it prints its global state before and after."""

import csv
import ctypes.util
import gc
import hashlib
import importlib
import json
import locale
import logging
import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import threadpoolctl

import reportgen

FORMULAS = ("body_mass_g ~ year", "body_mass_g ~ sex", "body_mass_g ~ species", "year ~ body_mass_g")
# What these do to a process on import, such as adding filters for their own warnings, is not reportgen's doing.
LIBRARIES = ("docx", "matplotlib.figure", "pyarrow", "statsmodels.regression.linear_model", "weasyprint")


def saved_files(folder, number, kinds=("html", "pdf")):
    """Digests of one report's files, by format."""
    report = reportgen.report("penguins", FORMULAS[number], omit=["gradient_descent", "working", "code"])
    return {kind: hashlib.sha256(report.save(folder / f"{number}.{kind}").read_bytes()).hexdigest() for kind in kinds}


def global_state():
    state = {
        "children": psutil.Process().children(recursive=True),
        "threads": threading.enumerate(),
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "environment": dict(os.environ),
        "folder": Path.cwd(),
        "locale": locale.setlocale(locale.LC_ALL),
        "hidden modules": [name for name, module in sys.modules.items() if module is None],
        "streams": (id(sys.stdout), id(sys.stderr)),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "warnings": warnings.filters,
        "logging": (logging.root.level, logging.root.handlers, logging.root.manager.disable),
        "matplotlib": dict(sys.modules["matplotlib"].rcParams.copy()),
        "csv": csv.field_size_limit(),
        "blas": sorted((pool["filepath"], pool["num_threads"]) for pool in threadpoolctl.threadpool_info()),
        "numpy": (np.geterr(), np.get_printoptions(), np.random.get_state()[1].sum()),
        "ctypes": ctypes.util.find_library,
        "tasks": sum(type(value).__module__ == "reportgen.tasks" for value in gc.get_objects()),
    }
    return {name: repr(value) for name, value in state.items()}


def use_reportgen(folder):
    saved_files(folder, 0, ("html", "pdf", "docx", "json", "csv"))
    with ThreadPoolExecutor(len(FORMULAS)) as pool:
        list(pool.map(lambda number: saved_files(folder, number, ("html", "csv")), range(len(FORMULAS))))
    data = folder / "long.csv"
    data.write_text(f"x,y,note\n1,2,{'a' * 200_000}\n2,3,b\n3,7,c\n4,8,d\n")
    reportgen.report(data, "y ~ x")


def main(folder):
    for name in LIBRARIES:
        importlib.import_module(name)
    before, started = global_state(), []
    sys.addaudithook(lambda event, _: started.append(event) if event in ("subprocess.Popen", "os.fork") else None)
    use_reportgen(folder)
    gc.collect()
    print(json.dumps([before | {"started": []}, global_state() | {"started": started}]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
