"""Running headers and footers: the rows at a page's edge that the pages before it have too."""

import re
from collections import deque
from collections.abc import Sequence

from core.sources.files.pdf.rows import Row
from core.sources.files.statements import SCALE, statement_of

_DEPTH = 4
_NAVIGATION = re.compile(
    r"(?:page )?[-– ]*(?:[a-z]-)?\d{1,3}(?: of \d+)?[-– ]*|table of contents|index|item \d+[a-c]?(?:, ?\w+)*",
    re.IGNORECASE,
)
_EDGE_NUMBER = re.compile(r"^\d{1,3}\b|\b\d{1,3}$|(?<=[Pp]age )\d{1,3}\b")


class Margins:
    """Remembers the edges of the last two pages, since left and right pages may differ."""

    def __init__(self) -> None:
        self._recent: deque[dict[tuple[bool, str], int]] = deque(maxlen=2)

    def running(self, rows: Sequence[Row], page: int) -> tuple[set[Row], set[Row]]:
        """The rows that repeat, and those among them that say nothing about the page and can be left out."""
        seen: dict[tuple[bool, str], int] = {}
        repeated, idle = set(), set()
        for at_top, edge in (True, rows[:_DEPTH]), (False, rows[: -_DEPTH - 1 : -1]):
            unbroken = True
            for depth, row in enumerate(edge):
                keys = {(at_top, row.text), (at_top, _counted_from(page, row.text))}
                times = max((earlier.get(key, 0) for earlier in self._recent for key in keys), default=0)
                seen |= dict.fromkeys(keys, times + 1)
                is_navigation = bool(_NAVIGATION.fullmatch(row.text)) and _stands_off(edge, depth)
                unbroken = unbroken and (is_navigation or (times > 0 and not _is_data(row)))
                if unbroken:
                    repeated.add(row)
                    if (times > 1 or (times and is_navigation)) and not _is_caption(row, at_top):
                        idle.add(row)
        self._recent.append(seen)
        return repeated, idle


def _counted_from(page: int, text: str) -> str:
    """The same for two footers that differ only in their page numbers."""
    return _EDGE_NUMBER.sub(lambda number: f"#{int(number[0]) - page}", text)


def _stands_off(edge: Sequence[Row], depth: int) -> bool:
    row = edge[depth]
    is_worded = not row.text[-1].isdecimal() or row.text[0].isalpha()
    return is_worded or all(abs(other.y - row.y) > 1.5 * row.height for other in edge[depth + 1 : depth + 2])


def _is_data(row: Row) -> bool:
    return len(row.cells) > 3 or sum(cell.is_figure for cell in row.cells) > 1


def _is_caption(row: Row, at_top: bool) -> bool:
    """What a table on this page may need: its title, its scale, or the header of its columns."""
    is_header = at_top and (len(row.cells) > 1 or re.search(r"(?i)\bend(?:ed|ing)\b|as of", row.text))
    return bool(is_header or SCALE.search(row.text) or statement_of(row.text))
