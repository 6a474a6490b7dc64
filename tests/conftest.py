import shutil

import pytest

import reportgen
from reportgen.analysis.fitting.fitted import fit_model
from tests.support import ROOT


@pytest.fixture(scope="session")
def housing():
    return reportgen.report(ROOT / "housing.yaml")


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file in the test's folder."""

    def write_file(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium or Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def small_chunks(monkeypatch):
    """Cuts any data into chunks of a few dozen rows."""
    monkeypatch.setattr("reportgen.data.delimited.PIECE_BYTES", 1500)
    monkeypatch.setattr("reportgen.data.table.CELLS_PER_PIECE", 200)


@pytest.fixture
def fits(monkeypatch):
    """Each model's fit with its rows in memory, which a result leaves behind."""
    made = []
    monkeypatch.setattr("reportgen.analysis.run.fit_model", lambda *given: made.append(fit_model(*given)) or made[-1])
    return made
