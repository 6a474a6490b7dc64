"""Every pattern by which a claim is found. When the report is reworded, this is the file to change.

A pattern holds only as many words as it takes to know the claim. In it, `{n:size}` is a number that is read back as
"size", `{p}` is a p-value, `{f}` an F test, `{ci}` an interval, and ` … ` any words within the sentence. `{name}` is
the column that the test asks about. A group called "no" is there if the verdict is negative.
"""

import re

from tests.claims.printed import NUMBER

_SHORTHAND = {
    "{f}": r"F\({n:df}, {n:df_residual}\) = {n:f}, {p}",
    "{ci}": r"\({n:level} CI {n:low} to {n:high}\)",
    "{p}": r"p (?P<p>[<>=] \d\.\d+)",
    " … ": r"(?:(?!\. ).)*?",
}
_COUNT = r"\d+|no|one|two|three|four|five|six|seven|eight|nine"


class Phrase:
    """Finding nothing is a failure. A claim that must be absent is checked with `is_in`."""

    def __init__(self, pattern):
        for short, full in _SHORTHAND.items():
            pattern = pattern.replace(short, full)
        self._pattern = re.sub(r"\{n:(\w+)\}", lambda found: f"(?P<{found[1]}>{NUMBER})", pattern)

    def _search(self, text, name):
        return list(re.finditer(self._pattern.replace("{name}", re.escape(name)), text, re.IGNORECASE))

    def is_in(self, text, name=""):
        return bool(self._search(text, name))

    def every(self, text, name=""):
        found = self._search(text, name)
        assert found, f"Nothing matches {self._pattern!r} ({name}) in:\n{text}"
        return [match.groupdict() for match in found]

    def one(self, text, name=""):
        found = self.every(text, name)
        assert len(found) == 1, f"{len(found)} places match {self._pattern!r} ({name}) in:\n{text}"
        return found[0]

    def lines(self, text, name=""):
        """The paragraphs and list items that have the phrase."""
        self.every(text, name)
        return [line for line in text.splitlines() if self.is_in(line, name)]

    def line(self, text, name=""):
        self.one(text, name)
        return self.lines(text, name)[0]


# The sign that a word stands for
SIGNS = {
    **dict.fromkeys(("higher", "above", "right", "widens", "peak", "cap", "highest"), 1),
    **dict.fromkeys(("lower", "below", "left", "narrows", "low point", "floor", "lowest"), -1),
}

# Headings
SUMMARY = "Summary"
COMPARISON = "Compar"
EACH_PREDICTOR = "Each predictor"
VALIDATION = "new rows"
DESCENT = "Gradient descent"
WORKED_LINE = "Least squares for"
WORKED_MATRIX = "normal equations"
WORKED_TESTS = "tests for"

# Captions of tables
COEFFICIENTS = "Coefficients"
ANOVA = "Analysis of variance"
ANSWERS = "Estimates of"
DESCRIPTIVE = "numeric variables"
SINGLES = "simple regression"
SIDE_BY_SIDE = "side by side"
NESTED_TESTS = "Nested"
UNUSUAL_ROWS = "unusual rows"
SURVIVAL = "Conclusions"
PREDICTION_ERRORS = "error .* prediction"
FIRST_STEPS = "first steps"
CROSS_CHECK = "Three answers"

# Captions of figures, and labels in legends
SCATTER_MATRIX = "pair’s scatter"
CORRELATION_MAP = "Correlations between"
FITTED_CURVE = "fitted (line|curve)"
CURVE_PER_SETTING = "fitted values at"
GROUP_MEANS = "fitted value at"
COEFFICIENT_PLOT = "Each coefficient"
ADDED_VARIABLES = "Added-variable"
SHARED_CURVES = "models that use only"
SINGLE_LINES = "its own least-squares line"
RESIDUALS = "Residuals of"
LEVERAGE = "leverage"
HELD_OUT = "test rows"
RATES = "several learning rates"
PROGRESS = r"loss of {model} .*weights"
PARABOLA = "loss against one weight"
LOG_SCALE, LOSS_AXIS = "log scale", "Loss"
FITTED_LABEL, MEAN_LABEL, NEW_CASE_LABEL = "Fitted", "mean", "new case"
BANDS = Phrase(r"shaded … {n:mean_level} confidence interval … dashed … {n:case_level} prediction interval")
ADDED_SLOPE = Phrase(r"for (?P<name>\S+), with slope {n:slope}")
COEFFICIENT_PLOT_ALT = Phrase(r"^Coefficient plot")
LARGEST_DIFFERENCE = Phrase(r"largest difference goes with (?P<name>\S+)\.")

# The data
CORRELATION = Phrase(r"correlation (?:of|with) (?P<first>\w+) (?:with|is that of) (?P<second>\w+) … r = {n:r}")
CORRELATION_OF_OTHERS = Phrase(r"between (?P<first>\w+) and (?P<second>\w+) \(r = {n:r}")
CORRELATION_CELL = Phrase(r"^r = {n:r}$")
LEVELS = Phrase(rf"\b{{name}} has (?P<count>{_COUNT}) levels: (?P<levels>[^.]*)")
LEVEL_COUNT = Phrase(r"“(?P<level>\w+)” \({n:count}\)")

# A model's equation, and the note under its coefficients
EQUATION = Phrase(r"^predicted (?P<response>\S+) = (?P<terms>.*)")
EQUATION_TERM = Phrase(r"(?:^|(?P<sign>[−+]) ){n:size}(?: × (?P<name>.+?))?(?= [−+] |$)")
FIT_NOTE = Phrase(
    r"n = {n:n}; R\^2 = {n:r_squared}(?P<uncentred> \(uncentred\))?; adjusted R\^2 = {n:adjusted};"
    r" … error = {n:sigma} on {n:df} df … AIC = {n:aic}; BIC = {n:bic}"
)
F_TEST = Phrase("{f}")
REFERENCE = Phrase(r"Reference: … “(?P<level>\w+)” for {name}\b")

# Readings
DIFFERENCE = Phrase(
    r"{n:size} (?P<direction>higher|lower)(?P<where>(?:(?!higher|lower)[^()\n])*)\({n:level} CI "
    r"{n:first}(?: (?P<first_direction>higher|lower))? to {n:second}(?: (?P<second_direction>higher|lower))?\)"
)
NO_DIFFERENCE = Phrase(r"compatible with no difference")
UNCLEAR_CASES = Phrase(r"\. (?:(?P<all>In each case)|(?P<which>(?:(?!\. ).)*?)), the data are compatible with no diff")
STEP = Phrase(rf"whose {{name}} is (?P<step>one|{NUMBER})(?: \w+)? (?P<direction>higher|lower)")
AGAINST_LEVEL = Phrase(r"compared with \w+ (?:whose {name} is|with(?= “\w+” for {name}\b)) “(?P<reference>\w+)”")
OTHER_LEVEL = Phrase(r"those with “(?P<level>\w+)”")
TWO_LEVELS = Phrase(r"with “(?P<level>\w+)” for {name}\b … than those with “(?P<reference>\w+)”")
LEVEL = Phrase(r"“(?P<level>\w+)”")
SETTING = Phrase(r"where \w+ is (?:“(?P<level>\w+)”|(?P<mean>at its mean of )?{n:value})")
HELD_AT_MEAN = Phrase(r"\b{name} held at its mean of {n:value}")
CURVE_FIRST = Phrase(r"whose {name} is {n:end} have … than those at {n:start}")
CURVE_NEXT = Phrase(r"From {n:start} to {n:end} the fitted value")
CURVE_SLOPE = Phrase(r"(?<= )(?=[−+]){n:slope} at {n:at}")
TURN = Phrase(r"a (?P<kind>peak|low point) at about {n:at}")
SIGN_FLIP = Phrase(
    r"Alone, {name} has a slope of {n:alone}; … has {n:adjusted}\..*?gap of {n:gap} … from (?P<parts>.*?)"
    r"(?:; the other terms add {n:rest})?\.(?!\d)"
)
FLIP_PART = Phrase(r"(?P<term>\w+) \({n:part}\)")

# The model as a whole
EXPLAINED = Phrase(r"accounts? for {n:share} of the variation in (?P<response>[^,]+)")
TYPICAL_ERROR = Phrase(r"typical \w+ (?:lies|is a (?P<factor>factor) of) about {n:size}")
UNCENTRED = Phrase(r"R\^2 \({n:r_squared}\) is measured about zero … about the mean, (?:it is {n:centred}|.*worse)")
INTERCEPT = Phrase(r"(?:intercept gives|model estimates) the (?P<geometric>geometric)? … : {n:value} {ci}")

# Verdicts
SLOPE_VERDICT = Phrase(r"is (?P<no>not )?statistically significant at the {n:alpha} … t\({n:df}\) = {n:t}, {p}")
OVERALL_VERDICT = Phrase(r"model (?:fits|(?P<no>does not) fit \w+) better than the mean … {f}")
FACTOR_VERDICT = Phrase(r"joint test (?:shows|(?P<no>does not) show) … {f}")
INTERACTION_VERDICT = Phrase(r"(?:There is evidence|data (?P<no>do not) \w+ show) that … var(?:y|ies) with … {f}")
ASKED_VERDICT = Phrase(r"coefficients? of (?P<terms>.+?) (?:is|are) … is (?P<no>not )?rejected at the {n:alpha} … {f}")
NESTED_VERDICT = Phrase(
    r"(?P<larger>Model \d) contains (?P<smaller>Model \d) … by {n:gain}; … "
    r"(?:fits|(?P<no>does not) fit) significantly better … {f}"
)
SINGLES_VERDICT = Phrase(
    rf"\. (?:(?P<count>{_COUNT})(?: of the (?P<total>{_COUNT}))?|(?:all )?the) associations? (?:is|are) "
    r"significant at the {n:alpha}"
)
CLOSEST_SINGLE = Phrase(r"closest fit is with (?P<name>\w+) … {n:share} of the variation")
WORKED_F_VERDICT = Phrase(
    r"On {n:df} and {n:df_residual} degrees … {p}, so H0 is (?P<no>not )?rejected at the {n:alpha} level: (?P<why>.*)"
)
WORKED_T_VERDICT = Phrase(
    r"On {n:df} degrees … critical value is {n:critical} and {p}, so H0 is (?P<no>not )?rejected at the {n:alpha} "
    r"level: (?P<why>.*)"
)
WORKED_T_TERM = Phrase(r"t test for the coefficient of (?P<name>\S+)")
EVIDENCE = Phrase(r"there is evidence")

# Answers
PREDICTION = Phrase(
    r"predicted [\w ]+ is {n:value}\. … {n:mean_level} confidence interval for the (?P<geometric>geometric )?mean"
    r" … {n:low} to {n:high}; … {n:case_level} prediction interval … {n:case_low} to {n:case_high}"
)
OUTSIDE = Phrase(r"outside the data")
DATA_RANGE = Phrase(r"\b{name} runs only from {n:low} to {n:high}")
HELD_AT = Phrase(r"not given .*\b{name} at {n:value}")
CHANGE = Phrase(r"rather than")
MOVE = Phrase(r"\b{name} is “?(?P<end>[^\s”]+)”? rather than “?(?P<start>[^\s”,]+)")

# Comparing and validating
PREFERRED = Phrase(r"(?P<name>Model \d) is the (?:one to prefer|(?P<safer>safer) one) for prediction")
AIC_GAP = Phrase(r"AIC is (?:lower than|(?P<close>within 2) of) that of (?P<rival>Model \d)(?: … by {n:gap})?")
SAFER = Phrase(r"AIC favours (?P<rival>Model \d) … error is {n:worse} against {n:better}")
FAVOURS = Phrase(r"{name}(?:(?: and [\w -]+)? agrees?| favours (?P<name>Model \d))")
PREFERRED_ON_PAGE_ONE = Phrase(r"(?:The first,|(?P<name>Model \d) (?:is|adds)) … is the one to prefer")
TEST_ERROR = Phrase(r"error of (?P<name>Model \d) is {n:error}, (?:{n:gain}|(?P<no>no)) smaller than")
SPLITS = Phrase(r"runs from {n:low} to {n:high}\. The cross-validated {n:cross_validated}")

# Checking a model
BREUSCH_PAGAN = Phrase(r"Breusch–Pagan[ \w()]*χ²\({n:df}\) = {n:statistic}, {p}")
WHITE = Phrase(r"White[ \w()]*χ²\({n:df}\) = {n:statistic}, {p}")
SHAPIRO_WILK = Phrase(r"Shapiro–Wilk … W = {n:statistic}, {p}")
RESET = Phrase(r"RESET … {f}")
DURBIN_WATSON = Phrase(r"Durbin–Watson {n:statistic}")
MEAN_LEVERAGE = Phrase(r"Mean leverage is {n:mean}")
SPREAD = Phrase(r"residuals (?P<direction>widens|narrows) with the fitted values … {n:ratio} times")
SKEW = Phrase(r"skewed to the (?P<side>left|right) \(skewness {n:skewness}, excess kurtosis {n:kurtosis}")
PILE = Phrase(r"{n:count} \w+ have exactly the (?P<end>highest|lowest) \w+, {n:value}, … a (?P<kind>cap|floor)")
OUTLIER = Phrase(r"Row {n:row} lies {n:size} standard errors (?P<side>above|below)")
CURVATURE = Phrase(r"bend (?P<way>up|down)wards along {name}: … would account for {n:share}")
NO_SIGN = Phrase(r"no clear sign of … {name}")
INFLUENTIAL = Phrase(
    r"influential row\. … [Rr]ow {n:row}\b"
    r".*?coefficient of (?P<name>\S+) goes from {n:before} to {n:after}"
)
SURVIVES = Phrase(
    r"survive\? (?:(?P<yes>Yes|Its significance does.*?|It passes.*?|These checks cannot say.*?)"
    r"|(?P<partly>Not entirely)|No)\."
)
SURVIVES_WITHOUT = Phrase(r"stays? significant … without row {n:row}")
_P_MOVES = r"{name} \(p goes from (?P<before>(?:< )?[\d.]+) to (?P<after>[\d.]+)\) … does not survive "
FAILS_HC3 = Phrase(_P_MOVES + "HC3")
FAILS_WITHOUT = Phrase(_P_MOVES + r"the removal of row {n:row}")
MASKED = Phrase(r"Without row {n:row}, (?P<name>\S+) would become significant")

# Gradient descent
RATE = Phrase(r"at rate {n:rate}")
CONVERGED = Phrase(r"At rate {n:rate} descent converged \w+ {n:steps} steps, to a loss of {n:loss}")
STOPPED = Phrase(
    r"After {n:steps} steps at rate {n:rate} descent has not converged: the loss is {n:excess} above its minimum, "
    r"(?P<name>\S+) is {n:reached} against {n:exact}"
)
DIVERGED = Phrase(r"At rate {n:rate} descent diverged.*stable only at rates below {n:limit}")
TEXTBOOK = Phrase(r"would have stopped at step {n:step}, where (?P<name>\S+) is {n:reached} against {n:exact}")
STABLE_BELOW = Phrase(r"stable below a rate of {n:limit}")
RATE_LABEL = Phrase(r"^{n:rate}: (?P<behaviour>\w+)")
LEAST_LOSS = Phrase(r"not zero but {n:loss}")
AGREEMENT = Phrase(r"agree with statsmodels to at least {n:digits}(?: … (?P<no>did not converge)| … descent to)")
