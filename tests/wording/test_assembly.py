"""A result stands alone, and the report's parts can be put in any order or twice."""

import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

import reportgen
from reportgen.document import Figure, Paragraph, Section, Table, plain, runs, walk
from reportgen.formats.results import to_dict
from reportgen.sections.assembly import assemble
from reportgen.sections.context import Context
from reportgen.sections.outline import OUTLINE, write
from tests.support import ROOT


@pytest.fixture(scope="module")
def result():
    return reportgen.report(ROOT / "housing.yaml", validation=True, each_predictor=True).result


def assembled(result, parts):
    context = Context(result, "rows.csv")
    return list(walk(assemble([section for _, part in parts for section in part(context)])))


def words(blocks):
    return Counter(word for block in blocks if isinstance(block, Paragraph) for word in plain(block.text).split())


def test_a_result_is_written_alike_after_pickling(result):
    copy = pickle.loads(pickle.dumps(result))
    assert to_dict(copy) == to_dict(result)
    assert words(write(copy, "rows.csv").walk()) == words(write(result, "rows.csv").walk())


@pytest.mark.parametrize("seed", range(3))
def test_parts_in_any_order_say_the_same_things(result, seed):
    shuffled = random.Random(seed).sample(OUTLINE, len(OUTLINE))
    assert words(assembled(result, shuffled)) == words(assembled(result, OUTLINE))


def test_parts_that_stand_twice_have_their_own_keys_and_explain_once(result):
    once, twice = assembled(result, OUTLINE), assembled(result, OUTLINE * 2)
    keys = [block.key for block in twice if isinstance(block, Section | Table | Figure) and block.key]
    assert len(keys) == len(set(keys))
    paragraphs = [block.text for block in twice if isinstance(block, Paragraph)]
    targets = {run.text for text in paragraphs for run in runs(text) if "reference" in run.styles}
    assert targets <= set(keys) and any("copy" in target for target in targets)
    assert words(once).total() < words(twice).total() < 2 * words(once).total()


def test_parts_that_an_estimator_lacks_are_absent(result):
    lacking = dict.fromkeys(["tests", "residual_tests", "survival", "all_clear", "descent", "working", "cross_check"])
    models = tuple(replace(model, findings=(), **lacking) for model in result.models)
    bare = replace(result, models=models, featured=models)
    titles = {section.title for section in write(bare, "rows.csv").sections}
    assert "Summary" in titles and not titles & {"Gradient descent", "Cross-check", "The working"}
    assert to_dict(bare)["models"][0]["coefficients"] == to_dict(result)["models"][0]["coefficients"]
