"""How a sheet shows its cells, which the library that reads their values does not say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby

from core.sources.reading.number_formats import PLAIN, NumberFormat, shifted
from core.sources.reading.superscripts import superscript
from core.sources.sheets.grid import Raw
from core.sources.sheets.numbers import spelled

TAGGED_ROWS = 50_000
"""Below this row a currency is not kept for each cell, since only queries reach there."""


@dataclass
class Appearance:
    """Rows and columns are counted from 0."""

    formats: dict[int, dict[int, NumberFormat]] = field(default_factory=dict)
    """By row and column. A cell that is struck out, or white on white, counts as hidden."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    respelled: dict[str, str] = field(default_factory=dict)
    """Texts with raised or struck characters, and how they read."""
    text_boxes: tuple[str, ...] = ()

    def set_format(self, row: int, column: int, shown: NumberFormat) -> None:
        if (shown if row < TAGGED_ROWS else shown._replace(unit="")) != PLAIN:
            self.formats.setdefault(row, {})[column] = shown

    def respell(self, runs: Iterable[tuple[str, bool, bool]]) -> None:
        """Each run of a cell's text comes with whether it is raised, and whether it is struck out."""
        runs, text = list(runs), ""
        for raised, group in groupby((run for run in runs if not run[2]), key=lambda run: run[1]):
            written = "".join(run[0] for run in group)
            text += superscript(text, written) if raised else written
        if text != (saved := "".join(run[0] for run in runs)):
            self.respelled[saved.strip()] = text.strip()


def as_shown(cell: Raw, shown: NumberFormat, is_scaled: bool) -> Raw:
    """`is_scaled` says that the sheet names a scale, as in "$ millions". Otherwise values are whole units."""
    if shown.hidden:
        return ""
    if isinstance(cell, str):
        # A number saved as text escapes its format, but is in the same units as those around it.
        number = spelled(cell) if shown.shift else None
        if not number or number.ambiguous or number.unit or number.scale:
            return cell
        cell = number.value(".")
    if shown.percent or shown.unit == "%":
        digits = format(Decimal(f"{shown.displayed(cell):.14g}"), "f")
        # Three decimals could be taken for thousands.
        return f"{digits}0%" if re.search(r"\.\d{3}$", digits) else f"{digits}%"
    if shown.shift and is_scaled:
        return shown.displayed(cell)
    return shifted(cell, shown.power - shown.shift) if shown.power and not is_scaled else cell
