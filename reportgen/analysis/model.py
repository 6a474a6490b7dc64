"""Everything that is worked out for one model."""

import math
from dataclasses import dataclass

from reportgen.analysis.checking.robustness import SignFlip, Survival, check_survival, find_sign_flips
from reportgen.analysis.fitting.descent_run import Descent, run_descent
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.statsmodels_check import PendingCheck
from reportgen.analysis.fitting.validation import Validation, validate
from reportgen.analysis.preparing.selection import priority
from reportgen.analysis.questions.answers import Answers, JointTest, answer
from reportgen.analysis.questions.readings import Reading, read_model
from reportgen.data.dataset import Dataset
from reportgen.formula.terms import term_name
from reportgen.progress import announce
from reportgen.regression.crosscheck import CrossCheck
from reportgen.regression.diagnostics import Diagnostics, diagnose
from reportgen.regression.inference import AnovaRow, Inference, anova, variance_inflation
from reportgen.result.estimates import Test
from reportgen.spec.schema import Spec


@dataclass(frozen=True, eq=False)
class ModelResult:
    model: Fitted
    overall_test: Test  # classical, as R prints it
    anova: tuple[AnovaRow, ...]
    factor_tests: tuple[JointTest, ...]
    vif: dict[str, float]
    diagnostics: Diagnostics
    answers: Answers
    readings: tuple[Reading, ...]
    unread: int
    survival: Survival | None
    sign_flips: tuple[SignFlip, ...]
    descent: Descent
    validation: Validation | None
    pending_check: PendingCheck

    @property
    def cross_check(self) -> CrossCheck:
        return self.pending_check.result

    @property
    def train_rmse(self) -> float:
        return math.sqrt(self.model.fit.rss / self.model.fit.factor.weight)

    @property
    def loo_rmse(self) -> float:
        """Undefined if some row has leverage 1, since the other rows cannot predict it."""
        sums = self.model.sums
        return math.nan if len(sums.blind) else math.sqrt(sums.press / self.model.fit.factor.weight)


def examine(model: Fitted, check: PendingCheck, dataset: Dataset, spec: Spec, illustrate: bool) -> ModelResult:
    fit, design, random = model.fit, model.design, model.at_random
    answers = answer(model)
    announce(f"Diagnostics for {model.name}")
    factors = {term: positions for term, positions in design.positions.items() if len(positions) > 1}
    readings, unread = read_model(model)
    return ModelResult(
        model,
        Inference(fit, spec.confidence).overall_test,
        tuple(anova(fit, design.term_positions)),
        tuple(JointTest((term_name(term),), model.inference.joint_test(own)) for term, own in factors.items()),
        variance_inflation(fit, design.term_positions),
        diagnose(fit, model.sums, random.system, random.measures, priority(random.frame.rows, spec.seed)),
        answers,
        tuple(readings),
        unread,
        check_survival(model, dataset),
        tuple(find_sign_flips(model)),
        run_descent(model, dataset, spec, illustrate),
        validate(model, dataset, spec.validation, spec.seed) if spec.validation else None,
        check,
    )
