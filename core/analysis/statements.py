"""Finds a filing's primary statements among the many tables that repeat their lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from core.analysis.definitions import DEFINITIONS, StatementKind
from core.analysis.lines import KINDS_NAMED, lines_labelled, plain
from core.analysis.rows import PrintedStatement, StatementRow, When, rows_of
from core.evidence.facts import grid_of
from core.schemas.evidence import Document, Excerpt, Grid
from core.sources.reading.statements import statement_of

KINDS: tuple[StatementKind, ...] = ("income", "balance", "cash flow")
NEAR = 8
"""How many tables may lie between the statements of one set."""
FEW_TABLES = 12
_A_COPY = re.compile(
    r"\bparent\b|consolidating|guarantor|pro forma|selected|summar|quarterly|schedule|segment|reconcil"
    r"|non-gaap|variable interest|as previously|restatement",
    re.IGNORECASE,
)
_ABOUT_SHARES = re.compile(r"\b(?:shares?|eps|basic|diluted?|dilution|dividends?)\b")
_LAST_ROW = {
    "balance": re.compile(
        r".*\bliabilities\b.*\band\b.*\b(?:equity|deficit|investment)|total .* and liabilities"
    ),
    "cash flow": re.compile(r".*\b(?:end of|ending)\b.*"),
}
_PART_OF_A_FORM = re.compile(r"(?i)(?:item|part) \w")
_FULL_LENGTH = {"income": 10, "balance": 12, "cash flow": 20}


@dataclass(frozen=True)
class _Table:
    """A printed table, which may have been cut into several passages."""

    place: int
    excerpts: tuple[Excerpt, ...]
    grids: tuple[Grid, ...]

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """Nearest first."""
        grid, headings = self.grids[0], self.excerpts[0].passage.headings
        return (*grid.columns[:1], *reversed(grid.caption), *reversed(headings[-3:]))

    @cached_property
    def named(self) -> str | None:
        """The statement that its nearest such title names, of any kind."""
        return next(filter(None, map(statement_of, self.titles)), None)

    @cached_property
    def keys(self) -> set[str]:
        labels = (row[0] for grid in self.grids for row in grid.rows if row and any(row[1:]))
        return {key for label in labels for key in lines_labelled(label)}

    def lines(self, kind: StatementKind) -> set[str]:
        return {key for key in self.keys if DEFINITIONS[key].statement == kind}

    def may_open(self, kind: StatementKind) -> bool:
        """With no title, or one of comprehensive income, it has to look like the statement."""
        if self.named in KINDS_NAMED:
            return KINDS_NAMED[self.named] == kind and bool(self.lines(kind))
        return self.named != "equity statement" and len(self.lines(kind)) >= 5 and len(self.rows) >= 12

    @cached_property
    def rows(self) -> list[StatementRow]:
        return rows_of(self.excerpts)

    @cached_property
    def periods(self) -> set[When]:
        return {when for row in self.rows for when in row.cells}

    @property
    def page(self) -> int:
        return self.excerpts[0].passage.page or 0


def statements_in(document: Document) -> list[PrintedStatement]:
    """Its income statement, balance sheet and cash flow statement; or, in a short paper, its summaries."""
    tables = list(_tables(document))
    found: list[PrintedStatement] = []
    anchor = None
    # The cash flow statement is the least often copied, and the others stand beside it.
    for kind in reversed(KINDS):
        runs = list(_runs(tables, kind))
        if runs:
            best = max(runs, key=lambda run: _likeness(run, anchor))
            anchor = best[0] if anchor is None else anchor
            found = [*_with_other_periods(best, runs), *found]
    if found or len(tables) > FEW_TABLES:
        return _dated(found)
    # A paper's few summaries are read as one, so that a line that they disagree on stays in doubt.
    rows = tuple(
        row for table in tables if len(table.keys) > 1 and _is_whole(table.rows) for row in table.rows
    )
    summary = PrintedStatement(None, rows, document.source)
    return [summary] if summary.periods and _lines_held(summary) > 1 else []


def _is_whole(rows: Sequence[StatementRow]) -> bool:
    """Most of its figures are the whole company's, as reported."""
    partial = Counter(bool(fact.scope or fact.basis) for row in rows for fact in row.cells.values())
    return partial[True] <= partial[False]


def _dated(statements: Sequence[PrintedStatement]) -> list[PrintedStatement]:
    """Where only the balance sheet prints dates, the latest year ends on its latest date."""
    sheets = [s.periods for s in statements if s.kind == "balance"]
    closes = [when.month for periods in sheets for when, period in periods.items() if period.end]

    def dated(statement: PrintedStatement) -> PrintedStatement:
        if not closes or any(period.end or when.months != 12 for when, period in statement.periods.items()):
            return statement
        shift = max(closes) - max(when.month for when in statement.periods)
        return replace(statement, shift=shift) if abs(shift) < 12 else statement

    return list(map(dated, statements))


def _tables(document: Document) -> Iterator[_Table]:
    def identity(part: tuple[Excerpt, Grid]) -> object:
        passage, grid = part[0].passage, part[1]
        return passage.page, passage.headings, grid.caption, grid.columns

    parts = (
        (Excerpt(passage=passage, source=document.source), grid)
        for passage in document.passages
        if (passage.grid or passage.table) and not passage.hidden and (grid := grid_of(passage))
    )
    for place, (_, same) in enumerate(groupby(parts, identity)):
        excerpts, grids = zip(*same, strict=True)
        yield _Table(place, excerpts, grids)


_Run = tuple[_Table, PrintedStatement]


def _runs(tables: Sequence[_Table], kind: StatementKind) -> Iterator[_Run]:
    """Each table that may open this statement, with the statement that it would be."""
    taken = 0
    for table in tables:
        if table.place >= taken and table.may_open(kind):
            parts = _continued(table, tables[table.place + 1 : table.place + 5], kind)
            rows = [row for part in parts for row in part.rows]
            statement = PrintedStatement(kind, tuple(rows[: _end(rows, kind)]), table.excerpts[0].source)
            if statement.periods and _lines_held(statement) >= 2:
                taken = parts[-1].place + 1
                yield table, statement


def _continued(first: _Table, following: Sequence[_Table], kind: StatementKind) -> list[_Table]:
    """The tables down to the statement's last row, which may be on the next page."""
    parts = [first]
    for table in (table for table in following if table.periods):
        goes_on = table.periods == first.periods and table.named in (first.named, None)
        starts_again = len(table.lines(kind) & first.lines(kind)) > 1
        has_closed = _end([row for part in parts for row in part.rows], kind)
        if has_closed or starts_again or not goes_on or table.page > first.page + 2:
            break
        parts.append(table)
    return parts


def _end(rows: Sequence[StatementRow], kind: StatementKind) -> int | None:
    """Where the statement closes, if it does. Notes and other tables often follow with no break."""
    if kind != "income":
        closing = (
            n for n, row in enumerate(rows) if row.cells and _LAST_ROW[kind].fullmatch(plain(row.label))
        )
        return next((n + 1 for n in closing), None)
    end = None
    for n, row in enumerate(rows):
        if row.unit == "per share" or (end and row.cells and _ABOUT_SHARES.search(plain(row.label))):
            end = n + 1
        elif end and any(fact.value for fact in row.cells.values()):
            break
    return end


def _lines_held(statement: PrintedStatement) -> int:
    return len({key for lines in statement.lines for key in lines})


def _likeness(run: _Run, anchor: _Table | None) -> tuple[int, int]:
    """A whole statement cannot be bettered, so of two such the first, or the nearer, is taken."""
    table, statement = run
    distance = abs(table.place - anchor.place) if anchor else table.place
    titles = (title for title in table.titles[:4] if not _PART_OF_A_FORM.match(title))
    is_copy = any(map(_A_COPY.search, titles)) or not _is_whole(statement.rows)
    is_full = len(statement.rows) >= _FULL_LENGTH[statement.kind or "income"]
    score = min(_lines_held(statement), 5) + 4 * (table.named is not None) + 2 * is_full
    return score + 3 * (anchor is not None and distance <= NEAR) - 5 * is_copy, -distance


def _with_other_periods(best: _Run, runs: Sequence[_Run]) -> list[PrintedStatement]:
    """A release may print the quarter and the year to date as two tables with the same rows."""
    chosen = [best[1]]
    labels = {plain(row.label) for row in best[1].rows}
    for table, statement in runs:
        is_new = all(statement.periods.keys().isdisjoint(other.periods) for other in chosen)
        shared = len(labels & {plain(row.label) for row in statement.rows})
        if is_new and abs(table.place - best[0].place) <= 2 and shared >= 0.7 * len(labels):
            chosen.append(statement)
    return chosen
