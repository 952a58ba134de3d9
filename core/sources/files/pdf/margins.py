"""Running headers and footers: the rows at a page's edge that the pages before it have too."""

import re
from collections import deque
from collections.abc import Sequence

from core.sources.files.pdf.rows import PageRow
from core.sources.reading.statements import SCALE, statement_of

_DEPTH = 4
_NAVIGATION = re.compile(
    r"(?:page )?[-– ]*(?:[a-z]-)?\d{1,3}(?: of \d+)?[-– ]*|table of contents|index|item \d+[a-c]?(?:, ?\w+)*",
    re.IGNORECASE,
)
_EDGE_NUMBER = re.compile(r"^\d{1,3}(?!\S)|(?<![\w.,])\d{1,3}$|(?<=[Pp]age )\d{1,3}\b")

_Key = tuple[int | None, str]


class Margins:
    """Remembers the edges of the last two pages, since left and right pages may differ."""

    def __init__(self) -> None:
        self._recent: deque[dict[_Key, int]] = deque(maxlen=2)

    def running(self, rows: Sequence[PageRow], page: int) -> tuple[set[PageRow], set[PageRow]]:
        """The rows that repeat, and those among them that say nothing about the page and can be left out."""
        seen: dict[_Key, int] = {}
        repeated, idle = set(), set()
        for at_top, edge in (True, rows[:_DEPTH]), (False, rows[: -_DEPTH - 1 : -1]):
            unbroken = True
            for depth, row in enumerate(edge):
                keys = _keys(row, page, at_top)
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


def _keys(row: PageRow, page: int, at_top: bool) -> set[_Key]:
    """What is the same for two headers, or two footers, that differ only in their page numbers."""
    # A footer may follow the text wherever that ends.
    place = round(row.y / 10) if at_top else None
    # "Store 7" at the top of page 7 is that page's title.
    is_title = at_top and len(row.cells) == 1 and row.text[0].isalpha() and "age " not in row.text
    counted = _EDGE_NUMBER.sub(lambda number: f"#{int(number[0]) - page}", row.text)
    return {(place, row.text), (place, row.text if is_title else counted)}


def _stands_off(edge: Sequence[PageRow], depth: int) -> bool:
    row = edge[depth]
    is_worded = not row.text[-1].isdecimal() or row.text[0].isalpha()
    return is_worded or all(abs(other.y - row.y) > 1.5 * row.height for other in edge[depth + 1 : depth + 2])


def _is_data(row: PageRow) -> bool:
    return len(row.cells) > 3 or sum(cell.is_figure for cell in row.cells) > 1


def _is_caption(row: PageRow, at_top: bool) -> bool:
    """What a table on this page may need: its title, its scale, or the header of its columns."""
    is_header = at_top and (len(row.cells) > 1 or re.search(r"(?i)\bend(?:ed|ing)\b|as of", row.text))
    return bool(is_header or SCALE.search(row.text) or statement_of(row.text))
