"""Works out the analyst agent's formulas over checked metrics, and makes each result citable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.checking.calculator import calculate
from core.checking.metrics import base_value
from core.schemas.claims import Citation, Metric
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Credibility, Excerpt, Passage, Source
from core.schemas.record import content_id

# Counts of periods, days in a year, and per cent. Any other number would be a figure with no source.
CONSTANTS = {*range(31), 0.5, 52, 90, 100, 360, 365, 366}

_INPUT = re.compile(r"\bm(\d+)\b")
_DAY = re.compile(r"[A-Z][a-z]+ \d{1,2}, \d{4}")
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
    value = calculate(formula.formula, {name: base_value(metric) for name, metric in inputs.items()})
    result = Metric(
        entity=formula.entity, name=formula.name, value=1, unit=formula.unit, period=formula.period
    )
    already_percent = re.search(r"\b100\b", formula.formula) or any(map(_is_percent, inputs.values()))
    value = value * (100 if _is_percent(result) and not already_percent else 1) / base_value(result)
    value = round(value, formula.places) or float(f"{value:.2g}")
    working = _INPUT.sub(lambda name: _describe(inputs[name[0]]), formula.formula)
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
    joint = "from" if " to " in metric.period else "on" if _DAY.match(metric.period) else "in"
    when = f" {joint} {metric.period}" if metric.period else ""
    sentence = f"{owner}{subject} {'were' if _PLURAL.fullmatch(name) else 'was'} {_amount(metric)}{when}."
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
    units = [formula.unit, *(metric.unit for metric in inputs.values())]
    currencies = {code for unit in units for code in _CURRENCY.findall(unit)}
    if len(currencies) > 1 and not any(re.search(r"(?i)/|\bper\b", unit) for unit in units[1:]):
        raise FootnoteError(f"It mixes {' and '.join(sorted(currencies))} without a cited exchange rate.")
    return inputs


def _is_percent(metric: Metric) -> bool:
    return bool(re.search(r"(?i)%|per ?cent", metric.unit))


def _amount(metric: Metric) -> str:
    number = (
        f"{metric.value:,.10f}".rstrip("0").rstrip(".") if abs(metric.value) < 1 else f"{metric.value:,.12g}"
    )
    if currency := re.match(r"([A-Z]{3}\b|[$€£¥])\s*(.*)", metric.unit):
        return f"{currency[1]}{' ' * currency[1].isalpha()}{number} {currency[2]}".strip()
    return f"{number}%" if metric.unit == "%" else f"{number} {metric.unit}".strip()


def _describe(metric: Metric) -> str:
    return f"[{' '.join(filter(None, (metric.basis, metric.name, metric.period)))}: {_amount(metric)}]"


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
