"""Every change to the process as a whole. The command owns its process; the library does not, and makes none."""

import atexit
import gc
import importlib
import importlib.util
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache


def tune_process() -> None:
    """Sets the collector and BLAS for a run of the command. It must come before the heavy imports."""
    # Imports and page layout make millions of lasting objects; scanning them over and over slows a run by a sixth.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # or the exit spends a tenth of a run on collecting them
    # BLAS threads would go unused, but they spin on the other core as they start.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))


def treat_termination_as_interrupt() -> None:
    """Makes `kill` and a closed terminal act as Ctrl-C does, so that they also remove the temporary files."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def import_statsmodels_quickly() -> None:
    """Hides the optional packages that pandas and statsmodels would load, and that a fit on arrays never uses."""
    unused = ["pyarrow", "polars"]
    if importlib.util.find_spec("patsy") and "SM_FORMULA_ENGINE" not in os.environ:  # it insists on one engine
        unused.append("formulaic")
    # A report waits for this import, which is a sixth shorter without them.
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    importlib.import_module("statsmodels.regression.linear_model")
    for name in unused:
        del sys.modules[name]


@cache
def import_weasyprint_quietly() -> None:
    """Loads WeasyPrint for the PDF, without the banner that it prints where Pango is missing."""
    from reportgen.formats.pdf import load_weasyprint

    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        if sys.platform == "linux":
            with suppress(OSError, ImportError), _without_library_search():
                importlib.import_module("weasyprint")
        load_weasyprint()  # with the search, if that is the only way to find Pango


@contextmanager
def _without_library_search() -> Iterator[None]:
    """WeasyPrint tries its libraries' Windows names first, and on Linux each miss runs the compiler and the linker."""
    # This patch takes a third off the import.
    import ctypes.util

    search = ctypes.util.find_library
    ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = search
