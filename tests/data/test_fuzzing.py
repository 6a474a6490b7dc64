"""Seeded nonsense gives a result or a refusal, and nothing else."""

import random

import pytest

import reportgen
from tests.support import random_frame

SEEDS = 3
FRAME = random_frame(0, 25).assign(p=range(1, 26))
PIECES = [
    *("x1", "x2", "group", "p", "y", "X1", "`x2`", ".", "0", "1", "2", "0.5", "1e400", "'a'", '"', "`", "é", "²", "\0"),
    *("+", "+", "+", "-", "*", ":", "^", "**", "/", "(", ")", ")", ",", "~", "==", "<", "and", "|", " ", "\n", "\\"),
    *("log(", "I(", "poly(", "C(", "center(", "scale(", "exp(", "sqrt(", "eval("),
]
CELLS = [
    *("1", "2", "-3", "4.5", "1,5", "1,234", "1.234", "1e5", "1e-400", "9" * 400, "$5", "5%", "(2)", "3-", "0x1F"),
    *("", " ", "NA", "None", "?", "-", "inf", "TRUE", "a", "A ", "Total", "Mean", "#x", '"', '"a,b"', "é", "٣", "\t"),
    *("2024-01-31", "2024-13-45", "1/2/2024", "31/12/99", "0001-01-01", "9999-12-31T23:59", "Jan 2024", "12:30", ";"),
]
SPEC = """title: T
data: line
columns: {x: {label: size, unit: $1000}}
confidence: 0.9
filter: x > 0
models:
  - formula: y ~ x
    weights: x
    standard_errors: HC1
    predict: [{x: 2}]
    changes: [{from: {x: 1}, to: {x: 2}}]
    tests: [[x]]
gradient_descent: {learning_rate: 0.1, steps: 5, start: [0, 1], batch_size: 2, momentum: 0.5}
seed: 1
omit: [code]
"""
YAML = [*"[]{}:-,&*!|>'\"#%@\n\t~0y", "  ", "<<: ", "null", "1e999", "-1", ".nan", "*a", "&a ", "---\n", "\x85", "? "]


def survives(*arguments, **keys):
    """Whether there was a result. Anything but a refusal fails the test."""
    try:
        report = reportgen.report(*arguments, **keys)
    except reportgen.Refusal as error:
        assert str(error).strip()
        return False
    report.to_dict()
    report.page()
    return True


def tree(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice(PIECES[:12])
    left, right = tree(rng, depth - 1), tree(rng, depth - 1)
    return rng.choice([f"{left} {rng.choice('+++-*:^/<')} {right}", f"{rng.choice(['(', *PIECES[-9:]])}{left})"])


@pytest.mark.parametrize("seed", range(SEEDS))
def test_formulas(seed):
    rng = random.Random(seed)
    texts = [tree(rng, 3) for _ in range(150)] + ["".join(rng.choices(PIECES, k=rng.randint(1, 9))) for _ in range(150)]
    outcomes = {survives(FRAME, f"y ~ {text}") for text in texts}
    outcomes |= {survives(FRAME, f"{text} ~ x1") for text in texts[::3]}
    outcomes |= {survives(FRAME, "y ~ x1", filter=text) for text in texts[1::3]}
    outcomes |= {survives(FRAME, models={"formula": "y ~ x1", "weights": text}) for text in texts[2::3]}
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_specs(seed, write):
    rng, outcomes = random.Random(seed), set()
    for _ in range(300):
        text = SPEC
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice([*YAML, ""]) + text[at + rng.choice([0, 1, 3]) :]
        outcomes.add(survives(write(text, "a.yaml")))
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_cells(seed, write):
    rng, outcomes = random.Random(seed), set()
    for _ in range(200):
        pools = [rng.sample(CELLS, rng.randint(1, 3)) + ["1", "2", "7"] * rng.choice([0, 2]) for _ in range(2)]
        rows = [[str(rng.randint(0, 9)), *map(rng.choice, pools)] for _ in range(rng.randint(1, 12))]
        text = "\n".join(map(rng.choice(",;\t ").join, [["y", "x", "z"], *rows]))
        outcomes.add(survives(write(text), rng.choice(["y ~ x", "y ~ .", "x ~ y", "y ~ C(x)"])))
    assert outcomes == {True, False}
