"""The scale and unit of a table's cells, which are mostly printed somewhere else."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.evidence.grids import is_heading_row
from core.evidence.notation import Notation, notation, without_exceptions
from core.evidence.periods import parts_named
from core.evidence.quantities import Quantity
from core.evidence.units import CURRENCIES
from core.schemas.evidence import Grid

Numbers = Mapping[tuple[int, int], Quantity]

# The first that fits is what a label means: "Shares used in earnings per share" are shares.
_KINDS = {
    "shares": r"^(?:\W*(?:weighted|average|basic|diluted|common|total|and)\b)*\W*shares\b(?!.*\d{3})"
    r"|\bshares (?:used|outstanding)|\bnumber of (?:\w+ ){0,2}(?:shares|units|options|awards|rsus)\b"
    r"|dilutive\b|\bexcluded from.* per share",
    "each": r"\bper[\s-]+(?!cent|annum|year|quarter|month|day|period)\w|\b[ed]ps\b|\barp[au]\b|price paid"
    r"|(?:exercise|share|stock|average) price|(?:grant[\s-]date|average) fair value",
    "count": r"\bnumber of\b|^(?:total )?(?:employees|headcount|stores)\b|\bratio\b|^days\b"
    r"|\((?:in )?(?:years|days)\)|\bin years\b|\bremaining \w+ (?:term|life)",
}
_KIND = {kind: re.compile(words, re.IGNORECASE) for kind, words in _KINDS.items()}
_ASIDE = re.compile(r"(?i)[,(:;—–-][^,(]*?[$€£]\s?\.?\d.*|\bpar value.*")
_BRACKETED = re.compile(r"\([^()]*\)")
_SHARES = re.compile(r"(?i)\bshares\b")
_AMOUNT = re.compile(r"(?i)\b(?:amount|value|capital|earnings|equity|total)\b")
_RATES = ("%", "pp", "x")


@dataclass(frozen=True)
class TableUnits:
    stated: Notation
    """What holds for the whole table."""
    signs: Mapping[tuple[int, int], str]
    """For each cell, the sign that its column opens with."""
    rounds_sums: bool
    """Its sums are printed without cents, so a number that has them is an amount for one share or unit."""

    @classmethod
    def of(
        cls, grid: Grid, titles: Sequence[str], numbers: Numbers, over: Sequence[tuple[int, ...]]
    ) -> "TableUnits":
        """`titles` are nearest first. `over` holds each row's sections."""
        sums = [n for n in numbers.values() if n.step > 0.01 and abs(n.number) >= 10 and n.unit not in _RATES]
        has_exceptions = any(without_exceptions(title) != title for title in titles)
        per_share = any(_kind_named(row[0]) == "each" for row in grid.rows if row)
        rounds_sums = len(sums) > 1 or has_exceptions or per_share
        return cls(_stated(titles, grid, numbers), _signs(numbers, over), rounds_sums)

    def at(self, r: int, c: int, number: Quantity, near: Sequence[str]) -> tuple[float | None, str]:
        """The scale and the unit. `near` is the cell's label, its header, and its sections."""
        stated, table, sign = [notation(text) for text in near], self.stated, self.signs[r, c]
        if table.unit in CURRENCIES and notation(_BRACKETED.sub("", near[0])).unit in CURRENCIES:
            stated[0] = stated[0]._replace(unit="")  # "Euro notes" are carried in the table's currency.
        units = (number.unit, stated[0].unit, stated[1].unit, sign, *(one.unit for one in stated), table.unit)
        unit = next(filter(None, units), "")
        scale = next((one.scale for one in stated if one.scale), None)
        if number.scale or unit in _RATES:
            return number.scale or (scale if scale == 0.01 and not number.unit else None), unit
        if unit == "$" and table.unit in CURRENCIES:
            unit = table.unit
        kind, named_by = _kind(number, near, sign)
        if not kind and number.step <= 0.01 and self.rounds_sums and not stated[0].scale:
            kind = "each"
        match kind:
            case "each":
                return (scale if scale == 0.01 else None), unit
            case "shares":
                scale = next(
                    filter(None, (*(one.share_scale for one in (*stated, table)), scale)), table.scale
                )
                # No company has a trillion shares: these are printed whole.
                return (scale if scale and abs(number.number) * scale < 1e12 else None), ""
            case "count":
                return named_by.scale or (None if unit in CURRENCIES else scale or table.scale), ""
        if scale and table.scale and scale != table.scale and not any(units[:3]):
            # "Connections ('000)" in a table of millions of dollars.
            return scale, next((one.unit for one in stated if one.unit), "")
        return scale or (table.scale if unit in CURRENCIES or unit == table.unit else None), unit


def _kind(number: Quantity, near: Sequence[str], sign: str) -> tuple[str, Notation]:
    """What a cell measures if it is not a sum of money, and the notation of the words that say so."""
    header = without_exceptions(near[1])
    for n, text in enumerate(near):
        kind = _kind_named(text)
        # A section's heading may outlast its rows, so a whole number under "Per share" is not believed.
        if kind == "each" and (number.step < 1 or (n < 2 and abs(number.number) < (10, 1000)[n])):
            return kind, notation(text)
        in_money = number.unit or (n != 1 and sign in CURRENCIES and _AMOUNT.search(header))
        if kind in ("shares", "count") and not in_money:
            return kind, notation(text)
    return "shares" if not (number.unit or sign) and _SHARES.search(header) else "", Notation()


@lru_cache(maxsize=8192)
def _kind_named(text: str) -> str:
    words = _ASIDE.sub("", without_exceptions(text))
    return next((kind for kind, pattern in _KIND.items() if pattern.search(words)), "")


def _stated(titles: Sequence[str], grid: Grid, numbers: Numbers) -> Notation:
    """A scale printed over one column, or in a row of its own, speaks for the table if nothing else does."""
    inside = [cell for row in grid.rows[:2] if is_heading_row(row) for cell in row]
    # A title that quotes a column's header, as a query does, says nothing of the other columns.
    for header in (name for name in grid.columns[1:] if "(" in name[1:]):
        titles = [title.replace(header, "") for title in titles]
    stated = [notation(text) for text in (*titles, *inside)]
    over_columns = [notation(name) for name in grid.columns if "(" in name and parts_named(name)]
    scaled = next((one for one in (*stated, *over_columns) if one.scale and one.scale > 1), Notation())
    printed = dict.fromkeys(number.unit for number in numbers.values())
    currencies = [unit for unit in (*printed, grid.currency) if unit in CURRENCIES]
    named = [one.unit for one in stated if one.unit in CURRENCIES and (one.scale or not currencies)]
    other = [one.unit for one in stated[:3] if one.unit not in ("", *printed) and not scaled.scale]
    return scaled._replace(unit=next(iter([*named, *currencies, *other]), ""))


def _signs(numbers: Numbers, over: Sequence[tuple[int, ...]]) -> dict[tuple[int, int], str]:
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
