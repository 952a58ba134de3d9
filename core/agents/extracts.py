"""Figures that code takes from passages, as metrics and as sentences."""

import re
from collections.abc import Sequence
from itertools import islice

from core.agents.statements import Cited
from core.checking.formulas import statement
from core.checking.metrics import candidate_figures
from core.evidence.glossary import canonical
from core.evidence.library import whole
from core.evidence.terms import terms
from core.schemas.claims import Metric
from core.schemas.evidence import Document, Excerpt

FIGURES_A_TABLE = 6
RESULT_ROWS = 6
MOST_METRICS = 24
MOST_RESULT_FIGURES = 500


def result_rows(excerpts: Sequence[Excerpt], question: str) -> list[Cited]:
    """The first rows of the result that best fits the question, if any result speaks of its subject."""
    asked = set(canonical(question))
    fits = {e: len(asked.intersection(canonical(e.passage.content))) for e in excerpts if _is_result(e)}
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or 3 * fits[best] < len(asked):
        return []
    rows = [
        m.model_copy(update={"value": round(m.value, 2)}) if abs(m.value) > 1 else m for m in _cells(best)
    ]
    return [Cited(statement(metric), (best.passage.id,)) for metric in rows[:RESULT_ROWS]]


def result_figures(result: Document) -> list[tuple[Metric, tuple[str, ...]]]:
    """Every figure of a query's result, each with its passage's id."""
    cells = ((metric, (excerpt.passage.id,)) for excerpt in whole(result) for metric in _cells(excerpt))
    return list(islice(cells, MOST_RESULT_FIGURES))


def _cells(excerpt: Excerpt) -> list[Metric]:
    """In a result, a row's label says whose figure it is, and the column's header what it measures."""
    grid = excerpt.passage.content.partition("\n|")[2]
    columns, words = [column.strip() for column in grid.partition("\n")[0].split("|")], set(terms(grid))
    metrics = []
    # The caption's own figures, such as the count of rows used, are no part of the result.
    for metric in (metric for metric in candidate_figures(excerpt) if words.issuperset(terms(metric.name))):
        column = next((column for column in columns if metric.name.endswith(f", {column}")), None)
        label = metric.name.removesuffix(f", {column}")
        metrics.append(metric.model_copy(update={"entity": label, "name": column}) if column else metric)
    return metrics


def named_figures(excerpts: Sequence[Excerpt], question: str) -> list[tuple[Metric, tuple[str, ...]]]:
    """The figures of these passages that the question names, each with its passage's id."""
    asked = set(canonical(question))
    figures: dict[object, tuple[Metric, tuple[str, ...]]] = {
        (metric.entity, frozenset(name), metric.period, metric.value): (metric, (excerpt.passage.id,))
        for excerpt in reversed(excerpts)
        for metric in (_cells(excerpt) if _is_result(excerpt) else candidate_figures(excerpt))
        if (name := set(canonical(metric.name)) - set(canonical(metric.entity)))
        and (_is_result(excerpt) or (name <= asked and metric.period and metric.unit))
    }
    return list(figures.values())[:MOST_METRICS]


def _is_result(excerpt: Excerpt) -> bool:
    """A query's result or a data service's reply: every row of it was asked for."""
    return excerpt.source.kind in ("computed", "data") and bool(excerpt.passage.table)


def table_sentences(excerpt: Excerpt, question: str) -> list[str]:
    """A small model misreads a table's columns, so code states the figures that the question names."""
    asked, metrics = set(canonical(question)), candidate_figures(excerpt)
    named = [(len(asked & name) / len(name), m) for m in metrics if (name := set(canonical(m.name)))]
    named.sort(key=lambda entry: (-entry[0], asked.isdisjoint(re.findall(r"\d{4}", entry[1].period))))
    return [statement(metric) for share, metric in named[:FIGURES_A_TABLE] if share >= 0.5]
