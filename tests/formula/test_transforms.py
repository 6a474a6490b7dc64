"""A transform is one entry in the table: parsing, fitting, refusals and both scripts follow from it."""

import numpy as np
import pytest

import reportgen
from reportgen.formula.transforms import TRANSFORMS, Transform
from tests.formats.test_scripts import check, in_python, in_r
from tests.support import column, model, random_frame, refusal

pytestmark = pytest.mark.filterwarnings("ignore")

FRAME = random_frame(0, 60).assign(p=np.arange(1.0, 61))
SINE = Transform("sin", np.sin, "np.sin({})", "sin({})", aliases=("sine",))
ARCSINE = Transform("asin", np.arcsin, "np.arcsin({})", "asin({})", advice=lambda x, value: f"Make {x} a share.")
OF_THE_MEAN = Transform("share", np.divide, "{} / {}", "{} / {}", learn=lambda rows: (rows.mean,), operator="/")


@pytest.fixture(autouse=True)
def new_entries(monkeypatch):
    for transform in (SINE, ARCSINE, OF_THE_MEAN):
        monkeypatch.setitem(TRANSFORMS, transform.name, transform)


@pytest.mark.parametrize("run", [in_python, in_r])
@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("sine(x1)", np.sin(FRAME.x1)),
        ("asin(p / 100)", np.arcsin(FRAME.p / 100)),
        ("share(p + x1)^2", ((FRAME.p + FRAME.x1) / (FRAME.p + FRAME.x1).mean()) ** 2),
    ],
)
def test_a_new_entry_is_fitted_and_its_scripts_agree(term, values, run, tmp_path):
    wanted = np.polyfit(values, FRAME.y, 1)[::-1]
    report = reportgen.report(FRAME, f"y ~ {term}")
    assert column(report.to_dict()["models"][0]) == pytest.approx(wanted)
    report.save(tmp_path / "DataFrame-rows.csv")
    assert [estimate for estimate, *_ in run(report, tmp_path)[0].values()] == pytest.approx(wanted)


def test_refusals_know_a_new_entry():
    assert "Make p a share." in refusal(FRAME, "y ~ asin(p)")
    assert 'Did you mean "share"' in refusal(FRAME, "y ~ shar(p)")
    assert "share()" in refusal(FRAME, "y ~ p", filter="share(p) > 1")


def test_every_plain_call_is_spelt_rightly(tmp_path):
    names = ("log", "log2", "log10", "log1p", "sqrt", "exp", "abs")
    report = reportgen.report(FRAME.assign(q=FRAME.p / 20), *(f"y ~ {name}(q)" for name in names))
    check(report, tmp_path, "DataFrame-rows.csv")


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=list(TRANSFORMS))
def test_aliases_and_capitals_mean_the_same(transform):
    frame = FRAME.assign(k=FRAME.p % 4 + 1)
    wanted = model(frame, f"y ~ {transform.name}(k)")["coefficients"]
    for typed in (*transform.aliases, transform.name.upper()):
        assert model(frame, f"y ~ {typed}(k)")["coefficients"] == wanted


@pytest.mark.parametrize("name", [name for name, transform in TRANSFORMS.items() if transform.log_base])
def test_a_logarithm_states_its_base_and_offset(name):
    transform, values = TRANSFORMS[name], FRAME.p.to_numpy()
    assert transform.log_base ** transform.compute(values) - transform.log_offset == pytest.approx(values)
