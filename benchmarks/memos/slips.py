"""Puts into a true sentence one of the slips that analysts make."""

import random
import re
from collections.abc import Sequence

from core.checking.agreement import agreement, unsigned, worked_out, written_like
from core.checking.lookup.candidates import Candidate
from core.checking.lookup.reader import Lookup
from core.evidence.quantities import Quantity

_WAYS = {"rose": "fell", "up": "down", "grew": "shrank", "increased": "decreased", "higher": "lower"}
_WAYS |= {down: up for up, down in _WAYS.items()} | {"climbed": "slipped", "declined": "rose"}
_WAY = re.compile(rf"\b(?:{'|'.join(_WAYS)})\b")
_SCALES = {"billion": "million", "million": "billion", "bn": "m", "B": "M"}
_SCALE = re.compile(rf"(?:{'|'.join(_SCALES)})$")


def slipped(lookup: Lookup, meant: Candidate, chance: random.Random) -> tuple[str, str]:
    """The kind of slip, and the sentence with it. The sentence is unchanged if no slip fits."""
    text, figure, clause = lookup.mention.text, lookup.mention.figure, lookup.mention.clause
    before, after = text[: figure.start], text[figure.end :]
    way = _WAY.search(text, clause.start, clause.end) if clause.stated.role == "change" else None
    if way and chance.random() < 0.3:
        return "direction", text[: way.start()] + _WAYS[way[0]] + text[way.end() :]
    if (scale := _SCALE.search(figure.text)) and chance.random() < 0.12:
        return "scale", before + figure.text[: scale.start()] + _SCALES[scale[0]] + after
    if figure.upper is not None or figure.hedge in ("over", "under") or not figure.digits[-1].isdigit():
        return "", text
    value = abs(chance.choice(_values(figure, meant, list(lookup.search.results), chance)))
    if agreement(unsigned(figure), worked_out(value)) != "differs" or value < abs(figure.value) / 30:
        return "", text
    digits = re.sub(r"^\D+|\D+$", "", written_like(figure, value))
    return "value", before + figure.text.replace(figure.digits, digits) + after


def _values(
    figure: Quantity, meant: Candidate, found: Sequence[Candidate], chance: random.Random
) -> list[float]:
    """Those of one kind: another period, another row of the table, a namesake, swapped digits, a bad sum."""
    row = meant.entry.row
    alike = [c for c in found if c.kind == meant.kind and c.entry.row.kind == row.kind]
    now = [c for c in alike if c.entry.period == meant.entry.period and c.entry.row is not row]
    namesakes = [c for c in now if 2 * len(c.entry.row.name & row.name) > len(row.name)]
    in_points = figure.unit == "pp"
    kinds = [
        [c for c in alike if c.entry.row is row and c.entry is not meant.entry],
        [c for c in now if c.entry.row.fact.passage_id == row.fact.passage_id],
        [c for c in namesakes if c.entry.row.fact.scope != row.fact.scope],
        [c for c in namesakes if c.entry.row.fact.basis != row.fact.basis or c.entry.row.name != row.name],
        [c for c in found if in_points and c.entry.row.is_change and c.entry.row.name & row.name],
    ]
    swapped = re.sub(r"(\d)(\d)(\d?)$", r"\2\1\3", figure.digits.replace(",", "").replace(" ", ""))
    made = [figure.value * chance.uniform(1.05, 1.4) ** chance.choice((1, -1))]
    made += [float(swapped) * (figure.scale or 1)] if re.fullmatch(r"\d{3,}(?:\.\d+)?", swapped) else []
    return chance.choice([made, *([c.quantity.value for c in kind] for kind in kinds if kind)])
