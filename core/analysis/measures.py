"""The standard measures: which one a text names, and what its definition gives for some facts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.analysis.definitions import DEFINITIONS, names_in
from core.analysis.lines import line_of, lines_of, sign_for
from core.analysis.working import NoAmount, Worked, Working, added, printed
from core.schemas.facts import Fact

__all__ = ["MEASURES", "Measure", "Worked", "line_of", "measure_named"]

_OWN_DEFINITION = re.compile(
    r"\b(?:adjusted|adj\.?|core|organic|underlying|comparable|non-gaap|pro forma|normali[sz]ed|tangible)\s+$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    unit: str
    """One of "money", "%", "x" or "days"."""
    definition: str
    """In words: "total debt - cash and cash equivalents"."""
    lines: frozenset[str]
    """The keys of the lines that it may use, at any depth."""

    @property
    def needs_a_year(self) -> bool:
        """It sets a flow against a balance, so a quarter's figure would not compare with a year's."""
        kinds = {DEFINITIONS[key].statement for key in self.lines} - {None}
        return "balance" in kinds and len(kinds) > 1

    def work_out(self, facts: Sequence[Fact]) -> Worked | None:
        """The definition applied to these facts, or None if they do not suffice or are of mixed periods.

        A balance given at two dates is averaged where the definition says so; one date will do.
        """
        try:
            worked = self.finished(Working(_Given(facts), closing_will_do=True))
        except NoAmount:
            return None
        lengths = {fact.period.months for fact in worked.facts if fact.period} - {None, 0}
        return None if len(lengths | ({12} if self.needs_a_year else set())) > 1 else worked

    def finished(self, working: Working) -> Worked:
        """Its value in its own unit. Raises NoAmount."""
        worked = working.amount(self.key)
        return replace(worked, value=worked.value * 100) if self.unit == "%" else worked


class _Given:
    """The facts that someone used, by line. The latest year among them is the one meant."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts = [(fact, lines_of(fact)) for fact in facts]
        self._latest = max((_year(fact) for fact, lines in self._facts if lines), default=0)

    def __call__(self, key: str, back: int) -> Worked | None:
        year = self._latest - back
        found = [
            (lines[key], fact)
            for fact, lines in self._facts
            if key in lines and (_year(fact) or self._latest) == year
        ]
        if not found:
            return None
        best = min(rank for rank, _ in found)
        adds = DEFINITIONS[key].adds
        distinct = {abs(fact.value): fact for rank, fact in found if adds or rank == best}.values()
        if len(distinct) > 1 and not (adds and len({fact.period for fact in distinct}) == 1):
            raise NoAmount(key)
        return added([printed(fact, sign_for(key, fact)) for fact in distinct])


def _year(fact: Fact) -> int:
    period = fact.period
    return (period.year or (period.end.year if period.end else 0)) if period else 0


def keys_in(formula: str, own: Mapping[str, str] | None = None) -> frozenset[str]:
    """The lines and measures that a formula may use, at any depth. `own` definitions replace the table's."""
    found: set[str] = set()
    waiting = [formula]
    while waiting:
        new = set(re.findall(r"\w+", waiting.pop())) & DEFINITIONS.keys() - found
        found |= new
        waiting += [(own or {}).get(key, DEFINITIONS[key].formula) for key in new]
    return frozenset(found)


def is_balance(key: str) -> bool:
    """Whether a line or measure stands at a date, rather than covering a period."""
    return {DEFINITIONS[used].statement for used in keys_in(key)} <= {"balance", None}


def in_words(formula: str) -> str:
    """A formula of the table, with names for its keys."""
    formula = re.sub(r"optional\((\w+)\)", r"\1", formula)
    formula = re.sub(
        r"(average|previous)(?:\((\w+)\)|(?=\())", lambda call: f"{call[1]} {call[2] or ''}", formula
    )
    return re.sub(
        r"\w+", lambda word: DEFINITIONS[word[0]].name if word[0] in DEFINITIONS else word[0], formula
    )


MEASURES = {
    key: Measure(key, entry.name, entry.unit, in_words(entry.formula), keys_in(entry.formula))
    for key, entry in DEFINITIONS.items()
    if entry.statement is None
}


def measure_named(text: str) -> Measure | None:
    """The last standard measure that a text names. None if that one is a company's own, as "adjusted" is."""
    named = [(start, key) for start, _, key in names_in(text) if key in MEASURES]
    if not named or _OWN_DEFINITION.search(text[max(0, named[-1][0] - 20) : named[-1][0]]):
        return None
    return MEASURES[named[-1][1]]
