"""The sentences that interpret a model: their sizes, their directions and their intervals."""

import numpy as np

from tests.claims import phrases
from tests.claims.cases import each_case, each_model, each_predictor, these_models
from tests.claims.page import only
from tests.claims.printed import assert_printed, value
from tests.claims.reading import assert_difference
from tests.claims.truth import Fit


def is_curved(fit, column):
    return f"{column}^2" in fit.terms


def has_one_slope(fit, column):
    return column not in fit.levels and not is_curved(fit, column)


def step_of(model, column):
    """The passage on a numeric predictor, and the two values that it compares."""
    text, name = model.section.text, model.case.label(column)
    said, start = phrases.STEP.one(text, name), model.fit.typical[column]
    step = phrases.SIGNS[said["direction"]] * value(said["step"])
    assert said["step"].endswith("%") == (f"log({column})" in model.fit.terms)
    return phrases.STEP.line(text, name), start, start * (1 + step / 100) if "%" in said["step"] else start + step


def setting_of(where, fit, column):
    """The value at which these words hold a predictor."""
    said = phrases.SETTING.one(where)
    if said["mean"]:
        assert_printed(said, {"value": fit.typical[column]})
        return fit.typical[column]
    return said["level"] or value(said["value"])


def assert_differences(passage, truths, model):
    """Each difference is right, and those whose intervals include zero, and no others, are said to be unclear."""
    differences = phrases.DIFFERENCE.every(passage)
    for said, true in zip(differences, truths, strict=True):
        assert_difference(said, true, model)
    unclear = [not true.is_significant for true in truths]
    assert phrases.NO_DIFFERENCE.is_in(passage) == any(unclear)
    if any(unclear) and len(truths) > 1:
        said = phrases.UNCLEAR_CASES.one(passage)
        named = [bool(said["all"]) or each["where"].split()[-1] in said["which"].split() for each in differences]
        assert named == unclear


@each_predictor(lambda fit, column: has_one_slope(fit, column) and not fit.partner(column))
def test_a_step_or_a_ratio(model, column):
    passage, start, end = step_of(model, column)
    assert_differences(passage, [model.fit.change({column: start}, {column: end})], model)


def assert_at_each_setting(passage, model, column, start, end):
    fit, partner = model.fit, model.fit.partner(column)
    settings = [setting_of(said["where"], fit, partner) for said in phrases.DIFFERENCE.every(passage)]
    if partner in fit.levels:
        assert settings == fit.levels[partner]
    else:
        assert fit.frame[partner].min() <= settings[0] < settings[1] < settings[2] <= fit.frame[partner].max()
    assert_differences(passage, [fit.change({column: start, partner: at}, {column: end}) for at in settings], model)


@each_predictor(lambda fit, column: has_one_slope(fit, column) and fit.partner(column))
def test_a_step_at_each_setting(model, column):
    passage, start, end = step_of(model, column)
    assert_at_each_setting(passage, model, column, start, end)


@each_predictor(lambda fit, column: len(fit.levels.get(column, ())) == 2 and fit.partner(column))
def test_two_levels_at_each_setting(model, column):
    passage = phrases.AGAINST_LEVEL.line(model.section.text, column)
    start, end = phrases.AGAINST_LEVEL.one(passage, column)["reference"], phrases.OTHER_LEVEL.one(passage)["level"]
    assert_at_each_setting(passage, model, column, start, end)


@each_predictor(lambda fit, column: len(fit.levels.get(column, ())) == 2 and not fit.partner(column))
def test_two_levels(model, column):
    passage = phrases.TWO_LEVELS.line(model.section.text, column)
    said = phrases.TWO_LEVELS.one(passage, column)
    assert_differences(passage, [model.fit.change({column: said["reference"]}, {column: said["level"]})], model)


@each_predictor(lambda fit, column: len(fit.levels.get(column, ())) > 2)
def test_several_levels(model, column):
    fit, passage = model.fit, phrases.AGAINST_LEVEL.line(model.section.text, column)
    reference = phrases.AGAINST_LEVEL.one(passage, column)["reference"]
    levels = [phrases.LEVEL.one(said["where"])["level"] for said in phrases.DIFFERENCE.every(passage)]
    assert [reference, *levels] == fit.levels[column]
    assert_differences(passage, [fit.change({column: reference}, {column: level}) for level in levels], model)
    if partner := fit.partner(column):
        assert_printed(phrases.HELD_AT_MEAN.one(passage, partner), {"value": fit.typical[partner]})


@each_predictor(is_curved)
def test_the_stretches_of_a_curve(model, column):
    passage = phrases.CURVE_FIRST.line(model.section.text, column)
    stretches = [phrases.CURVE_FIRST.one(passage, column), *phrases.CURVE_NEXT.every(passage)]
    for ends, said in zip(stretches, phrases.DIFFERENCE.every(passage), strict=True):
        assert_difference(said, model.fit.change({column: value(ends["start"])}, {column: value(ends["end"])}), model)


@each_predictor(is_curved)
def test_the_slopes_and_the_turn_of_a_curve(model, column):
    linear, square = model.fit.ols.params[[column, f"{column}^2"]]
    for said in phrases.CURVE_SLOPE.every(model.section.text):
        assert_printed(said, {"slope": linear + 2 * square * value(said["at"])})
    turn = phrases.TURN.one(model.section.text)
    assert phrases.SIGNS[turn["kind"]] == -np.sign(square)
    assert_printed(turn, {"at": -linear / (2 * square)})


@each_model(lambda model: model.fit.has_intercept and model.fit.terms)
def test_the_share_of_the_variation(model):
    said = phrases.EXPLAINED.one(model.section.text)
    assert said["response"] == model.case.label(model.fit.response)
    assert_printed(said, {"share": 100 * model.fit.ols.rsquared})


@each_model(lambda model: not model.fit.has_intercept)
def test_r_squared_with_no_intercept(model):
    fit, said = model.fit, phrases.UNCENTRED.one(model.section.text)
    centred = 1 - fit.ols.ssr / fit.ols.centered_tss
    assert bool(said["centred"]) == (centred >= 0)
    assert_printed(said, {"r_squared": fit.ols.rsquared} | ({"centred": centred} if centred >= 0 else {}))


@each_model()
def test_the_typical_error(model):
    fit, said = model.fit, phrases.TYPICAL_ERROR.one(model.section.text)
    assert bool(said["factor"]) == fit.is_logged
    assert_printed(said, {"size": fit.unlogged(fit.sigma / np.sqrt(fit.weights.mean())) * model.multiple})


@each_model(lambda model: model.fit.has_intercept)
def test_the_intercept_is_read_only_where_zero_lies_within_the_data(model):
    fit, text = model.fit, model.section.text
    bases = fit.x[[name for name in fit.names[1:] if not name.endswith("^2")]]
    if ((bases.min() > 0) | (bases.max() < 0)).any():
        assert not phrases.INTERCEPT.is_in(text)
    else:
        said = phrases.INTERCEPT.one(text)
        centre, low, high = fit.unlogged(fit.coefficient("Intercept").with_limits) * model.multiple
        assert_printed(said, {"value": centre, "low": low, "high": high, "level": 100 * fit.confidence})
        assert bool(said["geometric"]) == fit.is_logged


@these_models("several-1")
def test_a_sign_flip(model):
    fit, said = model.fit, phrases.SIGN_FLIP.one(model.section.text, "b")
    alone, adjusted = Fit(fit.frame, "y ~ b").coefficient("b").value, fit.coefficient("b").value
    assert_printed(said, {"alone": alone, "adjusted": adjusted, "gap": alone - adjusted})
    rest = alone - adjusted
    for part in phrases.FLIP_PART.every(said["parts"]):
        names = fit.names_in(part["term"])
        true = sum(fit.coefficient(name).value * np.polyfit(fit.x["b"], fit.x[name], 1)[0] for name in names)
        assert_printed(part, {"part": true})
        rest -= true
    assert_printed(said, {"rest": rest})


@each_case(lambda case: True)
def test_page_one_repeats_what_is_said_of_the_first_model(case):
    opening, own = case.page.section(phrases.SUMMARY).paragraphs[0], case.models[0].section.text
    for phrase in (phrases.DIFFERENCE, phrases.EXPLAINED, phrases.TYPICAL_ERROR):
        for said in phrase.every(opening):
            assert said in phrase.every(own)


@each_model(lambda model: model.in_full and len(model.fit.predictors) == 1)
def test_the_alt_text_repeats_the_reading(model):
    panel = only(model.main_figure(f"{phrases.FITTED_CURVE}|{phrases.GROUP_MEANS}").panels, "panel")
    for said in phrases.DIFFERENCE.every(panel.alt):
        assert said in phrases.DIFFERENCE.every(model.section.text)
