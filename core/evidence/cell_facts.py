"""The facts in a table's cells."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from core.evidence.basis import basis_of
from core.evidence.cell_periods import TablePeriods
from core.evidence.cell_units import Numbers, TableUnits
from core.evidence.fiscal_calendar import is_past, on_calendar
from core.evidence.grids import is_heading_row, sections
from core.evidence.periods import parts_named
from core.evidence.quantities import Quantity, cell_quantity, uses_decimal_comma
from core.evidence.scope import TableScopes
from core.evidence.units import CURRENCIES
from core.schemas.evidence import Excerpt, Grid, Source, Tag
from core.sources.reading.statements import SCALE

Fields = dict[str, Any]

_NAMES_THINGS = re.compile(
    r"(?i)^(?:notes?|pages?|(?:fiscal )?years?|dates?)(?: no\.?)?$|\bexhibit\b|\bfile n"
)
_DASH = re.compile(r"[$€£¥]?\s*[-–—]{1,2} ?%?")
_YEAR = re.compile(r"(?:19|20)\d\d")


def cell_facts(grid: Grid, excerpt: Excerpt) -> Iterator[Fields]:
    """The fields of a fact for each cell that holds a number, row by row."""
    source, numbers = excerpt.source, _numbers(grid)
    headings = tuple(dict.fromkeys((*excerpt.passage.headings, *grid.caption)))
    titles = [*grid.columns[:1], *reversed(headings)]
    over, tags = sections(grid), {tag.at: tag for tag in grid.tags}
    units = TableUnits.of(grid, titles, numbers, over)
    periods = TablePeriods.of(grid, excerpt.passage.headings, source)
    scopes = TableScopes.of(grid, titles, source)
    for (r, c), number in numbers.items():
        inner = tuple(grid.rows[n][0] for n in over[r] if grid.rows[n][0])
        label, column = _label(grid, r, c, inner), _header(grid, over[r], c)
        near = (label, column, *reversed(inner))
        period = periods.at(r, c, near)
        fields = measured(number, *units.at(r, c, number, near)) | {
            "label": label,
            "column": column,
            "headings": (*headings, *inner),
            "period": period,
            "basis": basis_of(
                near[:2], [*near[2:], *titles[: len(grid.caption) + 3]], is_past(period, source)
            ),
            "scope": scopes.at(r, c, near),
            "at": (r, c),
            "cell": f"{grid.sheet_columns[c]}{grid.sheet_rows[r]}" if grid.sheet_columns else "",
        }
        yield fields | _tagged(tags[r, c], number, fields, source) if (r, c) in tags else fields


def measured(number: Quantity, scale: float | None, unit: str) -> Fields:
    """A fact's value and precision, in whole units."""
    times = scale or 1
    return {
        "value": float(f"{number.number * times:.15g}"),
        "step": number.step * times,
        "upper": None if number.upper is None else number.upper * times,
        "scale": scale,
        "unit": unit,
        "printed": number.text,
    }


def _numbers(grid: Grid) -> Numbers:
    decimal_comma = uses_decimal_comma(" ".join(cell for row in grid.rows for cell in row[1:]))
    # The first column holds labels, unless the table is a single row or column of results.
    first = 0 if len(grid.columns) == 1 or (len(grid.rows) == 1 and any(grid.columns[:1])) else 1
    body = [(r, row) for r, row in enumerate(grid.rows) if not is_heading_row(row)]
    numbers, dashes = {}, {}
    for c in range(first, len(grid.columns)):
        cells = {r: row[c] for r, row in body if c < len(row) and row[c]}
        if _counts_nothing(grid, c, list(cells.values())):
            continue
        for r, cell in cells.items():
            if number := cell_quantity(cell, decimal_comma):
                numbers[r, c] = number
            elif _DASH.fullmatch(cell):
                dashes[r, c] = Quantity(0, unit="%" * ("%" in cell), text=cell)
    # In accounts a dash is nil. Elsewhere it may mean that nothing is known.
    if any(number.unit in CURRENCIES for number in numbers.values()) or any(map(SCALE.search, grid.caption)):
        numbers |= dashes
    return dict(sorted(numbers.items()))


def _counts_nothing(grid: Grid, c: int, cells: Sequence[str]) -> bool:
    """A column of years, of marks of notes, or of the page numbers in a table of contents."""
    header = grid.columns[c]
    if _NAMES_THINGS.search(header):
        return True
    if parts_named(header) or grid.sheet_columns:
        return False
    pages = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 4]
    is_contents = len(grid.columns) < 4 and not header and len(pages) > 3 and pages == sorted(pages)
    are_marks = not header and all(re.fullmatch(r"\(\d\)", cell) for cell in cells)
    return is_contents or are_marks or (len(cells) > 1 and all(map(_YEAR.fullmatch, cells)))


def _label(grid: Grid, r: int, c: int, inner: Sequence[str]) -> str:
    """The words to the left of the row's figures. A subtotal without any takes its section's."""
    row = grid.rows[r]
    words = [row[0]] if c and row[0] else []
    for cell, header in zip(row[1:c], grid.columns[1:], strict=False):
        if cell_quantity(cell) and not _YEAR.fullmatch(cell):
            break
        is_a_code = words and header.lower().endswith(" code")
        words += [cell] if re.search(r"[^\W\d]{3}|\d{4}", cell) and not is_a_code else []
    if words or not c or r == 0:
        return ", ".join(words) or grid.columns[c]
    return f"Total {inner[-1].rstrip(': ')}" if inner else "Total"


def _header(grid: Grid, over: Sequence[int], c: int) -> str:
    """A header printed again inside the table replaces the period of the one on top."""
    again = " ".join(cell for n in over if c and (cell := "".join(grid.rows[n][c : c + 1])))
    replaces = "year" in parts_named(again) and "year" in parts_named(grid.columns[c])
    return again if replaces else f"{grid.columns[c]} {again}".strip()


def _tagged(tag: Tag, number: Quantity, read: Fields, source: Source) -> Fields:
    """What the reader knows replaces what was read from the page."""
    known: Fields = {"concept": tag.concept}
    if tag.value is not None:
        times = abs(tag.value / number.number) if number.number and tag.value else read["scale"] or 1
        scale = 10.0 ** round(math.log10(times))
        known |= {"value": tag.value, "step": number.step * scale, "scale": None if scale == 1 else scale}
    if tag.unit is not None and (read["unit"], tag.unit) != ("$", "USD"):
        known["unit"] = tag.unit
    if tag.period:
        known["period"] = on_calendar(tag.period, source)
    # The page has the part's name as its readers know it.
    if tag.scope is not None and not (tag.scope and read["scope"]):
        known["scope"] = tag.scope
    return known
