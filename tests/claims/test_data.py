"""What the report says of the data, before any model."""

import itertools
import re

from tests.claims import phrases
from tests.claims.cases import each_case
from tests.claims.page import only
from tests.claims.printed import NUMBER, assert_in_order, assert_printed


def numeric(case):
    return case.frame.select_dtypes("number")


def with_numeric_columns(fewest, most=99):
    return each_case(lambda case: "data" in case.shows and fewest <= numeric(case).shape[1] <= most)


def assert_strongest(said, correlations, pairs):
    first, second = max(pairs, key=lambda pair: abs(correlations.loc[pair]))
    assert {said["first"], said["second"]} == {first, second}
    assert_printed(said, {"r": correlations.loc[first, second]})


@with_numeric_columns(1)
def test_the_descriptive_table(case):
    table = case.page.table(phrases.DESCRIPTIVE)
    assert table.names == list(numeric(case))
    for name, values in numeric(case).items():
        centre = {"n": len(values), "Mean": values.mean(), "Median": values.median()}
        assert_printed(table.row(name), centre | {"SD": values.std(), "Min": values.min(), "Max": values.max()})


@with_numeric_columns(2)
def test_the_strongest_correlation_with_the_response(case):
    response, *others = numeric(case)
    pairs = [(response, other) for other in others]
    assert_strongest(phrases.CORRELATION.one(case.page.text), numeric(case).corr(), pairs)


@with_numeric_columns(3)
def test_the_strongest_correlation_among_the_predictors(case):
    pairs = itertools.combinations(list(numeric(case))[1:], 2)
    assert_strongest(phrases.CORRELATION_OF_OTHERS.one(case.page.text), numeric(case).corr(), pairs)


@with_numeric_columns(2, 4)
def test_the_correlations_in_the_scatter_matrix(case):
    panel, correlations = only(case.page.figure(phrases.SCATTER_MATRIX).panels, "panel"), numeric(case).corr()
    texts = sorted(panel.texts, key=lambda text: (text.y, text.x))
    cells = [phrases.CORRELATION_CELL.one(t.words)["r"] for t in texts if phrases.CORRELATION_CELL.is_in(t.words)]
    assert_in_order(cells, [correlations.loc[pair] for pair in itertools.combinations(correlations, 2)])


@with_numeric_columns(5)
def test_the_correlation_map(case):
    panel, correlations = only(case.page.figure(phrases.CORRELATION_MAP).panels, "panel"), numeric(case).corr()
    names = sorted((text for text in panel.texts if not re.fullmatch(NUMBER, text.words)), key=lambda text: text.y)
    assert {name.words for name in names} == set(correlations)
    for index, name in enumerate(names):
        beside = [text for text in panel.texts if abs(text.y - name.y) < 2 and text is not name]
        cells = [text.words for text in sorted(beside, key=lambda text: text.x)]
        assert_in_order(cells, [correlations.loc[name.words, earlier.words] for earlier in names[:index]])


@each_case(lambda case: "data" in case.shows and numeric(case).shape != case.frame.shape)
def test_the_counts_of_levels(case):
    for name, values in case.frame.select_dtypes(exclude="number").items():
        said = phrases.LEVELS.one(case.page.text, name)
        assert_printed(said, {"count": values.nunique()})
        counts = {level["level"]: int(level["count"]) for level in phrases.LEVEL_COUNT.every(said["levels"])}
        assert counts == values.value_counts().to_dict()
