"""A sheet as it was saved: rows of cells, with no idea yet of which row is the header."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from core.schemas.errors import UnreadableFile
from core.sources.reading.number_formats import NumberFormat

MAX_CELLS = 50_000_000

Raw = str | float | int
"""Text without spaces around it, or a workbook's number. An empty cell is ""."""
Row = tuple[Raw, ...]

_RULE = re.compile(r"[-=_*]{3,}|```\w*")
# Look-alikes of a space, and what cannot be seen, would split one name into two groups.
_UNSEEN = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\0": ""}


@dataclass(frozen=True)
class SavedSheet:
    name: str
    rows: list[Row]
    """Row 1 first. Rows differ in length, and a blank one is empty."""
    separator: str | None = None
    """None for a workbook's sheet."""
    left: int = 0
    """How many of the sheet's columns lie before the rows' first cells."""
    formats: Mapping[int, Mapping[int, NumberFormat]] = field(default_factory=dict)
    """By the sheet's own row and column, from 0."""
    text_boxes: Sequence[str] = ()


def column_letters(number: int) -> str:
    """A for 1, AA for 27."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def visible(text: str) -> str:
    for character, replacement in _UNSEEN.items():
        text = text.replace(character, replacement)
    return text


def filled(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if cell != ""]


def at(row: Row, index: int) -> Raw:
    return row[index] if index < len(row) else ""


def as_line(row: Row) -> str:
    return " ".join(" ".join(map(str, row)).split())


def collect(name: str, rows: Iterable[Sequence[Raw]]) -> list[Row]:
    """Keep rows compactly: a text that repeats is stored once, and blank or ruled rows hold nothing."""
    kept: list[Row] = []
    remaining = iter(rows)
    width = 0
    while batch := list(islice(remaining, 20_000)):
        seen: dict[Raw, Raw] = {}
        kept += (() if _blank(row) else tuple(map(seen.setdefault, row, row)) for row in batch)
        width = max(width, *map(len, batch))
        check_size(name, len(kept) * width)
    return kept


def check_size(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise UnreadableFile(
            f"{name} spans more than {MAX_CELLS:,} cells. Delete the rows and columns you don't need, "
            "and any stray cell far from the table."
        )


def _blank(row: Sequence[Raw]) -> bool:
    for cell in row:
        if cell != "" and not (isinstance(cell, str) and cell[0] in "-=_*`" and _RULE.fullmatch(cell)):
            return False
    return True
