"""Passages in a form that a small model can read, and their own sentences as findings."""

import re
from collections.abc import Sequence

from core.agents.statements import Cited
from core.checking.formulas import statement
from core.checking.metrics import candidate_figures
from core.evidence.glossary import canonical
from core.evidence.ledger import Handout
from core.evidence.sentences import sentences
from core.schemas.claims import Metric
from core.schemas.evidence import Excerpt

FIGURES_A_TABLE = 6
RESULT_ROWS = 6
MOST_METRICS = 24
# A sentence that opens like this leans on the one before it.
_DEPENDENT = re.compile(
    r"(?i)(?:he|she|it|they|his|her|its|their|this|these|that|those|such|however|but|and)\b"
)


def in_plain_sentences(handout: Handout, excerpts: Sequence[Excerpt], question: str, room: int) -> list[str]:
    """The best passages that fit. A small model misreads a table's columns, so code reads them for it."""
    shown: list[str] = []
    for excerpt in excerpts:
        text = " ".join(_figures(excerpt, question)) if excerpt.passage.table else excerpt.passage.text
        if text and (not shown or len(text) <= room):
            handout.label(excerpt)
            shown.append(" ".join(text.split())[:room])
            room -= len(shown[-1])
    return shown


def extracts(excerpts: Sequence[Excerpt], question: str, most: int) -> list[Cited]:
    """The sentences that share most words with the question, if they share a third of them."""
    asked = set(canonical(question))
    scored = [
        (len(asked.intersection(canonical(text))), Cited(" ".join(text.split()), (excerpt.passage.id,)))
        for excerpt in excerpts
        for text in (
            _figures(excerpt, question) if excerpt.passage.table else sentences(excerpt.passage.text)
        )
        if 30 < len(text) < 400 and text.endswith(".") and text[0].isupper() and not _DEPENDENT.match(text)
    ]
    scored.sort(key=lambda entry: -entry[0])
    return [cited for shared, cited in scored[:most] if 3 * shared >= len(asked)]


def result_rows(excerpts: Sequence[Excerpt], question: str) -> list[Cited]:
    """The first rows of the result that best fits the question, if any result speaks of its subject."""
    asked = set(canonical(question))
    fits = {e: len(asked.intersection(canonical(e.passage.content))) for e in excerpts if _is_result(e)}
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or 3 * fits[best] < len(asked):
        return []
    return [Cited(statement(metric), (best.passage.id,)) for metric in candidate_figures(best)[:RESULT_ROWS]]


def named_figures(excerpts: Sequence[Excerpt], question: str) -> list[tuple[Metric, tuple[str, ...]]]:
    """The figures of these passages that the question names, each with its passage's id."""
    asked = set(canonical(question))
    figures = {
        (metric.entity, frozenset(name), metric.period, metric.value): (metric, (excerpt.passage.id,))
        for excerpt in reversed(excerpts)
        for metric in candidate_figures(excerpt)
        if (name := set(canonical(metric.name)) - set(canonical(metric.entity)))
        and (_is_result(excerpt) or (name <= asked and metric.period and metric.unit))
    }
    return list(figures.values())[:MOST_METRICS]


def _is_result(excerpt: Excerpt) -> bool:
    """A query's result or a data service's reply: every row of it was asked for."""
    return excerpt.source.kind in ("computed", "data") and bool(excerpt.passage.table)


def _figures(excerpt: Excerpt, question: str) -> list[str]:
    asked, metrics = set(canonical(question)), candidate_figures(excerpt)
    named = [(len(asked & name) / len(name), m) for m in metrics if (name := set(canonical(m.name)))]
    named.sort(key=lambda entry: (-entry[0], asked.isdisjoint(re.findall(r"\d{4}", entry[1].period))))
    return [statement(metric) for share, metric in named[:FIGURES_A_TABLE] if share >= 0.5]
