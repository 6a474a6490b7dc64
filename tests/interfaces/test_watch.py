import os
import re
import signal
import subprocess
import threading
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from reportgen.analysis.run import analyse
from reportgen.command.changes import WatchedFiles
from reportgen.command.job import Job
from reportgen.command.terminal import Terminal
from reportgen.command.watch import watch
from tests.support import COMMAND, pdf_pages

pytestmark = pytest.mark.skipif(os.name != "posix", reason="stops the watch with a POSIX signal")
SPEC = "title: {}\ndata: data.csv\nmodels: {}\n"
DATA = "x,y\n1,2\n2,3\n3,7\n4,8\n5,13\n"


@pytest.fixture
def watching(write, tmp_path):
    write(DATA)
    spec = write(SPEC.format("First", "y ~ x"), "a.yaml")
    with subprocess.Popen([*COMMAND, spec, "--watch"], stderr=subprocess.PIPE, text=True) as process:
        yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        process.kill()


def test_the_open_page_follows_the_spec_and_the_data(watching, browser, write, tmp_path):
    process, url = watching
    page = browser.new_page()
    page.goto(url)
    page.locator("h1", has_text="First").wait_for()
    page.wait_for_load_state()
    page.evaluate("document.fonts.ready.then(() => scrollTo(0, 900))")

    write(SPEC.format("Second", "y ~ x"), "a.yaml")
    page.locator("h1", has_text="Second").wait_for()
    page.wait_for_function("() => scrollY === 900")

    write(SPEC.format("Third", "y ~ z"), "a.yaml")
    page.get_by_role("alert").filter(has_text='no column "z"').wait_for()
    assert page.locator("h1").inner_text() == "Second"

    write(DATA.replace("x", "z") + "6,20\n")
    page.get_by_text("is fitted to 6 observations").wait_for()
    assert page.get_by_role("alert").count() == 0

    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert "Third" in pdf_pages((tmp_path / "reports/a.pdf").read_bytes())[0]


def test_a_save_during_a_build_leads_to_another(write, tmp_path, monkeypatch, capsys):
    def analyse_during_a_save(*arguments):
        result = analyse(*arguments)
        if result.data.rows == 5:
            write(DATA + "6,20\n")
        return result

    def stop_once_the_rows_are_written(text):
        if text.endswith("a-rows.csv"):
            raise KeyboardInterrupt

    write(DATA)
    job = Job(str(write(SPEC.format("First", "y ~ x"), "a.yaml")), [], None, "csv", False, None)
    monkeypatch.setattr("reportgen.api.analyse", analyse_during_a_save)
    monkeypatch.setattr(terminal := Terminal(quiet=True), "result", stop_once_the_rows_are_written)
    assert watch(job, terminal, open_it=False) == 0
    assert (tmp_path / "reports/a-rows.csv").read_text().splitlines()[-1].startswith("6,6,20,")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("way", ["in place", "by rename", "through a link"])
def test_each_way_of_saving_is_noticed(way, write, tmp_path):
    spec = watched = write("first", "a.yaml")
    if way == "through a link":
        (tmp_path / "elsewhere").mkdir()
        (watched := tmp_path / "elsewhere/a.yaml").symlink_to(spec)
    files = WatchedFiles(watched)

    def save(text):
        if way == "by rename":
            write(text, "a.yaml~").replace(spec)
        else:
            spec.write_text(text)

    for text in ("second", "the third"):
        files.settle()
        threading.Timer(0.2, save, [text]).start()
        assert files.change_within(60)


def test_data_in_a_folder_that_does_not_exist_yet_are_noticed(write, tmp_path):
    files = WatchedFiles(write("", "a.yaml"))
    files.follow("parts/*.csv", tmp_path, "styles/own.css")
    files.settle()
    assert not files.change_within(0.01)
    (tmp_path / "parts").mkdir()
    threading.Timer(0.2, write, [DATA, "parts/1.csv"]).start()
    assert files.change_within(60)


def test_only_the_report_is_served_and_only_on_loopback(watching):
    _, url = watching
    root, fetch = url.rsplit("/", 2)[0], build_opener(ProxyHandler({})).open
    assert root.startswith("http://127.0.0.1:") and fetch(url).status == 200
    for other in (f"{root}/", f"{url}data.csv", f"{url}../a.yaml"):
        with pytest.raises(HTTPError, match="404"):
            fetch(other)
