"""Joins one statement's rows across filings, in the latest filing's words and order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from core.analysis.choosing import Footed
from core.analysis.lines import plain


@dataclass(frozen=True, eq=False)
class JoinedRow:
    identity: str
    places: dict[Footed, int] = field(default_factory=dict)
    """Its row in each statement that prints it, the latest first."""


def joined(statements: Sequence[Footed]) -> list[JoinedRow]:
    """The statements come latest first. A row that only an earlier one prints follows its neighbour there."""
    rows: list[JoinedRow] = []
    for footed in statements:
        identities = [_identity(footed, n) for n in range(len(footed.statement.rows))]
        matches = _matches(identities, rows)
        place = 0
        for n, identity in enumerate(identities):
            if n in matches:
                place = rows.index(matches[n])
            elif rows and footed is not statements[0] and not footed.statement.rows[n].cells:
                continue
            else:
                rows.insert(place, JoinedRow(identity))
            rows[place].places[footed] = n
            place += 1
    return rows


def _identity(footed: Footed, n: int) -> str:
    row = footed.statement.rows[n]
    return footed.keys.get(n) or f"{plain(row.label)} ({row.unit if row.cells else 'heading'})"


def _matches(identities: Sequence[str], rows: Sequence[JoinedRow]) -> dict[int, JoinedRow]:
    """A label that is printed once is its own key. One that repeats is known by the rows around it."""
    known = [row.identity for row in rows]
    blocks = SequenceMatcher(None, identities, known, autojunk=False).get_matching_blocks()
    found = {start + n: rows[other + n] for start, other, size in blocks for n in range(size)}
    counts = Counter(identities), Counter(known)
    once = (n for n, identity in enumerate(identities) if counts[0][identity] == counts[1][identity] == 1)
    return found | {n: rows[known.index(identities[n])] for n in once}
