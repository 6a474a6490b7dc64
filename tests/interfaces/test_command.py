import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import reportgen
from reportgen.data.bundled import bundled_names
from tests.support import COMMAND, ROOT, command, pdf_pages, result

MESSY = "Sales;;;\r\n\r\nID;Floor area;Garage;Price\r\n" + "".join(
    f"{i};{50 + i * 7 % 40},5;{('None', 'yes ', 'Yes')[i % 3]};{100 + i * 13 % 50}.000,00 €\r\n" for i in range(1, 31)
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, limits or terminals")
ON_ONE_CORE = (lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])) if sys.platform == "linux" else None


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_main_job_gives_the_same_bytes_on_any_number_of_cores(tmp_path):
    shutil.copy(ROOT / "housing.yaml", tmp_path)
    (scratch := tmp_path / "scratch").mkdir()
    finished = command(tmp_path / "housing.yaml", env=os.environ | {"TMPDIR": str(scratch)})
    assert contents(scratch) == {}
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "housing.pdf" in finished.stdout and "506 rows" in finished.stdout
    first = contents(tmp_path / "reports")
    assert sorted(first) == ["housing.html", "housing.pdf"]
    again = command("housing.yaml", "--quiet", cwd=tmp_path, preexec_fn=ON_ONE_CORE)
    assert again.stdout == again.stderr == ""
    assert [name for name, content in contents(tmp_path / "reports").items() if content != first[name]] == []


def test_a_messy_file_becomes_a_pdf_in_two_commands(write, tmp_path):
    write(MESSY.encode("cp1252"), "sales.csv")
    assert command("init", "sales.csv", cwd=tmp_path).returncode == 0
    assert command("sales.yaml", cwd=tmp_path).returncode == 0
    assert "Price ~ Floor area" in pdf_pages((tmp_path / "reports/sales.pdf").read_bytes())[0]


def test_init_never_replaces_a_spec_and_its_comments_are_valid(write, tmp_path):
    write(MESSY, "sales.csv")
    command("init", "sales.csv", cwd=tmp_path)
    head, options = (tmp_path / "sales.yaml").read_text(encoding="utf-8").split("to use it.\n")
    spec = write(head + "\n" + "".join(line[2:] for line in options.splitlines(keepends=True)), "sales.yaml")
    edited = spec.read_bytes()
    assert command("init", "sales.csv", cwd=tmp_path).returncode == 2
    assert spec.read_bytes() == edited
    assert result(spec)["models"][0]["validation"]["cv_rmse"]


@pytest.mark.parametrize("name", bundled_names())
def test_each_bundled_set_is_listed_and_has_an_example(name, tmp_path):
    assert name in command("datasets").stdout
    assert command("init", name, cwd=tmp_path).returncode == 0
    assert all(fitted["cross_check"]["agrees"] for fitted in result(tmp_path / f"{name}.yaml")["models"])


def test_formulas_without_a_spec(write, tmp_path):
    write(MESSY, "sales.csv")
    assert command("sales.csv", "price ~ floor area", "price ~ .", "-f", "json", cwd=tmp_path).returncode == 0
    assert len(json.loads((tmp_path / "reports/sales.json").read_bytes())["models"]) == 2


@pytest.mark.parametrize(
    "arguments", [["absent.yaml"], ["housing"], ["housing", "y ~ x"], ["line", "y ~ x", "-f", "doc"], ["init"], ["."]]
)
def test_a_refusal_is_status_2_and_no_traceback(arguments, tmp_path):
    finished = command(*arguments, cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert 1 <= len(finished.stderr.splitlines()) <= 2


def test_help_and_spec_errors_load_no_numerical_library(write):
    for argument in ("--help", str(write("data: housing", "a.yaml"))):
        program = "import sys\nfrom reportgen.command.cli import main\n"
        program += f"try: main([{argument!r}])\nfinally: print(*sys.modules)"
        loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
        assert "reportgen.command.cli" in loaded and not {"numpy", "pandas", "pyarrow"} & set(loaded)


@posix_only
def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "line", "y ~ x", "-f", "json"], cwd=tmp_path, stderr=terminal, check=True)
    assert b"Fitting" in os.read(screen, 10_000)


class TestNothingIsLost:
    @pytest.fixture
    def earlier(self, write, tmp_path):
        write("data: line\nmodels: y ~ x\noutput: {formats: [json, html]}", "a.yaml")
        reportgen.report("line", "y ~ 1").save_all([tmp_path / "reports/a.html", tmp_path / "reports/a.json"])
        return contents(tmp_path / "reports")

    def test_a_bad_spec(self, earlier, write, tmp_path):
        assert command(write("data: line\nmodels: y ~ z", "a.yaml")).returncode == 2
        assert contents(tmp_path / "reports") == earlier

    @posix_only
    def test_a_full_disk(self, earlier, tmp_path):
        import resource

        def with_little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        finished = command(tmp_path / "a.yaml", preexec_fn=with_little_room)
        assert (finished.returncode, len(finished.stderr.splitlines())) == (1, 1)
        assert contents(tmp_path / "reports") == earlier

    def test_a_file_that_cannot_be_replaced(self, earlier, tmp_path):
        (tmp_path / "reports/a.pdf").mkdir()
        finished = command(tmp_path / "a.yaml", "-f", "pdf,html")
        assert (finished.returncode, len(finished.stderr.splitlines())) == (1, 1)
        assert "a.pdf" in finished.stderr and "close it" in finished.stderr
        assert sorted(path.name for path in (tmp_path / "reports").iterdir()) == ["a.html", "a.json", "a.pdf"]

    @posix_only
    @pytest.mark.parametrize(
        ("stage", "name"), [(b"Starting", "SIGINT"), (b", step", "SIGINT"), (b", step", "SIGTERM")]
    )
    def test_an_interrupt(self, earlier, write, tmp_path, stage, name):
        spec = write("data: line\nmodels: y ~ x\ngradient_descent: {steps: 1000000}", "a.yaml")
        screen, terminal = os.openpty()
        process = subprocess.Popen([*COMMAND, spec, "-f", "html"], stderr=terminal, start_new_session=True)
        shown = b""
        while stage not in shown:
            shown += os.read(screen, 10_000)
        os.killpg(process.pid, getattr(signal, name))
        assert process.wait() == 130
        os.write(terminal, b"END")
        while b"END" not in shown:
            shown += os.read(screen, 10_000)
        assert shown.count(b"\n") == 1 and b"Interrupted" in shown, shown.decode()
        assert contents(tmp_path / "reports") == earlier

    def test_an_output_never_replaces_an_input(self, write, tmp_path):
        data = write(MESSY, "sales.json")
        assert command(data, "price ~ garage", "-o", tmp_path, "-f", "json").returncode == 2
        assert data.read_bytes() == MESSY.encode()
