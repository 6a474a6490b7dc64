"""The stated limits. docs/data.md lists them for users."""

from reportgen.errors import refusal

SPEC_BYTES = 256_000
SPEC_VALUES = 20_000  # after aliases are expanded
NESTING = 30  # of a spec, and of brackets in a formula
FORMULA_TOKENS = 5_000
EXPRESSION_TOKENS = 200  # inside one I(), function call or filter
MODELS = 50
COEFFICIENTS = 1_000
LEVELS = 1_000
POWER = 20
COLUMNS = 10_000
LINE_BYTES = 1_000_000
UNPACKED_WORKBOOK_BYTES = 500_000_000
UNPACKED_TEXT_BYTES = 20_000_000_000
STEPS = 1_000_000
FOLDS = 1_000
CASES = 200  # in one `predict`, `changes` or `tests` list
# Squares of squares of these stay inside the range of a float.
LARGEST_VALUE = 1e60
SMALLEST_SCALE = 1e-60


def enforce(count: int, limit: int, what: str, fix: str = "", where: str = "") -> None:
    """Refuses a count of `what` that is over its limit."""
    if count > limit:
        raise refusal(f"There are more than {limit:,} {what}, which is the limit.", fix, where)
