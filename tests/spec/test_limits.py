"""Past a limit the refusal comes within a cap on memory and processor time."""

import gzip
import zipfile

import pytest

from tests.support import command

resource = pytest.importorskip("resource")

START = "data: housing\nmodels: [price ~ room_num]\n"
NUMBERS = "room_num + lstat + age + tax + nox + distance + industry + crime_rate + large_lots + pupil_teacher"
ALIASES = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
SPECS = {
    "size": START + "#" * 300_000,
    "aliases": START + "a0: &a0 [x]\n" + ALIASES,
    "a loop of aliases": START + "note: &a [*a]",
    "nesting": START + "note: " + "[" * 500 + "]" * 500,
    "brackets": f"data: housing\nmodels: price ~ {'(' * 2000}age{')' * 2000}",
    "signs": f"data: housing\nmodels: price ~ I({'-' * 4000}age)",
    "terms": f"data: housing\nmodels: price ~ ({NUMBERS} + river + town)^12",
    "coefficients": "data: housing\nmodels: price ~ town * factor(tax)",
    "degree": "data: housing\nmodels: price ~ poly(age, 1000000)",
    "steps": START + "gradient_descent: {steps: 1000000000}",
    "models": "data: housing\nmodels:\n" + "  - price ~ age\n" * 51,
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def assert_refused(*arguments):
    finished = command(*arguments, preexec_fn=capped)
    assert finished.returncode == 2, finished.stderr
    assert any(word in finished.stderr for word in ("the limit", "at most", "less than or equal", "from 1 to"))


@pytest.mark.parametrize("name", SPECS)
def test_specs(name, write):
    assert_refused(write(SPECS[name], "a.yaml"))


def test_levels(write):
    assert_refused(write("y,x\n" + "".join(f"{i % 7},name{i}\n" for i in range(20_000))), "y ~ x")


def test_columns(write):
    assert_refused(write("y," + ",".join(f"x{i}" for i in range(20_000)) + "\n" + "1," * 20_000 + "1"), "y ~ x1")


def test_a_line_without_end(write):
    assert_refused(write(gzip.compress(b"1" * 30_000_000), "data.csv.gz"), "y ~ x")


def test_a_workbook_that_unpacks_without_end(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index in range(51):
            archive.writestr(f"xl/{index}.xml", bytes(10_000_000))
    assert_refused(tmp_path / "a.xlsx", "y ~ x")
