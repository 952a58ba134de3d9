"""The facts in a table's cells."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from core.evidence.basis import basis_of
from core.evidence.cell_periods import TablePeriods
from core.evidence.cell_units import scale_and_unit
from core.evidence.fiscal_calendar import on_calendar
from core.evidence.grids import is_heading_row, sections
from core.evidence.notation import Notation, notation
from core.evidence.periods import parts_named
from core.evidence.quantities import Quantity, cell_quantity, uses_decimal_comma
from core.evidence.scope import part_named, parts_listed, scope_of
from core.evidence.units import CURRENCIES
from core.schemas.evidence import Excerpt, Grid, Source, Tag
from core.sources.files.statements import SCALE

Fields = dict[str, Any]
_Numbers = dict[tuple[int, int], Quantity]

_NOT_FIGURES = re.compile(r"(?i)(?:notes?|pages?|(?:fiscal )?years?|dates?|exhibit)(?: no\.?| number)?")
_DASH = re.compile(r"[$€£¥]?\s*[-–—]{1,2} ?%?")


def cell_facts(grid: Grid, excerpt: Excerpt) -> Iterator[Fields]:
    """The fields of a fact for each cell that holds a number, row by row."""
    source, numbers = excerpt.source, _numbers(grid)
    titles = tuple(dict.fromkeys((*excerpt.passage.headings, *grid.caption)))
    corner = grid.columns[0] if grid.columns else ""
    table = _table_notation([corner, *reversed(titles)], grid, numbers)
    periods = TablePeriods.of(grid, excerpt.passage.headings, source)
    scope_titles = _scope_titles(grid, [corner, *reversed(titles)], source)
    rows_listed = parts_listed([row[0] if any(row[1:]) else "" for row in grid.rows], source.segments)
    columns_listed = parts_listed(["", *grid.columns[1:]], source.segments)
    over, tags = sections(grid), {tag.at: tag for tag in grid.tags}
    signs = _signs_above(numbers, over)
    for (r, c), number in numbers.items():
        inner = tuple(grid.rows[n][0] for n in over[r] if grid.rows[n][0])
        label, column = _label(grid, r, c, inner), _header(grid, over[r], c)
        near = (label, column, *reversed(inner))
        scale, unit = scale_and_unit(number, near, table, signs[r, c])
        listed = rows_listed.get(r) or columns_listed.get(c)
        fields = {
            **measured(number, scale, unit),
            "label": label,
            "column": column,
            "headings": (*titles, *inner),
            "period": periods.at(r, c, near),
            "basis": basis_of(near, [corner, *reversed(titles)]),
            "scope": scope_of(near, scope_titles, source)
            if listed is None or part_named(listed, source.segments)
            else listed,
            "at": (r, c),
            "cell": f"{grid.sheet_columns[c]}{grid.sheet_rows[r]}"
            if grid.sheet_rows and grid.sheet_columns
            else "",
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


def _numbers(grid: Grid) -> _Numbers:
    decimal_comma = uses_decimal_comma(" ".join(cell for row in grid.rows for cell in row[1:]))
    skipped = {c for c, name in enumerate(grid.columns) if _NOT_FIGURES.fullmatch(name)}
    # The first column holds labels, unless the table is a single row or column of results.
    first = 0 if len(grid.columns) == 1 or (len(grid.rows) == 1 and grid.columns[0]) else 1
    numbers = {
        (r, c): number
        for r, row in enumerate(grid.rows)
        if not is_heading_row(row)
        for c, cell in enumerate(row[: len(grid.columns)])
        if cell and c >= first and c not in skipped and (number := cell_quantity(cell, decimal_comma))
    }
    # In accounts a dash is nil. Elsewhere it may mean that nothing is known.
    if any(number.unit in CURRENCIES for number in numbers.values()) or any(map(SCALE.search, grid.caption)):
        numbers |= {
            (r, c): Quantity(0, unit="%" * ("%" in cell), text=cell)
            for r, row in enumerate(grid.rows)
            for c, cell in enumerate(row[: len(grid.columns)])
            if c and _DASH.fullmatch(cell)
        }
    return dict(sorted(numbers.items()))


def _label(grid: Grid, r: int, c: int, inner: Sequence[str]) -> str:
    """The words to the left of the row's figures. A subtotal without any takes its section's."""
    row = grid.rows[r]
    words = [row[0]] if c and row[0] else []
    for cell in row[1:c]:
        if cell_quantity(cell) and not parts_named(cell):
            break
        words += [cell] if re.search(r"[^\W\d]{2}|\d{4}", cell) else []
    if words or not c or r == 0:
        return ", ".join(words) or grid.columns[c]
    return f"Total {inner[-1].rstrip(': ')}" if inner else "Total"


def _header(grid: Grid, over: Sequence[int], c: int) -> str:
    """A header printed again inside the table replaces the period of the one on top."""
    again = " ".join(cell for n in over if c and (cell := "".join(grid.rows[n][c : c + 1])))
    replaces = "year" in parts_named(again) and "year" in parts_named(grid.columns[c])
    return again if replaces else f"{grid.columns[c]} {again}".strip()


def _table_notation(titles: Sequence[str], grid: Grid, numbers: _Numbers) -> Notation:
    """A scale printed over one column, or in a row of its own, speaks for the table if nothing else does."""
    inside = [cell for row in grid.rows[:2] if is_heading_row(row) for cell in row]
    stated = [notation(text) for text in (*titles, *inside)]
    over_columns = [
        one for name in grid.columns if (one := notation(name)).scale and "(" in name and parts_named(name)
    ]
    scaled = next((one for one in (*stated, *over_columns) if one.scale and one.scale > 1), Notation())
    printed = [number.unit for number in numbers.values() if number.unit in CURRENCIES]
    named = [one.unit for one in stated if one.unit in CURRENCIES and (one.scale or not printed)]
    other = [one.unit for one in stated[:3] if one.unit and not scaled.scale]
    return scaled._replace(unit=next(iter([*named, *printed, *other]), ""))


def _signs_above(numbers: _Numbers, over: Sequence[tuple[int, ...]]) -> dict[tuple[int, int], str]:
    """A column's first figure often bears the sign for all, until a currency is printed."""
    signs = {}
    opening: dict[int, tuple[tuple[int, ...], str]] = {}
    for (r, c), number in numbers.items():
        section, sign = opening.get(c, (None, ""))
        if section is None or number.unit in CURRENCIES or (section != over[r] and number.unit):
            sign = number.unit
        opening[c] = over[r], sign
        signs[r, c] = "" if sign == "%" and abs(number.number) >= 1000 else sign
    return signs


def _scope_titles(grid: Grid, titles: Sequence[str], source: Source) -> Sequence[str]:
    """A table that sets several parts side by side is not the part's whose heading happens to be above it."""
    inside = {
        part_named(text, source.segments) for text in (*grid.columns, *(row[0] for row in grid.rows if row))
    }
    over = next(filter(None, (part_named(title, source.segments) for title in titles)), None)
    return () if over in inside and len(inside - {None}) > 2 else titles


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
