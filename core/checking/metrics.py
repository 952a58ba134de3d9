"""The figure check for rows of the metrics table, and conflicts between them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from core.checking.agreement import agreement
from core.checking.figures import check_figures
from core.checking.figures.basis import basis, without_basis
from core.checking.figures.captions import notation
from core.checking.figures.evidence import read
from core.checking.figures.facts import UNLABELLED, Fact
from core.checking.figures.periods import periods, year_name
from core.checking.figures.words import telling, words
from core.evidence import units
from core.evidence.quantities import Quantity
from core.schemas.claims import Conflict, FigureCheck, Metric
from core.schemas.evidence import Excerpt

LONGEST_NAME = 8
"""In words. A clause that needs more names no metric."""

_NOBODY = re.compile(r"(?i)|-|n/?a|none|unknown|unspecified|all")


def check_metric(metric: Metric, excerpts: Sequence[Excerpt]) -> FigureCheck:
    if not math.isfinite(metric.value):
        return FigureCheck(status="unconfirmed", reason="Its value is not a number.")
    owner = "" if _NOBODY.fullmatch(metric.entity.strip()) else f"For {metric.entity}, "
    when = f" in {metric.period}" if metric.period else ""
    return check_figures(f"{owner}{metric.basis} {metric.name} was {_amount(metric)}{when}.", excerpts)


def base_value(metric: Metric) -> float:
    """The value with its scale multiplied out. A percentage stays in per cent."""
    return metric.value * (notation(metric.unit).scale or 1)


def candidate_figures(excerpt: Excerpt) -> list[Metric]:
    """The levels that a passage gives, as metrics that have yet to be checked."""
    facts = read(excerpt).facts
    return [_metric(fact) for fact in facts if _stands_alone(fact)]


def find_conflicts(metrics: Sequence[Metric]) -> list[Conflict]:
    """Values from different sources for one entity, measure, period and basis, beyond rounding."""
    groups: dict[tuple[object, ...], list[Metric]] = defaultdict(list)
    for metric in metrics:
        groups[_identity(metric)].append(metric)
    conflicts = []
    for group in groups.values():
        sides = [side for pair in combinations(group, 2) if _disagree(*pair) for side in pair]
        if sides:
            first = sides[0]
            subject = ", ".join(filter(None, (first.entity, first.name, first.period, first.basis)))
            conflicts.append(Conflict(subject=subject, sides=tuple(dict.fromkeys(sides))))
    return conflicts


def _digits(metric: Metric) -> str:
    return f"{Decimal(f'{metric.value:.15g}'):,f}"


def _amount(metric: Metric) -> str:
    printed = notation(metric.unit)
    if printed.unit in units.CURRENCIES and printed.scale != 0.01:
        per = re.search(r"(?:\bper\b|/)(.*)", metric.unit)
        amount = f"{printed.unit} {_digits(metric)} {units.scale_name(printed.scale)}".strip()
        return f"{amount} per {per[1].strip()}" if per else amount
    return f"{_digits(metric)} {metric.unit}".strip()


def _stands_alone(fact: Fact) -> bool:
    exact = fact.quantity.upper is None and fact.quantity.hedge in ("", "about")
    line = fact.line
    if line.setting.is_table:
        named = line.name != UNLABELLED
    else:
        named = 0 < len(line.name.split()) <= LONGEST_NAME and not any(map(str.isdigit, line.name.split()))
    return fact.kind == "level" and exact and named and not fact.unplaced


def _metric(fact: Fact) -> Metric:
    quantity = fact.quantity
    scale = units.scale_name(quantity.scale)
    parts = (quantity.unit, scale) if quantity.unit in units.CURRENCIES else (scale, quantity.unit)
    return Metric(
        entity=fact.excerpt.source.entity or "",
        name=fact.line.name,
        value=quantity.number if scale else quantity.value,
        unit=" ".join(filter(None, parts)),
        period=str(fact.period or ""),
        basis=", ".join(sorted(fact.basis - basis(fact.line.name))),
    )


def _identity(metric: Metric) -> tuple[object, ...]:
    entity, name = (telling(words(text)) for text in (metric.entity, without_basis(metric.name)))
    when = [
        (year_name(p), p.length or 12, p.order[1] if p.length not in (None, 12) else 0)
        for p in periods(metric.period)
    ]
    unit = notation(metric.unit).unit
    return (
        frozenset(word.key for word in entity) - {"com"},
        frozenset(word.concept or word.key for word in name),
        tuple(when) or metric.period.casefold(),
        basis(f"{metric.basis} {metric.name}"),
        "USD" if unit == "$" else unit,
    )


def _disagree(first: Metric, second: Metric) -> bool:
    sources = [{citation.source_id for citation in metric.citations} for metric in (first, second)]
    if sources[0] and sources[0] == sources[1]:
        return False
    a, b = _size(first), _size(second)
    return agreement(a, b) == agreement(b, a) == "differs"


def _size(metric: Metric) -> Quantity:
    """Without its sign, since one source prints an outflow in brackets and another does not."""
    step = 10.0 ** -len(_digits(metric).partition(".")[2])
    return Quantity(abs(metric.value), step, notation(metric.unit).scale)
