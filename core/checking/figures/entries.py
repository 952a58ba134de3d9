"""Walks down a table, giving each row of figures its labels, section, period and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.checking.figures.captions import EXCHANGE_RATE, Notation, notation
from core.checking.figures.grids import UNPLACED, Grid, Row
from core.checking.figures.headers import Column, columns, undated
from core.checking.figures.periods import Period, combined, periods
from core.checking.figures.words import telling, words
from core.evidence.quantities import Quantity, cell_quantity

TALLEST_HEADER = 8

_PERIOD_COLUMN = re.compile(
    r"(?i)^\W*(?:(?:fiscal|financial|calendar)[\s_])?(?:years?|date|period|month|quarter|fy|time"
    r"|day)\b(?:[\s_]end\w*)?\W*$"
)
_NOT_FIGURES = re.compile(r"(?i)^\W*(?:notes?|page|ref|id|#)\W*$")
_MISSING = re.compile(r"(?i)[\s$€£%)(*.…—–−-]*|n/?\.?[am]\.?|nan|none|null")
_BALANCE = re.compile(r"(?i)balance|\bas (?:of|at)\b|^at\b|outstanding|vested|\bend(?:ed|ing)\b")
_CLOSES_SECTION = re.compile(r"(?i)total\b|net cash\b")
_COSTS = re.compile(r"(?i)\b(?:costs?|expenses?)\W*$")
_RESULT = r"\(?(?:income|profit|earnings|loss)\)?"
_PROFIT = re.compile(
    rf"(?i)(?:(?:gross|operating|net) {_RESULT}|(?:{_RESULT} )+(?:before|from (?:continuing )?operations))"
    r"(?!\w| carr)"
)


@dataclass(frozen=True)
class Entry:
    """A row of figures, with everything above it that applies to it."""

    row: Row
    labels: tuple[str, ...]
    section: str
    period: Period | None
    notation: Notation
    cells: tuple[tuple[Column, Quantity], ...]
    unplaced: bool


def _only_period(cell: str) -> Period | None:
    found = periods(cell) if len(cell) < 80 else []
    if len(found) != 1 or telling(words(re.sub(r"\(.*?\)", "", undated(cell)))):
        return None
    if monthly := re.fullmatch(r"(\d{4})-(0\d|1[0-2])", cell):
        return Period(int(monthly[1]), int(monthly[2]))
    return found[0]


def _has_figures(row: Row, decimal_comma: bool) -> bool:
    cells = [cell.lstrip(UNPLACED) for cell in row.cells[len(row.cells) > 1 :]]
    return any(cell_quantity(cell, decimal_comma) and not _is_heading(cell) for cell in cells)


def _is_heading(cell: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?:19|20)\d\d(?:\s*\(\w\)|\*+|\s?[-–/]\s?\d{2,4})?|\W*000s?\W*|\(\d\)\(\d\)|[23]\d,", cell
        )
    )


def header_length(rows: Sequence[Row], decimal_comma: bool) -> int:
    """Rows before the first figures, less the section labels among them."""
    length = next((i for i, row in enumerate(rows) if _has_figures(row, decimal_comma)), 0)
    while (
        length > 1
        and all(map(_MISSING.fullmatch, rows[length - 1].cells[1:]))
        and not notation(rows[length - 1].cells[0]).scale
    ):
        length -= 1
    return length if length <= TALLEST_HEADER else 1


def read_entries(grid: Grid, decimal_comma: bool) -> Iterator[Entry]:
    width = max((len(row.cells) for row in grid.rows), default=0)
    length = header_length(grid.rows, decimal_comma)
    header = [row.cells for row in grid.rows[:length]]
    found = columns(header, width)
    section, unfinished = "", ""
    section_period: Period | None = None
    for row in grid.rows[length:]:
        first, rest = row.cells[0] if row.cells else "", [cell for cell in row.cells[1:] if cell]
        if _restarts(row, decimal_comma):
            found, section = columns([*header[:-1], row.cells], width), first
        elif width > 1 and (
            not rest or set(rest) == {first} or (not first and not _has_figures(row, decimal_comma))
        ):
            text = first or " ".join(dict.fromkeys(rest))
            dated = [period for period in periods(text) if period.year]
            section_period = dated[0] if len(dated) == 1 else section_period
            unfinished, section = (section, text) if words(text) else (unfinished, section)
        else:
            if (
                first[:1].islower()
                and section
                and not section.endswith(":")
                and row is not grid.rows[-1]
                and " " in section
            ):
                row, section = replace(row, cells=(f"{section} {first}", *row.cells[1:])), unfinished
            # A list of costs that has no total ends at the profit that is left.
            if _COSTS.search(section) and _PROFIT.match(first):
                section = ""
            yield _entry(row, found, section, section_period, decimal_comma)
            if _CLOSES_SECTION.match(first):
                section = ""


def _restarts(row: Row, decimal_comma: bool) -> bool:
    """Whether a row of years opens another table under the first."""
    years = [p.year for cell in row.cells[1:] for p in periods(cell) if p.year]
    close = len(years) > 1 and max(years) - min(years) <= len(years) and len(set(years)) > 1
    return close and not _has_figures(row, decimal_comma) and not _only_period(row.cells[0] or "x")


def _entry(
    row: Row, found: Sequence[Column], section: str, period: Period | None, decimal_comma: bool
) -> Entry:
    labels: list[str] = []
    cells: list[tuple[Column, Quantity]] = []
    printed = notation(section)
    dated_columns = any(column.period and column.period.year for column in found[1:])
    period = None if dated_columns and period and not period.month else period
    for index, (cell, column) in enumerate(zip(row.cells, found, strict=False)):
        names_period = index == 0 or _PERIOD_COLUMN.match(column.header) or not cell.isdigit()
        if (
            names_period
            and len(found) > 1
            and (own := _only_period(cell))
            and not (dated_columns and own.year and not own.month)
        ):
            if index == 0 or not dated_columns:
                period = combined(own, period if period and not own.year else None, column.period)
                labels += [rest] if words(rest := undated(cell).strip(" ,")) and index == 0 else []
        elif (quantity := cell_quantity(cell.lstrip(UNPLACED), decimal_comma)) and (
            index or column.name or len(found) == 1
        ):
            if not _NOT_FIGURES.match(column.header):
                cells.append((column, quantity))
        elif re.fullmatch(r"(?i)units?|currency", column.header) or (
            index and notation(cell).unit and len(cell) < 8 and not re.search("[—–-]", cell)
        ):
            printed = notation(cell).over(printed)
        elif not _MISSING.fullmatch(cell.lstrip(UNPLACED)) and (index == 0 or any(map(str.isalpha, cell))):
            dates = [date for date in periods(cell) if date.year]
            if (
                len(dates) == 1
                and (_BALANCE.search(cell) or not dated_columns)
                and not re.search(r"(?i)\bdue\b", cell)
            ):
                period, cell = dates[0], " ".join(undated(cell).split())
            labels.append(cell)
            printed = _label_notation(cell).over(printed)
    unplaced = any(cell.startswith(UNPLACED) for cell in row.cells)
    section = "" if row.cells[0].lower().startswith("net cash") else section
    return Entry(row, tuple(labels), section, period, printed, tuple(cells), unplaced)


def _label_notation(label: str) -> Notation:
    found = notation(label)
    if EXCHANGE_RATE.match(label):
        return Notation(1, found.unit)
    in_brackets = notation(" ".join(re.findall(r"\([^()]*\)|\bin \w+$|(?<!\d)%.*|[€£$]\w*$", label)))
    # "Euro notes" are not printed in euros.
    return found if found.unit == "%" else in_brackets
