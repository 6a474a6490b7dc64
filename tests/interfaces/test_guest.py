"""The Python call inside someone else's program: in pools and threads, with no process and no lasting change."""

import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import reportgen
from reportgen.turns import taking_turns
from tests.guest_program import FORMULAS, saved_files
from tests.support import ROOT, command, random_frame

PATIENCE = 300  # seconds, after which a test counts as hung
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")


@pytest.fixture(scope="module")
def made_alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    return [saved_files(folder, number) for number in range(len(FORMULAS))]


def made_in(pool, folder):
    """All the reports at once, into one folder."""
    return list(pool.map(saved_files, [folder] * len(FORMULAS), range(len(FORMULAS)), timeout=PATIENCE))


def test_threads_save_what_each_would_alone(made_alone, tmp_path):
    streams = sys.stdout, sys.stderr
    with ThreadPoolExecutor(len(FORMULAS)) as pool:
        assert made_in(pool, tmp_path) == made_alone
    assert (sys.stdout, sys.stderr) == streams


def test_threads_can_share_one_report(tmp_path):
    report = reportgen.report("line", "y ~ x")
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(report.save, [tmp_path / f"{number}.html" for number in range(4)], timeout=PATIENCE))
    assert {path.read_bytes() for path in paths} == {reportgen.report("line", "y ~ x").html}


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=needs_fork)])
def test_a_process_pool_saves_what_each_would_alone(method, made_alone, tmp_path):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert made_in(pool, tmp_path) == made_alone


@needs_fork
def test_a_child_forked_during_another_thread_s_turn_does_not_wait_for_it(made_alone, tmp_path):
    begun, forked = threading.Event(), threading.Event()

    def take_a_turn():
        with taking_turns():
            begun.set()
            forked.wait()

    threading.Thread(target=take_a_turn, daemon=True).start()
    begun.wait()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked.set()
        assert pool.apply_async(saved_files, (tmp_path, 0)).get(PATIENCE) == made_alone[0]


def test_the_command_saves_what_the_call_does(tmp_path):
    assert command("penguins", FORMULAS[0], "-o", tmp_path).returncode == 0
    report = reportgen.report("penguins", FORMULAS[0])
    for kind in ("html", "pdf"):
        assert report.save(tmp_path / f"call.{kind}").read_bytes() == (tmp_path / f"penguins.{kind}").read_bytes()


def test_a_report_can_be_pickled_after_it_was_rendered():
    report = reportgen.report("line", "y ~ x")
    html = report.html
    assert pickle.loads(pickle.dumps(report)).html == html


def test_calls_start_no_process_and_change_nothing_global(tmp_path):
    program = [sys.executable, "-m", "tests.guest_program", tmp_path]
    finished = subprocess.run(program, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
    assert (finished.returncode, finished.stderr) == (0, "")
    before, after = json.loads(finished.stdout)
    assert after == before


def test_a_refusal_leaves_no_thread(small_chunks, write):
    data = write(random_frame(0, 2000).to_csv(index=False))
    threads = set(threading.enumerate())
    with pytest.raises(reportgen.Refusal):
        reportgen.report(data, "group ~ x1")
    assert set(threading.enumerate()) <= threads
