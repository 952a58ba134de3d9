"""Finds a filing's primary statements among the many tables that repeat their lines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from core.evidence.glossary import STATEMENT_LINES
from core.evidence.grids import grid_of
from core.evidence.question import item_term, search_terms
from core.evidence.terms import terms
from core.schemas.evidence import Grid, Passage
from core.sources.reading.statements import statement_of

_LINES = {kind: {item_term(line) for line in lines} for kind, lines in STATEMENT_LINES.items()}
_NOT_THE_GROUP = (
    "parent",
    "consolidating",
    "guarantor",
    "pro forma",
    "selected",
    "summar",
    "quarterly",
    "schedule",
)


def primary_statements(passages: Sequence[Passage]) -> dict[str, dict[int, frozenset[str]]]:
    """For each kind of statement, the positions of its passages and the lines that each holds."""
    sheets: dict[tuple[int | None, tuple[str, ...]], dict[int, frozenset[str]]] = defaultdict(dict)
    grids = {n: grid for n, passage in enumerate(passages) if passage.table and (grid := grid_of(passage))}
    for n, grid in grids.items():
        sheets[passages[n].page, passages[n].headings][n] = _lines_of(grid)
    titles = {
        key: {statement_of(line) for line in (*key[1][-3:], *grids[min(parts)].caption)}
        for key, parts in sheets.items()
    }
    found = {}
    anchor = None
    # The cash flow statement is the least often copied, and the others stand within a few pages of it.
    for kind in sorted(_LINES, key=lambda kind: kind != "cash flow statement"):
        likeness = {key: _likeness(kind, titles[key], key[1], parts) for key, parts in sheets.items()}
        for key, value in likeness.items():
            if anchor and key[0] and abs(key[0] - anchor) <= 7 and value >= 0.5:
                likeness[key] += 0.4
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= 0.5:
            anchor = best[0] if kind == "cash flow statement" else anchor
            found[kind] = dict(sheets[best])
            header = grids[max(sheets[best])].columns[1:]
            for key, parts in sheets.items():
                if best[0] and key[0] == best[0] + 1 and kind in titles[key]:
                    found[kind] |= {n: held for n, held in parts.items() if grids[n].columns[1:] == header}
    return found


def parts_holding(statement: Mapping[int, frozenset[str]], wanted: Collection[str]) -> list[int]:
    """The fewest passages of a statement that hold the wanted lines."""
    missing = set(wanted)
    chosen = []
    while holding := [n for n in statement if statement[n] & missing]:
        chosen.append(max(holding, key=lambda n: len(statement[n] & missing)))
        missing -= statement[chosen[-1]]
    return chosen


def _lines_of(grid: Grid) -> frozenset[str]:
    labels = (row[0] for row in (grid.columns, *grid.rows) if row)
    return frozenset(term for label in labels for term in search_terms(terms(label)))


def _likeness(
    kind: str, titles: Collection[str | None], headings: Sequence[str], parts: Mapping[int, frozenset[str]]
) -> float:
    held = _LINES[kind] & frozenset().union(*parts.values())
    is_copy = any(word in heading.lower() for heading in headings[-3:] for word in _NOT_THE_GROUP)
    return len(held) / max(len(_LINES[kind]), 1) + 0.5 * (kind in titles) - 0.4 * is_copy
