"""Finds the rows that add up other rows, which a query would count twice.

A label alone is not enough: Total is also a company, and "Total assets" a line that people ask for.
"""

import math
import re
from collections.abc import Sequence

from core.sources.sheets.grid import Raw, Row, at
from core.sources.sheets.numbers import is_number, spelled

_WORD = r"(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt)"
_BARE = re.compile(rf"{_WORD}:?", re.IGNORECASE)
_OF_A_GROUP = re.compile(rf"(?:.{{1,60}} )?{_WORD}:?", re.IGNORECASE)
_OF_SOMETHING = re.compile(rf"{_WORD}\b", re.IGNORECASE)


def total_rows(rows: Sequence[Row]) -> dict[int, tuple[int, str]]:
    """By the place of each such row: the column of its label, and the label."""
    totals: dict[int, tuple[int, str]] = {}
    start = 0  # Where the rows after the latest subtotal begin.
    for place, row in enumerate(rows):
        named = _names_its_group(row, rows[place - 1]) if place > start else None
        if named and _sums(row, rows[start:place]) > 0:
            totals[place], start = named, place + 1
            continue
        index, label = _label(row)
        last = 0 < place == len(rows) - 1
        if _OF_A_GROUP.fullmatch(label):
            parts = rows[start:place] if place else rows[1:]
            is_total = (last and _BARE.fullmatch(label)) or _sums(row, parts) > 0
            start = place + 1
        elif last and place > 1 and (_OF_SOMETHING.match(label) or (not label and row[0] == "")):
            is_total = _sums(row, [other for n, other in enumerate(rows[:-1]) if n not in totals]) >= 0.5
        else:
            continue
        if is_total:
            totals[place] = index, label
    return totals


def _label(row: Row) -> tuple[int, str]:
    for index, cell in enumerate(row):
        if cell != "":
            return (index, cell) if isinstance(cell, str) and cell[0].isalpha() else (0, "")
    return 0, ""


def _names_its_group(row: Row, above: Row) -> tuple[int, str] | None:
    """The label in "North, Total" or in "Total North", under a row of North."""
    if len(row) > 1 and row[0] == at(above, 0) and isinstance(row[1], str) and _BARE.fullmatch(row[1]):
        return 1, row[1]
    if row and isinstance(row[0], str) and (word := _OF_SOMETHING.match(row[0])):
        group = row[0][word.end() :].strip(" :").removeprefix("for ")
        return (0, row[0]) if group and group == str(at(above, 0)) else None
    return None


def _sums(row: Row, parts: Sequence[Row]) -> float:
    """The share of a row's figures that are the sums of those in `parts`, give or take rounding."""
    figures = [index for index, cell in enumerate(row) if is_number(cell) and _value(cell, ".")]
    agreeing = sum(
        any(
            math.isclose(
                sum(_value(at(part, i), mark) for part in parts), _value(row[i], mark), rel_tol=0.002
            )
            for mark in ".,"
        )
        for i in figures
    )
    return agreeing / max(len(figures), 1)


def _value(cell: Raw, mark: str) -> float:
    if not isinstance(cell, str):
        return cell
    return number.value(mark) if (number := spelled(cell)) else 0
