"""One F test and one t test, worked by hand."""

from reportgen.document import Block, Equation, Fraction, Paragraph, Part, Section, code, italic, sub
from reportgen.result.estimates import Verdict
from reportgen.result.model import Model
from reportgen.sections.context import Context
from reportgen.wording import digits
from reportgen.wording.digits import EQUALS, NBSP, precise, worked
from reportgen.wording.grammar import counted, when

_NULL, _ALTERNATIVE = italic("H") + sub("0"), italic("H") + sub("1")


def worked_tests(model: Model, context: Context) -> list[Section]:
    """Of all slopes, and of the first. Sums of squares give the F test only where the errors are classical."""
    if not (model.tests and model.working and model.tests.classical.is_defined):
        return []
    t_test = _t_test(model.working.critical_t, model, context)
    if model.tests.overall.is_wald:
        return when(t_test, [Section("worked-tests", f"A test for {model.name}", t_test)])
    return [
        Section("worked-tests", f"Two tests for {model.name}", _f_test(model.tests.overall, model, context) + t_test)
    ]


def _hypotheses(null: str, alternative: str) -> str:
    return f"{_NULL}: {null}, against {_ALTERNATIVE}: {alternative}"


def _decision(p: float, is_significant: bool, model: Model, context: Context) -> str:
    verdict = "rejected" if is_significant else "not rejected"
    return f"{digits.p_clause(p)}, so {_NULL} is {verdict} at the {context.words.test_level(model)} level"


def _f_test(test: Verdict, model: Model, context: Context) -> list[Block]:
    fit, k = model.fit, "1"
    claim, evidence = _hypotheses("the slope is zero", "it is not"), "the slope is not zero"
    if test.df > 1:
        k, evidence = italic("k"), "not every slope is zero"
        claim = _hypotheses(f"all {k}{EQUALS}{test.df} slopes are zero", "at least one is not")
    about = "its mean" if model.formula.intercept else "zero"
    opening = f"The overall {italic('F')} test is of {claim}. With TSS the sum of squares of the response"
    parts: list[Part] = [
        f"{italic('F')} =",
        Fraction(f"(TSS − RSS) / {k}", f"RSS / ({italic('n')} − {k}{when(model.formula.intercept, ' − 1')})"),
        "=",
        Fraction(f"({worked(fit.tss)} − {worked(fit.rss)}) / {test.df}", f"{worked(fit.rss)} / {digits.count(fit.df)}"),
        f"= {precise(test.statistic, 5)}",
    ]
    meaning = f"there is evidence that {evidence}" if test.is_significant else "the data are compatible with no slope"
    decision = _decision(test.p_value, test.is_significant, model, context)
    closing = f"On {test.df} and {digits.count(fit.df)} degrees of freedom, {decision}: {meaning}."
    return [Paragraph(f"{opening} about {about},", "lead-in"), Equation(parts), Paragraph(closing)]


def _t_test(critical: float, model: Model, context: Context) -> list[Block]:
    tested = [
        model.coefficients[position] for position in model.slopes if model.coefficients[position].estimate.is_tested
    ]
    if not tested:
        return []
    estimate, b, beta = tested[0].estimate, italic("b"), italic("β")
    claim = _hypotheses(f"{beta}{EQUALS}0", f"{beta}{NBSP}≠{NBSP}0")
    opening = f"The {italic('t')} test for the coefficient of {code(tested[0].name)} is of {claim}:"
    numbers = Fraction(precise(estimate.value, 6), precise(estimate.std_error, 6))
    parts: list[Part] = [
        f"{italic('t')} =",
        Fraction(b, f"SE({b})"),
        "=",
        numbers,
        f"= {precise(estimate.statistic, 5)}",
    ]
    meaning = "the data are compatible with a coefficient of zero"
    if estimate.excludes_zero:
        meaning = "there is evidence that this coefficient is not zero"
    meaning += when(len(model.slopes) > 1, ", given the other terms")
    decision = _decision(estimate.p_value, estimate.excludes_zero, model, context)
    closing = f"On {counted(model.test_df, 'degree')} of freedom the two-sided critical value is {precise(critical)}"
    return [Paragraph(opening, "lead-in"), Equation(parts), Paragraph(f"{closing} and {decision}: {meaning}.")]
