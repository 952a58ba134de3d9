"""Works out the analyst agent's formulas over checked metrics, and makes each result citable."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.checking.calculator import calculate
from core.checking.figures.captions import notation
from core.checking.metrics import base_value
from core.checking.uncited import stray_figures
from core.evidence.terms import terms
from core.evidence.units import CURRENCIES
from core.schemas.claims import Citation, Metric
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Credibility, Excerpt, Passage, Source
from core.schemas.record import content_id

# Counts of periods, days in a year, and per cent. Any other number would be a figure with no source.
CONSTANTS = {*range(31), 0.5, 52, 90, 100, 360, 365, 366}

_INPUT = re.compile(r"\b[mM]([1-9]\d*)\b")
_HUNDRED = re.compile(r"(?<![\w.])100(?:\.0*)?(?![\d.])")
_ROUNDED = re.compile(r"^round\((.*?)(?:,\s*\d)?\)$")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_RATE = re.compile(r"\b[A-Z]{3} per [A-Z]{3}\b")
_DAY = re.compile(r"[A-Z][a-z]+ \d{1,2}, \d{4}")
_COMPANY = re.compile(r"(?i)(.+?),? (?:inc|incorporated|corp|corporation|ltd|limited|plc|llc)\.?")
_MOVED = re.compile(r"change in (.+)|(.+) growth")
_PLURAL = re.compile(r"(?!.* (?:of|in|to|per|as|less|plus|by|on) ).*[^su]s")
_CURRENCY = re.compile(r"\b[A-Z]{3}\b")


@dataclass(frozen=True)
class Formula:
    entity: str
    name: str
    formula: str
    """Over m1, m2..., the metrics by position."""
    unit: str
    period: str
    whose: str
    """Where its definition came from."""
    places: int = 4


def work_out(formula: Formula, metrics: Sequence[Metric]) -> tuple[Metric, Excerpt]:
    """The result, and a passage that sets out the working. Raises FootnoteError if it cannot be trusted."""
    inputs = _inputs(formula, metrics)
    result = Metric(
        entity=formula.entity, name=formula.name, value=1, unit=formula.unit, period=formula.period
    )
    _check_labels(result, list(inputs.values()))
    value = _value(formula.formula.lower(), inputs, result) / _size(result)
    value = round(value, formula.places) or float(f"{value:.2g}")
    working = _INPUT.sub(lambda name: _describe(inputs[name[0].lower()], formula.entity), formula.formula)
    result = result.model_copy(
        update={
            "value": value,
            "basis": ", ".join(dict.fromkeys(metric.basis for metric in inputs.values() if metric.basis)),
            "formula": f"{working} ({formula.whose})",
            "verdict": "verified",
            "figures": "match",
            "reason": "Calculated from checked figures.",
        }
    )
    excerpt = _as_excerpt(result)
    passage = excerpt.passage
    own = Citation(passage_id=passage.id, source_id=passage.source_id, quote=passage.text)
    cited = {citation.passage_id: citation for metric in inputs.values() for citation in metric.citations}
    return result.model_copy(update={"citations": (own, *cited.values())}), excerpt


def statement(metric: Metric) -> str:
    """A metric as a sentence."""
    name = metric.name.replace(f" ({metric.unit})", "")
    subject = " ".join(filter(None, (metric.basis.replace("guidance", "forecast"), name)))
    owner = f"For {metric.entity}, " if metric.entity else ""
    if company := _COMPANY.fullmatch(metric.entity):
        owner = f"{company[1]}'{'' if company[1].endswith('s') else 's'} "
    said = f"{subject} {'were' if _PLURAL.fullmatch(name) else 'was'} {_amount(metric)}"
    if metric.formula and metric.value and (moved := _MOVED.fullmatch(subject)):
        size = _amount(metric.model_copy(update={"value": abs(metric.value)}))
        said = f"{moved[1] or moved[2]} {'rose' if metric.value > 0 else 'fell'} by {size}"
    joint = "from" if " to " in metric.period else "on" if _DAY.match(metric.period) else "in"
    when = f" {joint} {metric.period}" if metric.period else ""
    sentence = f"{owner}{said}{when}."
    return sentence[0].upper() + sentence[1:]


def _inputs(formula: Formula, metrics: Sequence[Metric]) -> dict[str, Metric]:
    positions = [int(number) for number in _INPUT.findall(formula.formula)]
    if not positions or not all(0 < position <= len(metrics) for position in positions):
        raise FootnoteError("The formula does not name its inputs.")
    for number in re.findall(r"\d*\.?\d+(?:[eE][-+]?\d+)?", _INPUT.sub("", formula.formula)):
        if float(number) not in CONSTANTS:
            raise FootnoteError(f"The formula uses {number}, which has no source.")
    inputs = {f"m{position}": metrics[position - 1] for position in positions}
    for metric in inputs.values():
        if metric.figures != "match":
            raise FootnoteError(f"Its input, {metric.name} for {metric.period}, was not confirmed.")
    return inputs


def _check_labels(result: Metric, inputs: Sequence[Metric]) -> None:
    """A model that miscounts its metrics works out a true figure for another company or year."""
    own = [metric for metric in inputs if len(_currencies(metric)) < 2] or inputs  # Not exchange rates.
    named = set(terms(result.entity))
    if (
        named
        and len({m.entity for m in own}) == 1
        and own[0].entity
        and named.isdisjoint(terms(own[0].entity))
    ):
        raise FootnoteError(f"Its inputs are figures of {own[0].entity}, not of {result.entity}.")
    years = sorted({year for metric in own for year in _YEAR.findall(metric.period)})
    stated = _YEAR.findall(result.period)
    alone = re.findall(r"\d{2,}", result.period) == stated[:1]
    if years and stated and (max(stated) not in years or (alone and stated[0] != years[-1])):
        raise FootnoteError(f"Its inputs are for {' and '.join(years)}, not for {result.period}.")
    if stray_figures(result.name, ()):
        raise FootnoteError("Its name holds a figure, which has no source.")


def _value(formula: str, inputs: Mapping[str, Metric], result: Metric) -> float:
    """Percentages count as fractions, so it is all one whether or not the formula has its factor 100."""
    if any(map(_is_percent, (result, *inputs.values()))):
        formula = _HUNDRED.sub("1", _ROUNDED.sub(r"(\1)", formula.strip()))
        if "round" in formula:
            raise FootnoteError("It rounds a percentage on the way. Leave rounding out.")

    def with_doubled(currency: str) -> float:
        sizes = {name: _size(m) * 2 ** _currencies(m).get(currency, 0) for name, m in inputs.items()}
        return float(calculate(formula, sizes) / 2 ** _currencies(result).get(currency, 0))

    # A sound formula gives the same result if a currency is counted in halves throughout.
    value = with_doubled("")
    currencies = sorted({code for metric in (result, *inputs.values()) for code in _currencies(metric)})
    in_money = {bool(_currencies(metric)) for metric in inputs.values() if not _is_percent(metric)}
    if all(math.isclose(value, with_doubled(code), rel_tol=0.01) for code in currencies):
        return value
    if len(currencies) > 1:
        mixed = " and ".join(currencies)
        raise FootnoteError(f"It mixes {mixed} without a cited exchange rate, applied the right way round.")
    if len(in_money) < 2:  # Otherwise an input may be money whose source names no currency.
        raise FootnoteError(f"The formula cannot give a result in {result.unit or 'a plain number'}.")
    return value


def _currencies(metric: Metric) -> dict[str, int]:
    """The power of each currency in its unit: 1 and -1 for "EUR per USD"."""
    if _is_percent(metric):
        return {}
    rate = _RATE.search(metric.name)
    parts = re.split(r"(?i)/|\bper\b", rate[0] if rate else metric.unit, maxsplit=1)
    powers = {}
    for part, power in zip(parts, (1, -1), strict=False):
        known = notation(part).unit
        for code in [known] if known in CURRENCIES else _CURRENCY.findall(part):
            powers["USD" if code == "$" else code] = power
    return powers


def _size(metric: Metric) -> float:
    return base_value(metric) / (100 if _is_percent(metric) else 1)


def _is_percent(metric: Metric) -> bool:
    return bool(re.search(r"(?i)%|per ?cent", metric.unit)) or notation(metric.unit).unit in ("%", "pp")


def _amount(metric: Metric) -> str:
    number = (
        f"{metric.value:,.10f}".rstrip("0").rstrip(".") if abs(metric.value) < 1 else f"{metric.value:,.12g}"
    )
    if currency := re.match(r"([A-Z]{3}\b|[$€£¥])\s*(.*)", metric.unit):
        return f"{currency[1]}{' ' * currency[1].isalpha()}{number} {currency[2]}".strip()
    return f"{number}%" if metric.unit == "%" else f"{number} {metric.unit}".strip()


def _describe(metric: Metric, subject: str) -> str:
    owner = metric.entity if metric.entity != subject else ""
    return f"[{' '.join(filter(None, (owner, metric.basis, metric.name, metric.period)))}: {_amount(metric)}]"


def _as_excerpt(result: Metric) -> Excerpt:
    """The formula goes in the title: its inputs are cited where they stand, and must not verify from here."""
    text = statement(result)
    source = Source(
        id=content_id(text, result.formula),
        title=f"Calculation: {result.name} = {result.formula}",
        kind="computed",
        entity=result.entity or None,
        credibility=Credibility(score=0.8, reasons=("Calculated by code from checked figures",)),
    )
    passage = Passage(id=content_id(source.id, text), source_id=source.id, text=text, end=len(text))
    return Excerpt(passage=passage, source=source)
