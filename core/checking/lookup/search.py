"""Gathers the candidates for each figure of a claim, by value first and then by words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest

from core.checking.lookup.candidates import Candidate, fits, in_one_row, level, on_two_rows
from core.checking.lookup.comparison import Result, compare, digits_of
from core.checking.lookup.entries import Row
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.naming import Naming

ROWS_BY_WORDS = 120
ROWS_KEPT = 24
FACTS_BY_VALUE = 30
OPERANDS = 7

Anchors = dict[Row, float]
"""The rows that a figure agrees with, each with a rough confidence from 0 to 1."""


@dataclass
class Search:
    mention: Mention
    naming: Naming
    results: dict[Candidate, Result]
    rows: list[Row]
    """The best named."""
    anchors: Anchors

    def add(self, candidates: Iterable[Candidate], *, only_close: bool = False) -> None:
        for candidate in candidates:
            result = compare(self.mention, candidate)
            if result != "differs" or not only_close:
                self.results[candidate] = result


def searches(mentions: Sequence[Mention], index: FactIndex, recent: Sequence[Anchors]) -> list[Search]:
    """For figures that are read together. `recent` is from the figures just before them."""
    found = [_alone(mention, index) for mention in mentions]
    for n, search in enumerate(found):
        peers = [other.anchors for other in found[max(0, n - 4) : n + 5] if other is not search]
        _with_peers(search, _best(peers, 8), _best(recent, 3), index)
    return found


def _alone(mention: Mention, index: FactIndex) -> Search:
    naming = Naming(mention, index)
    salience = dict.fromkeys(mention.context, 0.3) | dict.fromkeys(mention.sentence, 0.5)
    salience |= dict.fromkeys(mention.wider, 0.8) | dict.fromkeys(mention.subject, 1.0)
    found = [*index.by_words(salience, ROWS_BY_WORDS), *index.measures(mention.wider)]
    rows = sorted(
        (row for row in found if row.fact.source_id in mention.sources), key=naming.rough, reverse=True
    )
    search = Search(mention, naming, {}, rows[:ROWS_KEPT], {})
    for place, row in enumerate(rows[: 2 * ROWS_KEPT]):
        search.add(in_one_row(row, mention), only_close=place >= ROWS_KEPT)
    seen = {candidate.entry for candidate in search.results if candidate.kind == "level"}
    alike = [
        entry
        for entry in dict.fromkeys(index.by_value(mention.figure))
        if entry not in seen
        and entry.row.fact.source_id in mention.sources
        and fits(mention.figure, entry.row.kind)
    ]
    agreeing = [
        candidate
        for candidate in map(level, alike)
        if compare(mention, candidate) not in ("differs", "unclear")
    ]
    search.add(nlargest(FACTS_BY_VALUE, agreeing, key=lambda candidate: naming.rough(candidate.entry.row)))
    search.anchors = _anchors(search)
    return search


def _anchors(search: Search) -> Anchors:
    rows = {
        c.entry.row for c, result in search.results.items() if result not in ("differs", "unclear", "digits")
    }
    fit = {c.entry.row: search.naming.rough(c.entry.row) for c in search.results if c.entry.row in rows}
    best = max(fit.values(), default=0)
    sure = min(1, 0.2 * digits_of(search.mention.figure) + 0.25 * max(best, 0))
    return {row: sure * 3 ** (score - best) for row, score in fit.items()}


def _best(anchors: Sequence[Anchors], most: int) -> list[Row]:
    """The likeliest rows of each figure in turn."""
    ranked = [sorted(found, key=found.__getitem__, reverse=True)[:4] for found in reversed(anchors)]
    return list(dict.fromkeys(rows[n] for n in range(4) for rows in ranked if n < len(rows)))[:most]


def _with_peers(search: Search, beside: Sequence[Row], recent: Sequence[Row], index: FactIndex) -> None:
    mention = search.mention
    beside, recent = (
        [row for row in rows if row.fact.source_id in mention.sources] for rows in (beside, recent)
    )
    seen = {candidate.entry.row for candidate in search.results if candidate.kind != "level"} | set(
        search.rows
    )
    for row in dict.fromkeys(row for row in (*beside, *recent) if row not in seen):
        known = {candidate.entry for candidate in search.results if candidate.kind == "level"}
        search.add(c for c in in_one_row(row, mention) if c.kind != "level" or c.entry not in known)
    named = search.naming.covering(row for row in search.rows if _is_amount(row))
    operands = (
        _distinct([*filter(_is_amount, beside)], 3)
        + _distinct(named, OPERANDS)
        + [*filter(_is_amount, recent)]
    )
    operands = _distinct(operands, OPERANDS + 4)
    bases = list(dict.fromkeys(base for row in operands[:4] for base in index.revenues(row.fact)))
    well_named = set(operands[:5] + bases)
    for candidate in on_two_rows(operands, bases, mention):
        keep = candidate.entry.row in well_named and candidate.second in well_named
        search.add([candidate], only_close=not keep)


def _is_amount(row: Row) -> bool:
    return row.kind not in ("percent", "x") and not row.is_change


def _distinct(rows: Iterable[Row], most: int) -> list[Row]:
    """A filing prints one line in many places, and one copy is enough to calculate with."""
    found: dict[float, Row] = {}
    for row in rows:
        found.setdefault(abs(max(row.entries, key=lambda entry: entry.time or 0).quantity.value), row)
    return list(found.values())[:most]
