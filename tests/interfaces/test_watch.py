import os
import re
import signal
import subprocess
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from reportgen.analysis.run import analyse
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
        analysis = analyse(*arguments)
        if analysis.data.rows == 5:
            write(DATA + "6,20\n")
        return analysis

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


def test_only_the_report_is_served_and_only_on_loopback(watching):
    _, url = watching
    root, fetch = url.rsplit("/", 2)[0], build_opener(ProxyHandler({})).open
    assert root.startswith("http://127.0.0.1:") and fetch(url).status == 200
    for other in (f"{root}/", f"{url}data.csv", f"{url}../a.yaml"):
        with pytest.raises(HTTPError, match="404"):
            fetch(other)
