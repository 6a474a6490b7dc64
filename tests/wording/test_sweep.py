"""Random formulas on the bundled data: no forbidden wording and no broken text anywhere in the report."""

import random
import re

import pytest

import reportgen
from reportgen import document
from tests.support import bundled

FORBIDDEN = {
    "a claim of cause": r"\b(effects?|causes?|caused|impacts?|leads? to|will (in|de)crease|due to)\b",
    "a misread test": r"\b(accept(s|ed)?|proves?|no relationship|assumptions? holds?|insignificant)\b|p = 0\.000\b",
    "a value that is not one": r"\b(nan|NaN|inf|None)\b|−0(\.0+)?(?![\d.,])|\de[-+]\d|(?<![\w)])-\d",
    "an undefined value in a sentence": r"(is|to|of|about|=) —",
    "a doubled word": r"\b([a-z]+) \1\b",
    "a wrong article": r"\ba (?!uni|one)[aeiou]|\ban [bcdfgjklmnpqrstvwyz]",
    "a wrong number": r"(?<![\d.,])\b(1|one) (rows|steps|digits|units|points|levels|predictors|models|years)\b",
    "stray punctuation": r"  | [,;:]| \.(?! in a)|[,;:]{2}|\.\.|,\.|\(\)|\( | \)|[{}]",
}
SETS = {
    "housing": ("price", ["room_num", "lstat", "nox", "distance", "tax", "age"], ["river", "factor(highway_access)"]),
    "penguins": ("body_mass_g", ["bill_length_mm", "flipper_length_mm", "year"], ["species", "sex", "island"]),
    "longley": ("employed", ["gnp", "year", "unemployed", "deflator"], ["I(year > 1954)"]),
}
FORMS = ["{}"] * 6 + ["log({})", "sqrt({})", "poly({}, 2)", "center({})", "scale({})", "{}^2", "I(1 / {})"]


def random_model(rng, name):
    response, numbers, categories = SETS[name]
    pool = [rng.choice(FORMS).format(number) for number in numbers] + categories
    terms = rng.sample(pool, rng.choice([1, 1, 2, 2, 3]))
    right = terms[0] + "".join(rng.choice([" + ", " + ", " * ", ":"]) + term for term in terms[1:])
    left = rng.choice(["{}"] * 4 + ["log({})", "log1p({})", "sqrt({})", "scale({})"]).format(response)
    return {
        "formula": f"{left} ~ {rng.choice([''] * 7 + ['0 + '])}{right}",
        "weights": rng.choice([None] * 5 + [numbers[0]]),
        "standard_errors": rng.choice(["classical"] * 4 + ["HC3", {"cluster": numbers[1]}]),
        "predict": [{}] * rng.choice([0, 1]),
    }


def sentences(report):
    for block in report.page().document.walk():
        match block:
            case document.Paragraph(text) if block.role != "lead-in":
                yield text
            case document.Items(items):
                yield from items
            case document.Figure():
                yield from (block.caption, *(panel.alt for panel in block.panels))
            case document.Table():
                yield from filter(None, (block.caption, block.note))


@pytest.mark.parametrize("seed", range(150))
def test_random_reports(seed):
    rng = random.Random(seed)
    name = rng.choice(list(SETS))
    data = rng.choice([name, name, bundled(name).sample(rng.choice([12, 16]), random_state=seed)])
    models = [random_model(rng, name) for _ in range(rng.choice([1, 1, 2, 4]))]
    try:
        report = reportgen.report(data, models=models, validation=rng.random() < 0.2, each_predictor=rng.random() < 0.2)
    except reportgen.Refusal as error:
        assert re.search("rows to fit|too few|every row|is 666 in", str(error))
        return
    assert report.result.agrees
    for marked in sentences(report):
        text = "".join("X" if run.styles & {"code", "reference"} else run.text for run in document.runs(marked))
        text = re.sub(r"\d{4}-\d\d-\d\d", "X", text).replace("\u00a0", " ")
        faults = [fault for fault, pattern in FORBIDDEN.items() if re.search(pattern, text)]
        assert not faults, f"{faults}: {text}"
        assert re.search(r"[.?:]$", text) and text.count("(") == text.count(")"), text
        assert not re.match("(?!statsmodels)[a-z]{2}", text), text
