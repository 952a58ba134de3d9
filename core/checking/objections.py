"""What code can hold against a figure whose digits agree with the fact that its writer points at."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.analysis.measures import Measure, Worked, line_of, measure_named
from core.checking.agreement import agreement, as_quantity, shown, unsigned, worked_out, written_like
from core.checking.formulas import Formula, is_outflow
from core.checking.references import Cited
from core.checking.stated import Stated, figures_in
from core.checking.wording import FRAMING
from core.evidence.facts import facts_of
from core.evidence.periods import periods_in, same_period
from core.evidence.quantities import Quantity
from core.evidence.terms import terms
from core.evidence.units import kind
from core.schemas.claims import Outcome, Tie
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact, Period

_SAYS_NEGATIVE = re.compile(r"(?i)\b(?:los[st]|deficit|negative|outflow|used|burn|minus|benefit|charge)")
_DATES_IT = re.compile(r"(?i)(?: [a-z]+){0,2}? (?:in|for|during|at|as of)(?: the)?(?: end of)? ")
_WAYS = {1: "rose", -1: "fell"}


@dataclass(frozen=True)
class Pointed:
    """A statement's figure beside what its reference comes to."""

    cited: Cited
    stated: Stated
    formula: Formula
    value: Quantity

    @property
    def fact(self) -> Fact:
        return self.formula.facts[0]

    @property
    def source_gives(self) -> str:
        if not self.formula.is_a_fact:
            return f"{self.formula.printed} is {written_like(self.stated.quantity, self.value.value)}"
        what = f" for {self.fact.label}" if self.fact.at else ""
        when = f" in {self.fact.period}" if self.fact.period else ""
        return f"The source gives {shown(as_quantity(self.fact))}{what}{when}"

    def meaning(self, fact: Fact) -> "Pointed":
        return replace(self, formula=Formula("f0", (fact,)), value=as_quantity(fact))


def tie_of(figure: Pointed, outcome: Outcome, reason: str = "") -> Tie:
    claimed, formula, fact = figure.stated.quantity, figure.formula, figure.fact
    value, standard = figure.value.value, _by_definition(figure)
    periods = sorted({str(fact.period) for fact in formula.facts if fact.period})
    caveats = dict.fromkeys(fact.caveat for fact in formula.facts if fact.caveat)
    right = abs(value) if claimed.number >= 0 and (figure.stated.direction or is_outflow(fact)) else value
    return Tie(
        figure=claimed.text,
        start=claimed.start,
        end=claimed.end,
        outcome=outcome,
        reason=reason or " ".join([f"{figure.source_gives}.", *caveats]),
        value=value,
        right=written_like(claimed, right) if outcome == "wrong" else "",
        label=fact.label if formula.is_a_fact else standard[0].name if standard else "",
        period=" and ".join(periods),
        formula="" if formula.is_a_fact else formula.printed,
        reference=formula.reference,
        source_id=fact.source_id,
        page=fact.page,
        facts=formula.facts,
    )


def objection(
    figure: Pointed, facts: Sequence[Fact], statements: Callable[[str], Sequence[Excerpt]]
) -> Tie | None:
    """`facts` are those of the statement's passages. A figure is wrong only if the right one is certain."""
    if hidden := next((fact for fact in figure.formula.facts if fact.hidden), None):
        return tie_of(figure, "doubtful", hidden.caveat or "A reader of the source does not see this number.")
    if not figure.formula.is_a_fact:
        return (
            _against_definition(figure)
            or _against_points(figure)
            or _against_years(figure)
            or _against_direction(figure)
            or _against_sign(figure)
        )
    return (
        _against_period(figure, facts)
        or _against_scope(figure, statements)
        or _against_direction(figure)
        or _against_sign(figure)
    )


def _measure(figure: Pointed) -> Measure | None:
    """The standard measure that the words before a calculated level name, if it is of the figure's kind."""
    if figure.formula.is_a_fact or figure.stated.role == "change":
        return None
    lead, quantity = figure.stated.lead, figure.stated.quantity
    goes_on = all(word in FRAMING or not word.isalpha() for word in terms(lead))
    measure = measure_named(figure.cited.text[: quantity.start] if goes_on else lead)
    return measure if measure and kind(quantity.unit) in ("", measure.unit, kind(measure.unit)) else None


def _by_definition(figure: Pointed) -> tuple[Measure, Worked] | None:
    """The named measure, if its definition takes just the formula's inputs."""
    measure, formula = _measure(figure), figure.formula
    worked = measure and measure.work_out(formula.facts)
    return (measure, worked) if measure and worked and set(worked.facts) == set(formula.facts) else None


def _against_definition(figure: Pointed) -> Tie | None:
    """Other inputs make another definition, which the judge wants named. The same inputs must agree."""
    if figure.formula.has_constants or not (standard := _by_definition(figure)):
        return None
    measure, worked = standard
    claimed = figure.stated.quantity
    right = worked_out(worked.value, claimed.unit, claimed.scale)
    if agreement(unsigned(claimed), unsigned(right)) != "differs":
        return None
    written = written_like(claimed, worked.value)
    reason = f"{measure.name} is {measure.definition}: {worked.formula} is {written}, not {claimed.text}."
    changes = {"formula": worked.formula, "reference": "", "facts": tuple(worked.facts)}
    return tie_of(replace(figure, value=right), "wrong", reason[0].upper() + reason[1:]).model_copy(
        update=changes
    )


def _against_period(figure: Pointed, facts: Sequence[Fact]) -> Tie | None:
    fact, named = figure.fact, _period_named(figure)
    if not (named and fact.period) or same_period(named, fact.period) is not False:
        return None
    for other in facts:
        beside = other.passage_id == fact.passage_id and other.unit == fact.unit
        in_line = other.at[0] == fact.at[0] if other.at and fact.at else _same_words(other, fact)
        if beside and in_line and other.period and same_period(named, other.period):
            meant = figure.meaning(other)
            if agreement(unsigned(figure.stated.quantity), unsigned(meant.value)) != "agrees":
                slip = f"{figure.stated.quantity.text} is for {fact.period}"
                return tie_of(meant, "wrong", f"{meant.source_gives}; {slip}.")
    return None


def _against_points(figure: Pointed) -> Tie | None:
    claimed = figure.stated.quantity
    if claimed.unit != "%" or not figure.formula.is_in_points:
        return None
    right = worked_out(abs(figure.value.value), "pp").text
    reason = f"{figure.formula.printed} is a change of {right}, not of {claimed.text}."
    return tie_of(figure, "wrong", reason).model_copy(update={"right": right})


def _against_years(figure: Pointed) -> Tie | None:
    named = _period_named(figure)
    years = {fact.period.year if fact.period else None for fact in figure.formula.facts}
    if not (named and named.year) or years & {None, named.year}:
        return None
    given = " and ".join(sorted(map(str, years)))
    return tie_of(figure, "doubtful", f"{figure.formula.printed} is from {given}, not from {named.year}.")


def _same_words(one: Fact, other: Fact) -> bool:
    """Two numbers of one sentence, or of sentences that differ in nothing else."""
    first, second = ({word for word in terms(fact.label) if word.isalpha()} for fact in (one, other))
    return first == second


def _period_named(figure: Pointed) -> Period | None:
    """A cell's row or column dates it, and so does a period straight after a figure. Nothing else is sure."""
    text, end = figure.cited.text, figure.stated.quantity.end
    if figure.cited.cell_at:
        named = [period for start, _, period in periods_in(text) if start < figure.cited.cell_at]
        return named[0] if len(named) == 1 else None
    if figure.stated.role == "from" and len(periods_in(text)) < 2:
        return None  # In "fell to 5 from 7 in 2024", the year is that of the fall.
    following = [(start, period) for start, _, period in periods_in(text) if start >= end]
    if following and _DATES_IT.fullmatch(text, end, following[0][0]) and "respectively" not in text:
        return following[0][1]
    return None


def _against_scope(figure: Pointed, statements: Callable[[str], Sequence[Excerpt]]) -> Tie | None:
    """Under a segment or a tax note, "operating income" and "inventories" are not the company's."""
    fact, claimed = figure.fact, figure.stated.quantity
    line = fact.at and line_of(fact.model_copy(update={"headings": (), "scope": "", "concept": ""}))
    if not line or figure.stated.role == "change" or (not fact.scope and line_of(fact) == line):
        return None
    said = f"{figure.cited.context} {figure.cited.text}"
    if fact.scope and _names(said, fact.scope):
        return None
    own_words = {*terms(f"{fact.label} {fact.entity or ''}"), *FRAMING}
    plainly = all(word in own_words or not word.isalpha() for word in terms(figure.stated.lead))
    if not plainly or (not fact.scope and any(_names(said, heading) for heading in fact.headings[-1:])):
        return None
    part = fact.scope or (fact.headings[-1] if fact.headings else "a part")
    slip = f"{claimed.text} stands under “{part.rstrip(':')}”"
    for other in (other for excerpt in statements(fact.source_id) for other in facts_of(excerpt)):
        if line_of(other) == line and other.period and fact.period and same_period(other.period, fact.period):
            meant = figure.meaning(other)
            if agreement(unsigned(claimed), unsigned(meant.value)) != "differs":
                return None
            return tie_of(meant, "wrong", f"{meant.source_gives}; {slip}.")
    return tie_of(figure, "doubtful", f"{slip}, and may not be the whole company's.")


def _names(text: str, name: str) -> bool:
    """By most of its words, or by its initials."""
    wanted = set(terms(name)) - set(terms("segment business group total"))
    initials = "".join(word[0] for word in name.split() if word[0].isupper())
    by_initials = len(initials) > 1 and re.search(rf"\b{re.escape(initials)}\b", text)
    return bool(by_initials) or 2 * len(wanted.intersection(terms(text))) >= len(wanted)


def _against_direction(figure: Pointed) -> Tie | None:
    said, fact = figure.stated.direction, figure.fact
    if figure.stated.role != "change" or not said:
        return None
    if not figure.formula.is_a_fact:
        if figure.formula.direction() == -said:
            return tie_of(figure, "wrong", f"{fact.label} {_WAYS[-said]}, by {figure.formula.printed}.")
        return None
    if fact.at:
        contrary = said > 0 > fact.value and not is_outflow(fact)
    else:
        same = [s for s in figures_in(fact.label) if s.quantity.digits == figure.stated.quantity.digits]
        contrary = bool(same) and all(s.role == "change" and s.direction == -said for s in same)
    reason = f"The source gives {fact.printed} as a {'fall' if said > 0 else 'rise'}."
    return tie_of(figure, "doubtful", reason) if contrary else None


def _against_sign(figure: Pointed) -> Tie | None:
    """Prose may carry a sign in its words. A table's cell has only its own."""
    claimed, value, cited = figure.stated.quantity, figure.value.value, figure.cited
    if claimed.number * value >= 0 or figure.stated.role == "change":
        return None
    if figure.formula.is_a_fact:
        worded: object = _SAYS_NEGATIVE.search(cited.text if value < 0 else figure.fact.label)
        # Under "(Gains) losses" a number in brackets is a gain, and so it is in a row of gains alone.
        label = figure.fact.label
        bracketed = re.findall(r"\((.*?)\)", label) or re.findall(r"(?i)^(?!.*loss).*\b(gain)", label)
        in_brackets = set(terms(" ".join(bracketed)))
        worded = worded or (value < 0 and in_brackets.intersection(terms(cited.text)))
        if worded or is_outflow(figure.fact) or (value > 0 and not figure.fact.at):
            return None
        return tie_of(figure, "doubtful", f"{figure.source_gives}, which has the other sign.")
    if (cited.cell_at or claimed.number < 0) and not any(map(is_outflow, figure.formula.facts)):
        return tie_of(figure, "wrong", f"{figure.source_gives}, not {claimed.text}.")
    return None
