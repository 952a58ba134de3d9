"""Gathers the candidates for each figure of a claim, by value and by words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from core.checking.lookup.candidates import Candidate, fits, in_one_row, level, on_two_rows
from core.checking.lookup.comparison import Result, compare, digits_of
from core.checking.lookup.entries import Entry, Row
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.naming import Naming

ROWS_BY_WORDS = 150
ROWS_TRIED = 40
RIVAL_ROWS = 16
FACTS_BY_VALUE = 20
OPERANDS = 6
NEIGHBOURS = 4

Anchors = dict[Entry, float]
"""What a figure agrees with, each with a rough confidence from 0 to 1."""


@dataclass
class Search:
    mention: Mention
    naming: Naming
    rows: list[Row]
    """The best named first."""
    results: dict[Candidate, Result] = field(default_factory=dict)
    anchors: Anchors = field(default_factory=dict)
    tried: set[Row] = field(default_factory=set)

    def add(self, candidates: Iterable[Candidate], *, as_rivals: bool) -> int:
        """Returns how many were kept. Those that differ are kept only as rivals."""
        found = ((candidate, compare(self.mention, candidate)) for candidate in candidates)
        kept = {candidate: result for candidate, result in found if as_rivals or result == "agrees"}
        self.results |= kept
        return len(kept)

    def add_row(self, row: Row, *, as_rivals: bool) -> int:
        if row in self.tried or row.fact.source_id not in self.mention.timings:
            return 0
        self.tried.add(row)
        return self.add(in_one_row(row, self.mention), as_rivals=as_rivals)


def searches(mentions: Sequence[Mention], index: FactIndex, recent: Sequence[Anchors]) -> list[Search]:
    """For figures that are read together. `recent` is from the figures just before them."""
    found = [_alone(mention, index) for mention in mentions]
    for n, search in enumerate(found):
        _with_neighbours(
            search, _likeliest([peer.anchors for peer in neighbours(found, n)]), _likeliest(recent), index
        )
    for search in found:
        _with_equal_values(search, index)
    return found


def neighbours(found: Sequence[Search], n: int) -> list[Search]:
    near = found[max(0, n - NEIGHBOURS) : n + NEIGHBOURS + 1]
    return [other for other in near if other is not found[n]]


def _alone(mention: Mention, index: FactIndex) -> Search:
    naming = Naming(mention, index)
    salience = dict.fromkeys(mention.context, 0.3) | dict.fromkeys(mention.sentence, 0.5)
    salience |= dict.fromkeys(mention.wider, 0.7) | dict.fromkeys(mention.subject, 1.0)
    found = [*index.by_words(salience, ROWS_BY_WORDS), *index.measures.named(mention.wider)]
    rows = sorted(
        (row for row in found if row.fact.source_id in mention.timings), key=naming.rough, reverse=True
    )
    search, rivals = Search(mention, naming, rows), 0
    for row in rows[:ROWS_TRIED]:
        rivals += bool(search.add_row(row, as_rivals=rivals < RIVAL_ROWS))
    equal = dict.fromkeys(_equal_values(search, index), "agrees")
    search.anchors = _anchors(
        search, [c for c, result in (search.results | equal).items() if result not in ("differs", "unclear")]
    )
    return search


def _equal_values(search: Search, index: FactIndex) -> list[Candidate]:
    mention = search.mention
    near = (
        e for e in index.by_value(mention.figure) if e.row not in search.tried and fits(mention.figure, e.row)
    )
    ranked = nlargest(3 * FACTS_BY_VALUE, near, key=lambda entry: search.naming.rough(entry.row))
    candidates = (level(entry) for entry in ranked if entry.row.fact.source_id in mention.timings)
    return [candidate for candidate in candidates if compare(mention, candidate) == "agrees"][:FACTS_BY_VALUE]


def _with_equal_values(search: Search, index: FactIndex) -> None:
    search.results |= dict.fromkeys(_equal_values(search, index), "agrees")


def _anchors(search: Search, agreeing: Sequence[Candidate]) -> Anchors:
    fit = {candidate.entry: search.naming.rough(candidate.entry.row) for candidate in agreeing}
    best = max(fit.values(), default=0)
    sure = min(1, 0.2 * digits_of(search.mention.figure) + 0.2 * max(best, 0))
    return {entry: sure * 3 ** (score - best) for entry, score in fit.items()}


def _likeliest(anchors: Sequence[Anchors]) -> list[list[Row]]:
    """For each figure, the nearest last, the rows that it most likely stands for."""
    ranked = (
        [entry.row for entry in nlargest(5, found, key=found.__getitem__) if found[entry] > 0.25]
        for found in anchors
    )
    return [rows for rows in ranked if rows]


def _with_neighbours(
    search: Search, beside: Sequence[list[Row]], recent: Sequence[list[Row]], index: FactIndex
) -> None:
    """The rows of the figures around it are candidates too, alone and in calculations with those it names."""
    mention, naming = search.mention, search.naming
    for row in (row for rows in beside for row in rows):
        search.add_row(row, as_rivals=True)
    for row in (row for rows in recent for row in rows[:2]):
        search.add_row(row, as_rivals=mention.clause.refers_back)
    named = _distinct(naming.fully_named(filter(_is_amount, search.rows)), OPERANDS)
    given = [next(filter(_is_amount, rows), None) for rows in (*beside, *recent)]
    operands = _distinct(
        [*(row for row in given if row and row.fact.source_id in mention.timings), *named], 2 * OPERANDS
    )
    bases = list(
        dict.fromkeys(base for row in operands[:OPERANDS] for base in index.measures.revenues(row.fact))
    )
    likely = {*named[:3], *given[: len(beside)], *bases}
    for candidate in on_two_rows(operands, bases, mention):
        search.add([candidate], as_rivals=candidate.entry.row in likely and candidate.second in likely)


def _is_amount(row: Row) -> bool:
    return row.kind not in ("percent", "x") and not row.is_change


def _distinct(rows: Iterable[Row], most: int) -> list[Row]:
    """A filing prints one line in many places, and one copy is enough to calculate with."""
    found: dict[float, Row] = {}
    for row in rows:
        size = abs(max(row.entries, key=lambda entry: entry.time or 0).quantity.value)
        if size not in found or len(row.entries) > len(found[size].entries):
            found[size] = row
    return list(found.values())[:most]
