"""Turns a header of one or several rows into a name and a unit for each column."""

import re
from collections.abc import Iterable, Sequence

from core.sources.sheets.grid import Row, at, filled
from core.sources.sheets.numbers import CURRENCY, MEASURE, is_missing

_UNIT_WORD = (
    rf"{CURRENCY}|{MEASURE}|(?i:percent|pct|thousands?|millions?|billions?|dollars|euros|tonnes|tons|count|"
    r"number|index|ratio|years|people|persons|text|date|yyyy-mm-dd|mn|bn|mio\.?|k|m|in|of|us)|"
    r"['’]?000s?|\d{4} ?= ?100"
)
_UNIT = re.compile(rf"(?:(?:{_UNIT_WORD}) ?){{1,4}}(?:(?:/| per |per ) ?[\w ]+)?")
_BRACKETED = re.compile(r"[(\[](.+)[)\]]")
_UNIT_IN_NAME = re.compile(r"[(\[]([^()\[\]]+)[)\]]$")


def is_units_row(row: Row) -> bool:
    cells = [str(row[index]) for index in filled(row)]
    if cells[0].lower().rstrip(":") in ("unit", "units", "einheit") and filled(row)[0] == 0:
        return len(cells) > 1 and not any(cell[0].isdecimal() and not _is_unit(cell) for cell in cells)
    given = [cell for cell in cells if not is_missing(cell)]  # A dash stands for "no unit".
    return sum(map(_is_unit, given)) * 2 > len(given) or set(cells) == {"-"}


def _is_unit(text: str) -> bool:
    inside = _BRACKETED.fullmatch(text)
    wordy = inside is not None and re.search(r"[^\d\s.,$€£%-]", inside[1]) is not None
    return wordy or _UNIT.fullmatch(inside[1] if inside else text) is not None


def names_and_units(header: Sequence[Row], width: int) -> list[tuple[str, str]]:
    """Either is "" where the header gives none."""
    tiers = [[" ".join(str(at(row, index)).split()) for index in range(width)] for row in header]
    units = [""] * width
    if len(header) > 1 and is_units_row(header[-1]):
        units = [_unit(cell) for cell in tiers.pop()]
    for level in range(len(tiers) - 1):
        _spread(tiers, level)
    names = [" ".join(dict.fromkeys(filter(None, (tier[i] for tier in tiers)))) for i in range(width)]
    return [(name, unit or _unit_in(name)) for name, unit in zip(names, units, strict=True)]


def _unit(cell: str) -> str:
    if cell.lower().rstrip(":") in ("unit", "einheit", "-", "–", "—", "n/a"):
        return ""
    return inside[1].strip() if (inside := _BRACKETED.fullmatch(cell)) else cell


def _unit_in(name: str) -> str:
    found = _UNIT_IN_NAME.search(name)
    return found[1] if found and _UNIT.fullmatch(found[1]) else ""


def _spread(tiers: list[list[str]], level: int) -> None:
    """A label over several columns is saved in the first only: repeat it in the others.

    A label with nothing under it names a column of its own, and covers no other.
    """
    tier, label = tiers[level], ""
    for index, cell in enumerate(tier):
        new_group = index > 0 and any(upper[index] != upper[index - 1] for upper in tiers[:level])
        if not any(lower[index] for lower in tiers[level + 1 :]):
            label = ""
        elif cell or new_group:
            label = cell
        else:
            tier[index] = label


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats, as SQL tells names apart without regard to case."""
    taken: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate.lower() in taken:
            repeats[name] = repeats.get(name, 1) + 1
            candidate = f"{name} ({repeats[name]})"
        taken[candidate.lower()] = candidate
    return list(taken.values())
