"""Works out a writer's formula over the facts that it points to."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.checking.calculator import calculate
from core.checking.references import ADDRESS, address_of, digits_of
from core.evidence.units import CURRENCIES
from core.schemas.errors import FootnoteError
from core.schemas.facts import Fact

CONSTANTS = {*range(13), 0.5, 52, 90, 91, 92, 360, 365, 366}
"""Counts of periods, and days. Any other number would be a figure with no source."""
# Facts are in whole units and percentages count as fractions, so these factors have nothing left to do.
_FACTORS = {100, 1e3, 1e4, 1e6, 1e9}
_TERM = re.compile(rf"{ADDRESS.pattern}|(?P<number>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d*\.?\d+(?:e\d+)?)")
_RATE = re.compile(r"\b([A-Z]{3}) per ([A-Z]{3})\b")
# A line with one of these words may be a profit or a loss, so its sign is never a convention of printing.
_TWO_WAY = re.compile(r"(?i)\b(?:income|profit|earnings|eps|margin|gain|loss|cash flow|activities|growth)")
_CHARGE = re.compile(r"(?i)\b(?:expenses?|provision|paid)\b")


@dataclass(frozen=True)
class Formula:
    expression: str
    """Over f0, f1..., its facts by position."""
    facts: tuple[Fact, ...]

    @property
    def is_a_fact(self) -> bool:
        return self.expression.strip("() ") == "f0"

    @property
    def printed(self) -> str:
        return self._with([fact.printed for fact in self.facts])

    @property
    def reference(self) -> str:
        return self._with([address_of(fact) for fact in self.facts])

    @property
    def has_constants(self) -> bool:
        return bool(set(re.findall(r"(?<![\w.])[\d.]+", self.expression)) - {"1", "2"})

    @property
    def is_in_points(self) -> bool:
        """Whether it takes one period's percentage from another's."""
        operators = set(self.expression) & set("+-*/")
        return operators == {"-"} and self.facts[0].unit == "%" and bool(self.direction())

    def value(self, unit: str) -> float:
        """In whole units of `unit`, or per cent. Raises FootnoteError if it cannot be worked out."""
        result = self._result([1] * len(self.facts))
        currencies = {code for fact in self.facts for code in _currencies(fact)} | {_code(unit)} - {""}
        # A sound conversion gives the same result if one currency is counted in halves throughout.
        for code in currencies if len(currencies) > 1 else ():
            doubled = self._result([2 ** _currencies(fact).get(code, 0) for fact in self.facts])
            if not math.isclose(result * 2 ** (_code(unit) == code), doubled, rel_tol=0.01):
                mixed = " and ".join(sorted(currencies))
                raise FootnoteError(f"The formula mixes {mixed} without a cited rate, the right way round.")
        return result * 100 if unit in ("%", "pp") else result

    def with_outflows_positive(self) -> "Formula":
        """Statements print capital spending in brackets, and analysts subtract it all the same."""
        names = [f"abs(f{n})" if is_outflow(fact) else f"f{n}" for n, fact in enumerate(self.facts)]
        return Formula(self._with(names), self.facts)

    def direction(self) -> int:
        """For a change in one line: 1 if the later amount is the larger, -1 if the smaller, else 0."""
        dated = {_when(fact): fact for fact in self.facts if fact.period and fact.period.year}
        if len(dated) != 2 or len(set(self.facts)) != 2 or self.facts[0].label != self.facts[-1].label:
            return 0
        earlier, later = (dated[when] for when in sorted(dated))
        if earlier.value < 0 and later.value < 0:
            grew = earlier.value - later.value if is_outflow(later) else 0  # A loss "falls" either way.
        else:
            grew = later.value - earlier.value
        return (grew > 0) - (grew < 0)

    def _with(self, names: Sequence[str]) -> str:
        return re.sub(r"\bf(\d+)", lambda name: names[int(name[1])], self.expression)

    def _result(self, factors: Sequence[float]) -> float:
        inputs = {
            f"f{n}": fact.value * factor / (100 if fact.unit in ("%", "pp") else 1)
            for n, (fact, factor) in enumerate(zip(self.facts, factors, strict=True))
        }
        return calculate(self.expression, inputs)


def read_formula(reference: str, facts: Sequence[Fact]) -> Formula:
    """`facts` are those of the claim's passages. Raises FootnoteError if a term is none of them."""
    used: list[Fact] = []

    def named(term: re.Match[str]) -> str:
        if term["number"]:
            number = float(term["number"].replace(",", ""))
            if number in CONSTANTS or number in _FACTORS:
                return "1" if number in _FACTORS else f"{number:g}"
        used.append(_fact_at(term, facts))
        return f"f{len(used) - 1}"

    expression = _TERM.sub(named, reference.replace("$", "").replace("%", ""))
    expression = re.sub(r"\s*[*/×]\s*1(?![\d.])|(?<![\w.])1\s*[*×]\s*", "", expression).strip()
    if not used:
        raise FootnoteError("The reference points at no fact.")
    if expression == "abs(f0)" or (expression == "-f0" and used[0].value < 0):
        expression = "f0"  # Its words carry the sign.
    return Formula(expression, tuple(used))


def ends_of(fact: Fact) -> list[Fact]:
    """A range as two facts. Any other fact is its own one end."""
    if fact.upper is None:
        return [fact]
    numbers = re.findall(r"\d[\d,]*(?:\.\d+)?", fact.printed) or [fact.printed]
    ends = ((fact.value, numbers[0]), (fact.upper, numbers[-1]))
    return [fact.model_copy(update={"value": value, "printed": text, "upper": None}) for value, text in ends]


def is_outflow(fact: Fact) -> bool:
    """Whether it is negative only because its statement prints costs and payments in brackets."""
    return fact.value < 0 and (not _TWO_WAY.search(fact.label) or bool(_CHARGE.search(fact.label)))


def _fact_at(term: re.Match[str], facts: Sequence[Fact]) -> Fact:
    held = [fact for fact in facts if term["passage"] in (None, fact.passage_id)]
    if term["row"]:
        at = (int(term["row"]) - 1, int(term["column"]))
        found = [fact for fact in held if fact.at == at]
        missing = f"Its passage has no number at r{term['row']}c{term['column']}."
    else:
        wanted = digits_of(term["printed"] or term["number"] or "")
        held = [end for fact in held for end in ends_of(fact)]
        found = [fact for fact in held if wanted and digits_of(fact.printed) == wanted]
        missing = f"The formula uses {wanted or 'a whole passage'}, which is no number of its passages."
    if not found:
        raise FootnoteError(missing)
    return found[0]


def _when(fact: Fact) -> tuple[int, int]:
    return (fact.period.year or 0, fact.period.quarter or 4) if fact.period else (0, 0)


def _code(unit: str) -> str:
    return "USD" if unit == "$" else unit if unit in CURRENCIES else ""


def _currencies(fact: Fact) -> dict[str, int]:
    """The power of each currency in its unit: 1 and -1 for "EUR per USD"."""
    if rate := _RATE.search(f"{fact.label} {fact.column}"):
        return {rate[1]: 1, rate[2]: -1}
    return {_code(fact.unit): 1} if _code(fact.unit) else {}
