"""Sentences on which model to prefer."""

from reportgen.result.comparison import PredictionError, Preference, PreferenceByError
from reportgen.result.whole import Result
from reportgen.wording.digits import fixed, precise
from reportgen.wording.grammar import agree, capitalised, counted, listed, when
from reportgen.wording.vocabulary import Vocabulary


def by_error(preference: PreferenceByError, result: Result, words: Vocabulary) -> list[str]:
    """The verdict across scales or rows, and how it was reached."""
    quantity, (best, *others) = words.of(preference.measured), preference.errors
    models = [result.model(name) for name in preference.candidates]
    among = when(len(models) < len(result.models), f"Of {listed(preference.candidates)}, ")
    is_undone = any(model.formula.response != preference.measured for model in models)
    scale = when(is_undone, f"on the scale of {quantity.the} itself, ")
    rivals = listed([f"{quantity.difference(other.rmse, 4)} for {other.model}" for other in others])
    errors = f"{quantity.difference(best.rmse, 4)}, against {rivals}"
    verdict = f"{among}{best.model} is the one to prefer for prediction{when(preference.is_close, ', but only just')}"
    sentences = [f"{verdict}: {scale}its {when(models[0].weights, 'weighted ')}leave-one-out RMSE is {errors}."]
    if preference.has_fewer_rows:
        share = f"{counted(preference.n, 'row')} that {'both' if len(models) == 2 else 'all of them'} use"
        sentences.append(f"For this, each model is fitted to the {share}.")
    if count := preference.unpredictable:
        left_out = (
            f"{counted(count, 'row', True)} that the others cannot predict {agree(count, 'is', 'are')} not counted."
        )
        sentences.append(capitalised(left_out))
    if undone := [text for error in preference.errors if (text := _undoing(error, result))]:
        sentences.append(f"Predictions return to that scale as means, by Duan’s smearing: {'; '.join(undone)}.")
    return sentences


def _undoing(error: PredictionError, result: Result) -> str:
    model = result.model(error.model)
    if model.scale.is_square_root:
        added = f"the mean squared residual ({precise(error.smearing)}) is added"
        return f"for {model.name}, the fitted value is squared and {added}"
    if not model.scale.log_base:
        return ""
    return (
        f"for {model.name}, the antilog of the fitted value is multiplied by the mean antilog of the residuals "
        f"({precise(error.smearing)}){when(model.scale.log_offset, ', and 1 is taken off')}"
    )


def by_aic(preference: Preference, result: Result) -> str:
    """The verdict among models of the same response on the same rows."""
    choice, rival, candidates = preference.choice, preference.rival, preference.candidates
    among = when(len(candidates) < len(result.models), f"Of {listed(candidates)}, ")
    if preference.reason == "safer":
        worse, better = (precise(result.model(name).fit.loo_rmse) for name in (rival, choice))
        return (
            f"{among}{choice} is the safer one for prediction. AIC favours {rival}, but that predicts "
            f"left-out rows much worse: its error is {worse} against {better}."
        )
    if preference.reason == "equal":
        return f"{choice} and {rival} fit equally well."
    close = f"within {preference.close_within} of that of {rival}, which is too close to call"
    next_best = when(len(candidates) > 2, ", the next best,")
    why = {
        "smaller": f"its AIC is {close}, and it has fewer coefficients",
        "close": f"its AIC is the lowest, but {close}",
        "clear": f"its AIC is lower than that of {rival}{next_best} by {fixed(preference.aic_gap, 1)}",
    }[preference.reason]
    return f"{among}{choice} is the one to prefer for prediction: {why}. {capitalised(_other_votes(preference))}."


def _other_votes(preference: Preference) -> str:
    votes = {"BIC": preference.lowest_bic, "the leave-one-out error": preference.lowest_loo}
    same = [measure for measure, winner in votes.items() if winner == preference.choice]
    other = listed(
        [f"{measure} favours {winner}" for measure, winner in votes.items() if winner and measure not in same]
    )
    if not same:
        return f"however, {other}"
    return f"{listed(same)} {agree(len(same), 'agrees', 'agree')}{when(other, f', but {other}')}"
