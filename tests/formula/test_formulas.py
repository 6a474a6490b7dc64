import numpy as np
import pandas as pd
import pytest

from tests.support import column, model, random_frame, refusal, result

FRAME = random_frame(0, 60, 3).rename(columns={"x1": "a", "x2": "b", "x3": "c", "group": "g"})
FRAME = FRAME.assign(p=np.exp(FRAME.a), k=np.arange(60) % 3 + 9)


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("a * b", "Intercept a b a:b"),
        ("a:b + c", "Intercept c a:b"),
        ("(a + b + c)^2", "Intercept a b c a:b a:c b:c"),
        ("a * b - a:b", "Intercept a b"),
        ("0 + a", "a"),
        ("a - 1", "a"),
        ("1", "Intercept"),
        ("a + a^2 + a**3", "Intercept a a^2 a^3"),
        ("a + I(a^2) + a", "Intercept a a^2"),
        ("poly(a, 3)", "Intercept a a^2 a^3"),
        ("poly(a, 2, raw = TRUE)", "Intercept a a^2"),
        ("g", "Intercept g[b] g[c]"),
        ("0 + g", "g[a] g[b] g[c]"),
        ("a * g", "Intercept a g[b] g[c] a:g[b] a:g[c]"),
        ("a:g", "Intercept a:g[a] a:g[b] a:g[c]"),
        ("C(k)", "Intercept k[10] k[11]"),
        ("factor(k)", "Intercept k[10] k[11]"),
        (". - p - k - g", "Intercept a b c"),
        ("A + LOG(p)^2", "Intercept a log(p)^2"),
    ],
)
def test_coefficients_are_named_and_ordered_as_in_r(right, terms):
    assert column(model(FRAME, f"y ~ {right}"), "term") == terms.split()


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("log2(p)", np.log2(FRAME.p)),
        ("log10(p)", np.log10(FRAME.p)),
        ("log1p(p)", np.log1p(FRAME.p)),
        ("sqrt(abs(a))", np.sqrt(abs(FRAME.a))),
        ("exp(-a)", np.exp(-FRAME.a)),
        ("center(a)", FRAME.a - FRAME.a.mean()),
        ("scale(p)", (FRAME.p - FRAME.p.mean()) / FRAME.p.std()),
        ("I(a - b - c / 2 * p)", FRAME.a - FRAME.b - FRAME.c / 2 * FRAME.p),
        ("I(-a^2)", -(FRAME.a**2)),
        ("I(p^2^0.5)", FRAME.p ** (2**0.5)),
        ("p^-1", 1 / FRAME.p),
        ('I(g == "b")', 1.0 * (FRAME.g == "b")),
    ],
)
def test_arithmetic(term, values):
    assert column(model(FRAME, f"y ~ {term}")) == pytest.approx(np.polyfit(values, FRAME.y, 1)[::-1])


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("a < 0 or b > 1 and g != c", (FRAME.a < 0) | ((FRAME.b > 1) & (FRAME.g != "c"))),
        ("-1 < a <= 1", (FRAME.a > -1) & (FRAME.a <= 1)),
        ("g = 'B' & log(p) > -1", (FRAME.g == "b") & (FRAME.a > -1)),
    ],
)
def test_filters(condition, kept):
    fitted = model(FRAME.drop(columns="c"), "y ~ a", filter=condition)
    assert (fitted["n"], fitted["rows_dropped"]) == (kept.sum(), 60 - kept.sum())


@pytest.mark.parametrize("name", ["floor area", "area (m²)", "2nd floor", "a-b", "log", "площадь", "% urban", "x.1"])
@pytest.mark.parametrize("quote", ["", "`"])
def test_names_work_as_typed(name, quote):
    fitted = model(FRAME.rename(columns={"c": name}), f"y ~ {quote}{name}{quote} + p")
    assert column(fitted) == column(model(FRAME, "y ~ c + p"))


def test_case_matters_only_between_columns_that_differ_by_it():
    frame = pd.DataFrame({"y": FRAME.y, "ab": FRAME.a, "AB": FRAME.b})
    assert column(model(frame, "Y ~ AB")) == column(model(FRAME, "y ~ b"))
    assert "could mean" in refusal(frame, "y ~ Ab")


def test_the_dot_leaves_out_what_cannot_be_a_predictor():
    frame = FRAME[["y", "a"]].assign(id=range(1, 61), same=1, name=[f"n{i}" for i in range(60)])
    assert column(model(frame, "y ~ ."), "term") == ["Intercept", "a"]


def test_a_chosen_reference():
    found = result(FRAME, "y ~ k", columns={"k": {"type": "category", "reference": 10}})["models"][0]
    means = FRAME.groupby("k").y.mean()
    assert column(found, "term") == ["Intercept", "k[9]", "k[11]"]
    assert column(found) == pytest.approx([means[10], means[9] - means[10], means[11] - means[10]])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y = a", "has no ~"),
        ("y ~ a +", "Expected a term"),
        ("y ~ (a + b", 'Expected ")"'),
        ("y ~ logg(p)", 'Did you mean "log"'),
        ("y ~ a / b", "I(a / b)"),
        ("y ~ y + a", "both sides"),
        ("y ~ log(g)", "is a category"),
        ("y ~ __import__('os').system('true')", "no function"),
        ("y ~ (a - b)^2", "I((a - b)^2)"),
        ("y ~ (a + 1)^2", "I((a - b)^2)"),
        ("y ~ 2 * a", "I(2 * x)"),
    ],
)
def test_refusals_give_the_fix(formula, words):
    assert words in refusal(FRAME, formula)
