"""Sentences on a model's kind of standard errors, and on where other programs print something else."""

from collections.abc import Sequence

from reportgen.document import code, italic
from reportgen.result.estimates import Test
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.differences import f_clause
from reportgen.wording.grammar import counted, number_word, when

_F, _T, _G = italic("F"), italic("t"), italic("G")
_N_LESS_K = f"{italic('n')} − {italic('k')}"


def error_note(model: Model) -> str:
    """For the table of coefficients. Classical errors go without saying."""
    if model.cluster:
        clusters = f"clustered by {code(model.cluster)} ({digits.count(model.clusters)} clusters)"
        return f"Standard errors are {clusters}, so tests and intervals have {digits.count(model.test_df)} df."
    if model.error_kind == "newey_west":
        return f"Standard errors are Newey–West, with {counted(model.lags, 'lag')}."
    return when(model.error_kind != "classical", f"Standard errors are robust ({model.error_kind}).")


def why_no_test(test: Test) -> str:
    """A clause to follow a statement that there is no test, where the clusters are the reason."""
    if not (test.has_too_few_clusters and test.df_residual is not None):
        return ""
    clusters, most = counted(test.df_residual + 1, "cluster", True), number_word(test.df_residual)
    return f": it has {counted(test.df, 'restriction', True)}, and {clusters} support at most {most}"


def error_methods(models: Sequence[Model]) -> list[str]:
    """What the kinds of errors in this report assume, and how they are computed."""
    kinds = {model.error_kind for model in models}
    dependent = {"cluster": "within a cluster", "newey_west": "up to the stated number of rows apart"}
    allowed = " or ".join(where for kind, where in dependent.items() if kind in kinds)
    sentences = [
        f"They assume that the model’s form is right and that rows are independent"
        f"{when(allowed, f', except {allowed}')}; "
        f"{when('classical' in kinds, 'classical errors also assume equal variance, and ')}"
        "prediction intervals assume normal errors."
    ]
    if "cluster" in kinds:
        sentences.append(
            f"With {_G} clusters, errors are HC1 with the factor {_G}/({_G} − 1), "
            f"and tests and confidence intervals have {_G} − 1 degrees of freedom."
        )
    if "newey_west" in kinds:
        sentences.append(
            f"Newey–West errors have Bartlett weights and the factor {italic('n')}/({_N_LESS_K}), for {italic('k')} "
            "coefficients; lags count the rows that are used, in the order of the file."
        )
    wald = f"Where errors are not classical, the overall, term and nested {_F} tests are Wald tests with those errors."
    return sentences + when(kinds != {"classical"}, [wald])


def error_conventions(models: Sequence[Model]) -> list[str]:
    """Where R and statsmodels, by default, treat errors that are not classical in another way."""
    robust = [model for model in models if model.error_kind != "classical"]
    if not robust:
        return []
    examples = (
        f": for {model.name}, {code('summary()')} gives {f_clause(model.tests.classical)}"
        for model in robust
        if model.tests and model.tests.classical.is_defined
    )
    lines = [
        f"R’s {code('summary()')} and {code('anova()')} always use classical errors{next(examples, '')}.",
        f"With robust errors, statsmodels uses the normal distribution unless it is asked for {_T}.",
    ]
    if clustered := next((model for model in robust if model.cluster), None):
        lines.append(
            f"R’s {code('coeftest()')} tests clustered errors on {_N_LESS_K} degrees of freedom, which gives smaller "
            f"{italic('p')}-values. For {clustered.name}, {code(f'df = {clustered.test_df}')} "
            "matches this report and Stata."
        )
    if any(model.error_kind == "newey_west" for model in robust):
        lines.append(
            f"R’s {code('NeweyWest()')} prewhitens, and leaves out the factor {italic('n')}/({_N_LESS_K}). "
            f"Given the lag and {code('prewhite = FALSE, adjust = TRUE')}, it matches this report and Stata."
        )
    return lines
