"""A comparison of several entities, laid out as entities by measures."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.evidence.file_choice import LEGAL_FORMS
from core.schemas.claims import Metric
from core.schemas.report import Report

_EMPTY_WORDS = frozenset(f"{LEGAL_FORMS} and total annual consolidated of".split())


@dataclass(frozen=True)
class Matrix:
    entities: tuple[str, ...]
    measures: tuple[str, ...]
    cells: tuple[tuple[tuple[Metric, ...], ...], ...]
    """`cells[entity][measure]` is empty without a checked figure, and holds several if they differ."""


def comparison(report: Report) -> Matrix | None:
    """The verified metrics as a matrix. None if the report compares nothing or has tables of its own."""
    if report.plan.route == "site" or report.tables:
        return None
    disputed = [side for conflict in report.conflicts for side in conflict.sides]
    checked = [metric for metric in (*report.metrics, *disputed) if metric.verdict == "verified"]
    planned = report.plan.entities if len(report.plan.entities) > 1 else ()
    entities = _distinct(planned or (metric.entity for metric in checked))
    by_entity = [[m for m in checked if _owner(m, entities) == entity] for entity in entities]
    shared = [
        name
        for name in _distinct(metric.name for metric in checked)
        if sum(bool(_named(metrics, name)) for metrics in by_entity) > 1
    ]
    measures = _distinct([*(report.plan.measures if planned else ()), *shared])
    columns = [_one_period([_named(metrics, measure) for metrics in by_entity]) for measure in measures]
    if not any(cell for column in columns for cell in column):
        return None
    return Matrix(entities, measures, tuple(zip(*columns, strict=True)))


def _words(name: str) -> frozenset[str]:
    words = re.findall(r"\w+", name.casefold().replace("'s", "").replace("’s", ""))
    return frozenset(word.removesuffix("s") for word in words if word not in _EMPTY_WORDS) or frozenset(words)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[frozenset[str], str] = {}
    for name in names:
        first.setdefault(_words(name), name)
    return tuple(name for name in first.values() if name)


def _owner(metric: Metric, entities: Sequence[str]) -> str | None:
    # Only the legal form may differ: "Alder Cloud" is a segment and "South Sudan" another country.
    return next((entity for entity in entities if _words(entity) == _words(metric.entity)), None)


def _named(metrics: Sequence[Metric], measure: str) -> list[Metric]:
    return [metric for metric in metrics if _words(metric.name) == _words(measure)]


def _period(metric: Metric) -> tuple[str, str]:
    """Sorts by year, and puts a whole year after its quarters and halves."""
    years = re.findall(r"(?:19|20)\d\d", metric.period)
    part = re.search(r"[QH][1-4]", metric.period)
    return max(years, default=""), part[0] if part else "Y"


def _one_period(column: list[list[Metric]]) -> list[tuple[Metric, ...]]:
    """Keep the latest period that most entities have; an entity that lacks it shows its own latest."""
    periods = [{_period(metric) for metric in metrics} for metrics in column]

    def cell(metrics: list[Metric], own: set[tuple[str, str]]) -> tuple[Metric, ...]:
        chosen = max(
            own, key=lambda period: (sum(period in other for other in periods), period), default=None
        )
        return tuple({(m.value, m.unit, m.basis): m for m in metrics if _period(m) == chosen}.values())

    return [cell(metrics, own) for metrics, own in zip(column, periods, strict=True)]
