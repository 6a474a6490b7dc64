"""A model's readings as sentences. They compare cases, and never speak of causes."""

import math
import re
from collections.abc import Sequence

from reportgen.document import code
from reportgen.formula.expression import columns_in, spell
from reportgen.result.model import Model
from reportgen.result.readings import Contrast, Reading
from reportgen.wording import digits
from reportgen.wording.differences import amount, difference, f_clause, figures_for, interval
from reportgen.wording.grammar import capitalised, counted, listed, number_word, singular, when
from reportgen.wording.standard_errors import why_no_test
from reportgen.wording.vocabulary import Quantity, Vocabulary

_MOST_LEVELS = 5
_MOST_NAMED = 3
_ANSWERS = {"yes", "no", "true", "false", "y", "n", "0", "1"}
_ANY_ORDER = "the data are compatible with no difference"


class Interpreter:
    """Puts one model's readings into words."""

    def __init__(self, model: Model, words: Vocabulary) -> None:
        self.model, self.words = model, words
        self.outcome, self.level = words.outcome(model), words.level(model)
        spoken = self.outcome.spoken
        self.has = f"a value of {code('1 + ' + spoken.symbol)} that is" if self.outcome.log_offset else spoken.that_is
        self.on_average = "" if self.model.fit.is_perfect else " on average"

    def sentences(self, reading: Reading) -> list[str]:
        """All that is said of one predictor."""
        subject = self.words.of(reading.subject)
        known = [contrast for contrast in reading.contrasts if contrast.estimate.is_defined]
        if not known:
            return [
                f"The data cannot separate {subject.the} from the other predictors, so it has no reading of its own."
            ]
        if reading.shape == "curve":
            found = self._curve(reading, subject, known)
        elif len({contrast.setting for contrast in reading.contrasts}) > 1:
            found = self._by_setting(reading, subject, known)
        elif len(reading.contrasts) > 1:
            found = self._levels(reading, subject, known)
        else:
            found = [self._single(reading, subject, known[0])]
        found += self.cautions(reading)
        # Both partners have a reading; the test that they share is given with the first.
        order = self.model.formula.predictors
        if reading.partner and order.index(reading.column) < order.index(reading.partner):
            found += self.interaction(reading)
        return [capitalised(sentence) for sentence in found]

    def _held(self, reading: Reading) -> str:
        """The opening words, which name what the compared cases share."""
        own = {*columns_in(reading.subject), reading.partner, *reading.also_held}
        others = [name for name in self.model.formula.predictors if name not in own]
        settings = {name: self.model.predictors[name].typical for name in reading.also_held}
        if reading.partner and len({contrast.setting for contrast in reading.contrasts}) == 1:
            settings = {reading.partner: self.model.predictors[reading.partner].typical, **settings}
        parts = [
            f"{self.words.of(name).the} held at {setting(self.model, self.words, name, value)}"
            for name, value in settings.items()
        ]
        if len(parts) > _MOST_NAMED:
            parts = ["the predictors that interact with it at their means or reference levels"]
        if others:
            names = [self.words.of(name).the for name in others]
            parts.append(f"{listed(names) if len(names) < _MOST_NAMED else 'the other predictors'} held fixed")
        return f"with {listed(parts)}, " if parts else ""

    def _who(self, reading: Reading, subject: Quantity, contrast: Contrast) -> tuple[str, str]:
        """The cases that are spoken of, and those that they are compared with."""
        if reading.shape == "condition":
            return f"{self.words.many} for which {code(spell(reading.subject))} holds", "the rest"
        if reading.shape in ("levels", "curve"):
            return self._pair(reading, subject, contrast.end, contrast.start)
        return f"{self.words.many} {self._step(reading, subject)}", ""

    def _pair(self, reading: Reading, subject: Quantity, first: float, second: float) -> tuple[str, str]:
        one, other = subject.value(first), subject.value(second)
        if {one.strip("“”").casefold(), other.strip("“”").casefold()} <= _ANSWERS:
            return f"{self.words.many} with {one} for {subject.name}", f"those with {other}"
        whose = f"whose {subject.name} {subject.verb}"
        return f"{self.words.many} {whose} {one}", f"those {'at' if reading.shape == 'curve' else whose} {other}"

    @staticmethod
    def _step(reading: Reading, subject: Quantity) -> str:
        whose = f"whose {subject.name} {subject.verb}"
        if reading.shape == "ratio":
            # Of a percentage, "10% higher" would be read as ten points.
            times = f"{digits.short(1 + reading.step)} times as high"
            return f"{whose} {times if subject.unit == '%' else digits.short(100 * reading.step) + '% higher'}"
        if reading.step >= 1 and (things := re.fullmatch(r"(?:average |total )?number of (.+)", subject.label or "")):
            return (
                f"with one more {singular(things[1])}"
                if reading.step == 1
                else f"with {digits.short(reading.step)} more {things[1]}"
            )
        size = subject.difference(reading.step, None)
        if not subject.unit:
            noun = "year" if subject.is_time and "year" in (subject.label or subject.symbol).casefold() else "unit"
            size = f"one {noun}" if reading.step == 1 else f"{size} {noun}s"
        return f"{whose} {size} {'later' if subject.is_time and 'unit' not in size else 'higher'}"

    def _single(self, reading: Reading, subject: Quantity, contrast: Contrast) -> str:
        who, than = self._who(reading, subject, contrast)
        estimate = contrast.estimate
        claim = f"{self.has} {amount(self.outcome, estimate)}{self.on_average}{when(than, f' than {than}')}"
        opening, bounds = self._held(reading), interval(self.outcome, estimate, self.level)
        if estimate.is_tested and not estimate.excludes_zero:
            return f"{opening}{who} are estimated to have {claim}, but {_ANY_ORDER}{bounds}."
        return f"{opening}{who} have {claim}{bounds}."

    def _each(self, parts: Sequence[tuple[Contrast, str]]) -> str:
        level = self.level
        phrases = [
            f"{amount(self.outcome, c.estimate)} {where}{interval(self.outcome, c.estimate, level)}"
            for c, where in parts
        ]
        return listed(phrases)

    def _unclear(self, parts: Sequence[tuple[Contrast, str]]) -> list[str]:
        unclear = [where for c, where in parts if c.estimate.is_tested and not c.estimate.excludes_zero]
        if not unclear:
            return []
        return [f"{'in each case' if len(unclear) == len(parts) > 1 else listed(unclear)}, {_ANY_ORDER}."]

    def _by_setting(self, reading: Reading, subject: Quantity, known: list[Contrast]) -> list[str]:
        assert reading.partner
        partner = self.words.of(reading.partner)
        who, compared = self._who(reading, subject, known[0])
        if compared:
            baseline, who = self._pair(reading, subject, known[0].start, known[0].end)
            compared = f"compared with {baseline}, "
        values = [self._at(reading.partner, contrast.setting or 0) for contrast in known]
        named = [(c, f"where {partner.the} {partner.verb} {value}") for c, value in zip(known, values, strict=True)]
        brief = [
            named[0],
            *(
                (c, f"where {'they are' if partner.verb == 'are' else 'it is'} {value}")
                for c, value in zip(known[1:], values[1:], strict=True)
            ),
        ]
        opening = self._held(reading)
        lead = f"{opening}{when(opening and compared, 'and ')}{compared}{who} have {self.has}{self._comma_average}"
        return [f"{lead} {self._each(brief)}.", *self._unclear(named)]

    def _at(self, column: str, value: float) -> str:
        text = setting(self.model, self.words, column, value)
        return f"at {text}" if is_the_mean(self.model, column, value) else text

    @property
    def _comma_average(self) -> str:
        return f",{self.on_average}," if self.on_average else ""

    def _levels(self, reading: Reading, subject: Quantity, known: list[Contrast]) -> list[str]:
        reference, test, spoken = subject.value(known[0].start), reading.test, self.outcome.spoken
        shown = known
        if len(known) > _MOST_LEVELS:
            shown = [extreme(known, key=lambda contrast: contrast.estimate.value) for extreme in (min, max)]
        parts = [(contrast, f"for {subject.value(contrast.end)}") for contrast in shown]
        opening = self._held(reading)
        compared = f"compared with {self.words.many} whose {subject.name} {subject.verb} {reference}"
        lead = f"{opening}{'and ' if opening else ''}{compared}, the others have {self.has}{self._comma_average}"
        if shown is known:
            found = [f"{lead} {self._each(parts)}.", *self._unclear(parts)]
        else:
            found = [
                f"{lead} from {' to '.join(self._each([part]) for part in parts)}.",
                f"These are the extremes of {counted(len(known), 'comparison')}, "
                "so chance alone tends to exaggerate them.",
            ]
        if test.is_defined and not reading.partner:
            verdict = "shows" if test.is_significant else "does not show"
            levels = f"the {number_word(len(reading.contrasts) + 1)} levels"
            found.append(
                f"A joint test {verdict} clear differences in {spoken.name} among {levels} ({f_clause(test)})."
            )
        elif test.has_too_few_clusters and not reading.partner:
            found.append(f"The joint test of the levels is undefined{why_no_test(test)}.")
        return found

    def _curve(self, reading: Reading, subject: Quantity, known: list[Contrast]) -> list[str]:
        found = [
            f"The relationship with {subject.the} is not a straight line in this model, "
            "so no single slope describes it."
        ]
        if len({contrast.setting for contrast in known}) > 1:
            for start in dict.fromkeys(contrast.start for contrast in known):
                found += self._by_setting(reading, subject, [c for c in known if c.start == start])
            return found
        found.append(self._single(reading, subject, known[0]))
        for contrast in known[1:]:
            ends = f"from {subject.value(contrast.start)} to {subject.value(contrast.end)}"
            found.append(f"{ends} the fitted value is {difference(self.outcome, contrast.estimate, self.level)}.")
        slopes = [(at, slope) for at, slope in reading.slopes if slope.is_defined]
        if slopes:
            step = subject.difference(reading.step, None) if subject.unit else _counted_units(reading.step)
            rates = [f"{self._signed(slope.value)} at {subject.value(at)}" for at, slope in slopes]
            found.append(f"The slope of the curve, per {step.removeprefix('1' + digits.NBSP)}, is {listed(rates)}.")
        if 0 < len(reading.turns) <= 2:
            spread = self.model.predictors[reading.column].sd
            turns = [
                f"a {'peak' if turn.is_peak else 'low point'} at about "
                f"{subject.value(turn.at, figures_to_tell(turn.at, spread))}"
                for turn in reading.turns
            ]
            found.append(f"Within the data, the fitted curve has {listed(turns)}.")
        return found

    def _signed(self, slope: float) -> str:
        outcome = self.outcome
        size = (
            digits.significant(100 * abs(slope) * math.log(outcome.log_base)) + "%"
            if outcome.log_base
            else outcome.spoken.difference(abs(slope) * outcome.scale)
        )
        return ("−" if slope < 0 else "+") + size

    def cautions(self, reading: Reading) -> list[str]:
        """On comparisons that the data do not cover."""
        if not reading.partner:
            return []
        found, pair = [], (self.words.of(reading.column), self.words.of(reading.partner))
        if reading.stretched:
            group, along = pair if reading.shape == "levels" else pair[::-1]
            levels = listed([group.value(level) for level in reading.stretched], 4, "or")
            found.append(
                f"This is an extrapolation where {group.the} {group.verb} {levels}: "
                f"no such {self.words.one} has that value of {along.the}."
            )
        unknown = [contrast for contrast in reading.contrasts if not contrast.estimate.is_defined]
        return found + when(unknown, ["The other comparisons cannot be made, as no rows have those combinations."])

    def interaction(self, reading: Reading) -> list[str]:
        """Whether a reading varies with its partner."""
        test = reading.interaction_test
        if not (test and (test.is_defined or test.has_too_few_clusters) and reading.partner):
            return []
        partner = self.words.of(reading.partner).the
        what = "the shape of this curve varies" if reading.shape == "curve" else "this difference varies"
        if reading.shape == "levels" and len(reading.contrasts) > 1:
            what = "these differences vary"
        if reading.also_held:
            held = listed([self.words.of(name).the for name in reading.also_held], 3)
            partner += f" at that setting of {held}"
        if not test.is_defined:
            return [f"The test of whether {what} with {partner} is undefined{why_no_test(test)}."]
        if test.is_significant:
            return [f"There is evidence that {what} with {partner} ({f_clause(test)})."]
        return [f"The data do not clearly show that {what} with {partner} ({f_clause(test)})."]


def is_the_mean(model: Model, column: str, value: float) -> bool:
    """Whether a predictor is held at its mean, and not at a value that was chosen."""
    predictor = model.predictors.get(column)
    return predictor is not None and predictor.is_held_at_its_mean and value == predictor.typical


def setting(model: Model, words: Vocabulary, column: str, value: float, named: bool = True) -> str:
    """A value at which a predictor is held. A mean is rounded and, if `named`, called that."""
    quantity = words.of(column)
    if not is_the_mean(model, column, value):
        return quantity.value(value)
    predictor = model.predictors[column]
    mixture = when(predictor.has_two_values, " (an average over its two groups)")
    return f"{when(named, 'its mean of ')}{quantity.value(value, figures_to_tell(value, predictor.sd))}{mixture}"


def _counted_units(step: float) -> str:
    return "unit" if step == 1 else f"{digits.short(step)} units"


def figures_to_tell(value: float, spread: float) -> int:
    """Enough digits to place a value within its column's spread."""
    return figures_for(value, 0, spread)
