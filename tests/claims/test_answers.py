"""The predictions and changes that a spec asks for, in sentences and in their table."""

from tests.claims import phrases
from tests.claims.cases import each_model, these_models
from tests.claims.printed import assert_printed
from tests.claims.reading import assert_difference

asks_for_predictions = each_model(lambda model: "predict" in model.spec)
asks_for_changes = each_model(lambda model: "changes" in model.spec)
COLUMNS = ("Estimate", "CI lower", "CI upper", "PI lower", "PI upper")


def with_both_intervals(fit, case):
    mean, new = fit.mean_at(case), fit.new_case_at(case)
    return [mean.value[0], mean.low[0], mean.high[0], new.low[0], new.high[0]]


def is_outside(fit, case):
    return any(not fit.frame[name].min() <= given <= fit.frame[name].max() for name, given in case.items())


@asks_for_predictions
def test_predictions_in_sentences(model):
    fit, level = model.fit, 100 * model.case.confidence
    for passage, case in zip(phrases.PREDICTION.lines(model.section.text), model.spec["predict"], strict=True):
        said = phrases.PREDICTION.one(passage)
        values = [fit.unlogged(value) * model.multiple for value in with_both_intervals(fit, case)]
        assert_printed(said, dict(zip(("value", "low", "high", "case_low", "case_high"), values, strict=True)))
        assert_printed(said, {"mean_level": level, "case_level": level})
        assert bool(said["geometric"]) == fit.is_logged
        assert phrases.OUTSIDE.is_in(passage) == is_outside(fit, case)
        for name in fit.typical.keys() - case.keys():
            assert_printed(phrases.HELD_AT.one(passage, name), {"value": fit.typical[name]})


@asks_for_predictions
def test_predictions_in_the_table(model):
    rows = iter(model.section.table(phrases.ANSWERS).records)
    for case in model.spec["predict"]:
        row, values = next(rows), with_both_intervals(model.fit, case)
        assert row["Case"] == ", ".join(f"{name} = {given}" for name, given in case.items())
        assert_printed(row, dict(zip(COLUMNS, values, strict=True)))
        if model.fit.is_logged:
            assert_printed(next(rows), dict(zip(COLUMNS, model.fit.unlogged(values), strict=True)))


@asks_for_changes
def test_changes_in_sentences(model):
    for passage, change in zip(phrases.CHANGE.lines(model.section.text), model.spec["changes"], strict=True):
        assert_difference(phrases.DIFFERENCE.one(passage), model.fit.change(change["from"], change["to"]), model)
        for name, end in change["to"].items():
            said = phrases.MOVE.one(passage.replace("−", "-"), name)
            assert said == {"start": str(change["from"][name]), "end": str(end)}


@asks_for_changes
def test_changes_in_the_table(model):
    changes = model.spec["changes"]
    for row, change in zip(model.section.table(phrases.ANSWERS).records[-len(changes) :], changes, strict=True):
        true = model.fit.change(change["from"], change["to"])
        assert_printed(row, dict(zip(COLUMNS[:3], true.with_limits, strict=True)))


@these_models("rising-1")
def test_the_range_beyond_which_a_case_is_an_extrapolation(model):
    x = model.fit.frame["x"]
    assert_printed(phrases.DATA_RANGE.one(model.section.text, "x"), {"low": x.min(), "high": x.max()})
