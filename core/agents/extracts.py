"""Passages in a form that a small model can read, and their own sentences as findings."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from core.agents.statements import Cited
from core.checking.formulas import statement
from core.checking.metrics import candidate_figures
from core.evidence.file_choice import is_named, name_words
from core.evidence.glossary import canonical
from core.evidence.ledger import Handout
from core.evidence.library import whole
from core.evidence.question import parse_question
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.schemas.claims import Metric
from core.schemas.evidence import Document, Excerpt

FIGURES_A_TABLE = 6
RESULT_ROWS = 6
MOST_METRICS = 24
MOST_RESULT_FIGURES = 500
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
    """The sentences that hold most of the question's subject, if they hold a third of it."""
    parsed = parse_question(question)
    names = {word for excerpt in excerpts for word in name_words(excerpt.source)}
    asked = {word: parsed.weights.get(word, 1) ** 3 for word in canonical(question) if word not in names}
    anyone_named = any(is_named(excerpt.source, parsed.words) for excerpt in excerpts)
    scored = [
        (_fit(asked, text, excerpt), Cited(" ".join(text.split()), (excerpt.passage.id,)))
        for excerpt in excerpts
        if not (anyone_named and excerpt.source.entity) or is_named(excerpt.source, parsed.words)
        for text in (
            _figures(excerpt, question) if excerpt.passage.table else sentences(excerpt.passage.text)
        )
        if 30 < len(text) < 400 and text.endswith(".") and text[0].isupper() and not _DEPENDENT.match(text)
    ]
    scored.sort(key=lambda entry: -entry[0])
    enough = max(sum(asked.values()) / 3, 0.7 * max((fit for fit, _ in scored), default=0))
    return [cited for fit, cited in scored[:most] if fit >= enough]


def _fit(asked: Mapping[str, float], text: str, excerpt: Excerpt) -> float:
    """A sentence under the heading "Risks" is about risks without saying so."""
    own, around = set(canonical(text)), set(canonical(" ".join(excerpt.passage.headings[-1:])))
    return sum(weight * (1 if word in own else 0.9 * (word in around)) for word, weight in asked.items())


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
    figures = {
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


def _figures(excerpt: Excerpt, question: str) -> list[str]:
    asked, metrics = set(canonical(question)), candidate_figures(excerpt)
    named = [(len(asked & name) / len(name), m) for m in metrics if (name := set(canonical(m.name)))]
    named.sort(key=lambda entry: (-entry[0], asked.isdisjoint(re.findall(r"\d{4}", entry[1].period))))
    return [statement(metric) for share, metric in named[:FIGURES_A_TABLE] if share >= 0.5]
