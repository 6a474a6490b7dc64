"""The command's helper process does its share, is never needed, and never outlives the command."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from reportgen.command.helper import helper_process, while_waiting
from reportgen.cores import cores
from reportgen.figures.gallery import _render
from reportgen.tasks import Task, current_helper
from tests.support import COMMAND, ROOT, command

pytestmark = pytest.mark.skipif(cores() < 2, reason="one core gets no helper")


@pytest.fixture
def helper():
    with helper_process():
        yield current_helper.get()


def has_ended(process):
    """Waits for that. An orphan stays a zombie where nothing collects it, as in some containers."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(1200):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
        return False
    return True


def test_a_task_runs_in_the_helper_only_while_there_is_one():
    with helper_process():
        other = Task(os.getpid).result
    assert other != os.getpid() == Task(os.getpid).result
    assert not psutil.pid_exists(other)


def test_the_helper_can_draw_every_panel(helper, housing):
    # Not through a Task, which would hide a failure by drawing here.
    for panel in housing.page().document.panels:
        assert helper.wait_for(helper.submit(partial(_render, panel, "svg", ""))).startswith(b"<svg")


def test_the_command_leaves_the_slowest_imports_to_the_helper(tmp_path):
    program = "import sys\nfrom reportgen.command.cli import main\nmain(sys.argv[1:])\nprint(*sys.modules)"
    arguments = [sys.executable, "-c", program, ROOT / "housing.yaml", "-q", "-f", "html", "-o", tmp_path]
    loaded = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded and not {"scipy.stats", "statsmodels", "pandas", "chardet"} & set(loaded)


def test_an_error_is_raised_here_and_the_helper_goes_on(helper):
    with pytest.raises(ValueError, match="one"):
        _ = Task(int, "one").result
    assert Task(print, "stray output").result is None
    assert Task(os.getpid).result != os.getpid()


def test_the_work_is_done_here_once_the_helper_has_died(helper):
    psutil.Process(Task(os.getpid).result).kill()
    assert [Task(os.getpid).result for _ in range(2)] == [os.getpid()] * 2


def test_chores_are_done_during_a_wait(helper):
    done = threading.Event()
    while_waiting([done.set])
    _ = Task(time.sleep, 0.5).result
    assert done.is_set()


@pytest.mark.parametrize("moment", ["as it starts", "once it is idle"])
def test_a_killed_command_leaves_no_process(moment, tmp_path):
    arguments = [*COMMAND, "line", "y ~ x", "--watch", "-f", "html"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        if moment == "once it is idle":
            assert process.stdout.readline().startswith(b"Wrote")
        while not (children := psutil.Process(process.pid).children(recursive=True)):
            assert process.poll() is None
        process.kill()
    assert all(map(has_ended, children))


@pytest.mark.parametrize("engine", ["formulaic", "patsy"])
def test_either_of_statsmodels_formula_engines(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("SM_FORMULA_ENGINE", engine)
    finished = command("line", "y ~ x", "-f", "json", cwd=tmp_path)
    assert (finished.returncode, finished.stderr) == (0, "")
    with helper_process():
        assert Task(os.getpid).result != os.getpid()
