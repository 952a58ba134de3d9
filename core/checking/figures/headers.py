"""Works out what each column of a table holds, from a header of one or several rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.checking.figures.basis import Basis, basis
from core.checking.figures.captions import Notation, notation, without_notation
from core.checking.figures.clauses import blank
from core.checking.figures.periods import Period, combined, periods, year_name
from core.checking.figures.words import words


@dataclass(frozen=True)
class Column:
    name: str = ""
    """Its words, without periods and units."""
    period: Period | None = None
    since: Period | None = None
    is_change: bool = False
    notation: Notation = field(default_factory=Notation)
    basis: Basis = frozenset()
    header: str = ""


_CHANGE = re.compile(
    r"(?i)\b(?:changes?|increase|decrease|variance|growth|inc|dec|incr|decr|movement|difference|vs|versus"
    r"|yoy|chg|var)\b\.?|∆|Δ|\+/-|b/\(w\)"
)
_NOISE = re.compile(
    r"(?i)\(\w\)|\(?\b(?:un)?audited\b\)?|\b(?:as )?re(?:stated|cast|vised)\b|\bas (?:of|at|adjusted)\b"
    r"|\b\d\d vs\.? \d\d\b|\bactuals?\b|.* and subsidiar(?:ies|y companies)\b"
    r"|\bnotes?\b$|\bpercent(?:age)?\b(?! of)|\b(?:amounts?|dollars) in\b|\b\d\d\b,?\s*$|\b(?:weeks"
    r"|months|amount|end)\b"
)


def columns(header: Sequence[Sequence[str]], width: int) -> list[Column]:
    rows = [[*row, *[""] * (width - len(row))] for row in header]
    spread = [_spread(row, rows[index + 1 :]) for index, row in enumerate(rows)]
    corner = " ".join(row[0] for row in rows)
    shared = [period for period in periods(corner) if not period.relative]
    spread = [
        [row[0], *[_scale_row(row)] * (width - 1)] if _scale_row(row) else wide
        for row, wide in zip(rows, spread, strict=True)
    ]
    found = [_column([row[index] for row in spread], shared if index else []) for index in range(width)]
    return _with_change_periods(_without_stray_name(found))


def _without_stray_name(found: list[Column]) -> list[Column]:
    """Where periods alone tell the columns apart, a name over just some of them was meant for the table."""
    dated = [column for column in found[1:] if column.period and column.period.year and not column.is_change]
    names = {column.name for column in dated}
    if len(names) == 2 and "" in names and len({column.period for column in dated}) == len(dated):
        return [replace(column, name="") if column in dated else column for column in found]
    return found


def undated(text: str) -> str:
    return blank(text, [(period.start, period.end) for period in periods(text)], " ")


def _scale_row(row: list[str]) -> str:
    """A row that holds nothing but "(in millions)" speaks for every column, wherever it is printed."""
    filled = [cell for cell in row[1:] if cell]
    alone = len(filled) == 1 and not row[0] and not periods(filled[0])
    return filled[0] if alone and notation(filled[0]).scale else ""


def _spread(row: list[str], below: Sequence[list[str]]) -> list[str]:
    """A heading over several columns is printed in only one of them, and not always the first."""
    filled = [index for index in range(1, len(row)) if row[index]]
    under = next((lower for lower in below if sum(map(bool, lower[1:])) > len(filled)), None)
    if not filled or under is None:
        return row
    groups = _repeating_groups(under)
    if len(groups) == len(filled):
        heading = {index: row[cell] for group, cell in zip(groups, filled, strict=True) for index in group}
        return (
            [row[0], *(heading.get(index, "") for index in range(1, len(row)))]
            if not _own_column(row, filled, under)
            else row
        )
    nearest = [
        max((cell for cell in filled if cell <= index), default=filled[0]) for index in range(1, len(row))
    ]
    return [row[0], *(row[cell] for cell in nearest)]


def _own_column(row: list[str], filled: list[int], under: list[str]) -> bool:
    """A lone "Percent" above "change" finishes that column's name and spans nothing."""
    return (
        len(filled) == 1
        and not periods(under[filled[0]])
        and bool(_CHANGE.search(row[filled[0]] + " " + under[filled[0]]))
        and not periods(row[filled[0]])
    )


def _repeating_groups(row: Sequence[str]) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for index in range(1, len(row)):
        if row[index] and any(row[index] == row[earlier] for earlier in groups[-1]):
            groups.append([])
        groups[-1].append(index)
    return groups


def _column(cells: Sequence[str], shared: Sequence[Period]) -> Column:
    header = " ".join(dict.fromkeys(filter(None, cells)))
    found = [period for cell in reversed(cells) for period in periods(cell)]
    dated = sorted({period for period in found if period.year}, key=lambda period: period.order)
    name = " ".join(map(undated, dict.fromkeys(filter(None, cells))))
    own = _NOISE.sub(" ", without_notation(name))
    compares = len({period.year for period in dated}) > 1 and any(len(periods(cell)) > 1 for cell in cells)
    is_change = bool(_CHANGE.search(name)) or compares or any(period.relative for period in found)
    rest = [period for period in (*found, *shared) if not period.relative]
    period = combined(dated[-1], *rest) if compares else combined(*rest)
    since = dated[0] if compares else None
    if period and (period.quarter or period.half) and period.months == 12:
        # "Fourth quarter" under "Year ended December 31, 2017".
        period = Period(year_name(period), quarter=period.quarter, half=period.half, fiscal=True)
    own = " ".join((_CHANGE.sub(" ", own) if is_change else own).split())
    return Column(
        own if words(own) else "", period, since, is_change, notation(header), basis(header), header
    )


def _with_change_periods(found: list[Column]) -> list[Column]:
    """An undated "Change" column compares the latest two of the periods since the change before it."""
    dated: list[Period] = []
    for index, column in enumerate(found):
        if not column.is_change:
            restart = index and found[index - 1].is_change
            dated = [
                *([] if restart else dated),
                *([column.period] if column.period and column.period.year else []),
            ]
        elif dated and not (column.period and column.period.year):
            *earlier, latest = sorted(set(dated), key=lambda period: period.order)
            repeated = any(
                other.header == column.header for other in found[max(1, index - 2) : index] if other.is_change
            )
            # Of two like columns side by side, the second is for some other pair of years.
            found[index] = replace(
                column, period=None if repeated else latest, since=earlier[-1] if earlier else None
            )
    return found
