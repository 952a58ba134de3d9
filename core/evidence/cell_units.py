"""The scale and unit of a table's cells, which are mostly printed somewhere else."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.evidence.notation import Notation, notation, without_exceptions
from core.evidence.quantities import Quantity
from core.evidence.units import CURRENCIES

# The first that fits is what a label means: "Shares used in earnings per share" are shares.
_KINDS = {
    "shares": r"^(?:\W*(?:weighted|average|basic|diluted|common|total|and)\b)*\W*shares\b"
    r"|\bshares (?:used|outst)"
    r"|\bnumber of (?:\w+ ){0,2}(?:shares|units|options|awards)\b|\banti-?dilutive"
    r"|\bexcluded from.* per share",
    "per share": r"\bper[\s-]+(?:[\w-]+\s+){0,3}?(?:share|unit|ads)\b|\b[ed]ps\b|price paid"
    r"|(?:exercise|share|stock|average) price|(?:grant[\s-]date|average) fair value",
    "count": r"\bnumber of\b|^(?:total )?(?:employees|headcount|stores)\b|\bratio\b|^days\b"
    r"|\((?:in )?(?:years|days)\)|\bin years\b",
}
_KIND = {kind: re.compile(words, re.IGNORECASE) for kind, words in _KINDS.items()}
_ASIDE = re.compile(r"(?i)[,(:;—–-][^,(]*?[$€£]\s?\.?\d.*|\bpar value.*")


def scale_and_unit(
    number: Quantity, near: Sequence[str], table: Notation, printed_above: str
) -> tuple[float | None, str]:
    """`near` is the cell's label, header and section. `printed_above` is its column's first sign."""
    stated = [notation(text) for text in near]
    unit = number.unit or next((one.unit for one in stated[:2] if one.unit), "") or printed_above
    unit = unit or next((one.unit for one in stated if one.unit), "") or table.unit
    if number.scale or unit in ("%", "pp", "x"):
        hundredths = not number.unit and any(one.scale == 0.01 for one in stated)
        return number.scale or (0.01 if hundredths else None), unit
    if unit == "$" and table.unit in CURRENCIES:
        unit = table.unit
    kind = _kind(number, near)
    scale = next((one.scale for one in stated if one.scale), None)
    if kind == "per share":
        return (scale if scale == 0.01 else None), unit
    if not kind or number.unit:
        return scale or (table.scale if unit in CURRENCIES or unit in ("", table.unit) else None), unit
    own = next((one.scale for one in stated if one.scale and one.unit not in CURRENCIES), None)
    if kind == "shares":
        shares = next((one.share_scale for one in (*stated, table) if one.share_scale), None)
        scale = shares or own or scale or table.scale
        # No company has a trillion shares: these are printed whole.
        return (scale if scale and abs(number.number) * scale < 1e12 else None), ""
    return stated[0].scale or (None if unit in CURRENCIES else own or table.scale), ""


def _kind(number: Quantity, near: Sequence[str]) -> str:
    """What a cell measures if it is not a sum of money. A section's heading may outlast its rows."""
    for kind in map(_kind_named, near):
        if kind == "per share" and (number.step < 1 or abs(number.number) < 1000):
            return kind
        if kind in ("shares", "count") and not number.unit:
            return kind
    return ""


@lru_cache(maxsize=8192)
def _kind_named(text: str) -> str:
    words = _ASIDE.sub("", without_exceptions(text))
    return next((kind for kind, pattern in _KIND.items() if pattern.search(words)), "")
