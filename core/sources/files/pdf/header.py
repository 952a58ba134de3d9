"""Names a table's columns from the rows above its figures. A spanning heading is repeated on each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.sources.files.pdf.columns import Columns, overlap
from core.sources.files.pdf.lines import Rule
from core.sources.files.pdf.rows import Cell, PageRow, cell_of

_PERIOD = re.compile(
    r"\b(?:(?:19|20)\d\d|end(?:ed|ing)|years?|quarters?|months|weeks|fiscal|as (?:of|at)|[QH][1-4]|FY ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d+)\b",
    re.IGNORECASE,
)
_DAY = re.compile(r"[A-Z][a-z]+\.? \d\d?,?")
_MARK = re.compile(r" ?\(\w\)")

Level = tuple[str, ...]
"""One line of a header: the text over the labels, then the text over each column."""


@dataclass(frozen=True)
class _Heading:
    cell: Cell
    over: range
    is_ruled: bool
    """A rule under it, or under the line that it goes on in, shows how far it reaches."""


def header_levels(rows: Sequence[PageRow], columns: Columns, rules: Sequence[Rule]) -> list[Level]:
    rows = [*rows[:-1], *(_parted(row, columns) for row in rows[-1:])]
    if rows[1:] and (levels := _with_years_last(rows, columns, rules)):
        return levels
    # "Europe" over the middle of three columns may head all three, or be half of that column's own name.
    narrow = _levels(rows, columns, rules, widen=False)
    names = column_names(narrow)[1:]
    if len(set(names)) == len(names):
        return narrow
    return max(narrow, _levels(rows, columns, rules, widen=True), key=lambda one: len(set(column_names(one))))


def _parted(row: PageRow, columns: Columns) -> PageRow:
    """The names of narrow columns may stand as close as words, though not by the width of a space."""
    cells = []
    for cell in row.cells:
        words = [word for word in row.line.words if cell.left <= word.left < cell.right]
        cuts = [
            n
            for n, (a, b) in enumerate(pairwise(words), 1)
            if not 0.17 < (b.left - a.right) / row.height < 0.33
            and a.text[-1].isalnum()
            and any(
                a.left < right < b.left and a.right - right < 0.9 * row.height
                for _, right in columns.spans[:-1]
            )
        ]
        cells += [cell_of(words[i:j]) for i, j in pairwise([0, *cuts, len(words)])] if cuts else [cell]
    return replace(row, cells=tuple(cells))


def _with_years_last(rows: Sequence[PageRow], columns: Columns, rules: Sequence[Rule]) -> list[Level]:
    """For a header whose last row has one year for each group of the columns that the rows above name."""
    label, years = columns.split(rows[-1])
    if not (1 < len(years) <= len(columns.spans) / 2 and all(_PERIOD.search(cell.text) for cell in years)):
        return []
    levels = _levels(rows[:-1], columns, rules, widen=False)
    groups = _repeats(column_names(levels)[1:])
    if len(groups) != len(years):
        return []
    names = {n: year.text for year, group in zip(years, groups, strict=True) for n in group}
    return [*levels, (label, *(names.get(n, "") for n in range(len(columns.spans))))]


def column_names(levels: Sequence[Level]) -> list[str]:
    return [" ".join(filter(None, parts)) for parts in zip(*levels, strict=True)]


def _levels(rows: Sequence[PageRow], columns: Columns, rules: Sequence[Rule], widen: bool) -> list[Level]:
    levels: list[Level] = []
    lower: list[_Heading] = []
    floor = rows[-1].y + 1.2 * rows[-1].height if rows else 0
    for row in reversed(rows):
        label, cells = columns.split(row)
        under = [
            rule
            for rule in rules
            if row.y + 0.2 * row.height
            < rule.y
            < row.y + min(max(floor - row.y, 0.75 * row.height), 1.3 * row.height)
        ]
        guesses = _guesses(
            cells, columns, column_names(levels)[1:], lower, widen or _is_tier(row, floor, lower, columns)
        )
        headings = [
            _by_rule(cell, cells, under, columns) or _going_on(cell, lower) or _Heading(cell, guess, False)
            for cell, guess in zip(cells, guesses, strict=True)
        ]
        names = (" ".join(h.cell.text for h in headings if n in h.over) for n in range(len(columns.spans)))
        levels.insert(0, (label, *names))
        lower = headings + [
            old for old in lower if not any(overlap(old.cell[1:3], cell) > 0 for cell in cells)
        ]
        floor = row.y if cells else floor
    return levels


def _is_tier(row: PageRow, floor: float, lower: Sequence[_Heading], columns: Columns) -> bool:
    """Whether a row stands clear of the one below, and has a heading that plainly spans columns."""
    spanning = (cell for cell in columns.split(row)[1] if not _in_line_with(cell, lower))
    return floor - row.y > 1.12 * row.height and any(
        sum(overlap(heading.cell[1:3], cell) > 0 for heading in lower) != 1 for cell in spanning
    )


def _by_rule(cell: Cell, row: Sequence[Cell], rules: Sequence[Rule], columns: Columns) -> _Heading | None:
    """A heading covers the columns that its own rule does."""
    for rule in rules:
        is_own = [other for other in row if rule.left < other.middle < rule.right] == [cell]
        # A rule across the labels too is the table's, and one as long as the words only stresses them.
        is_stress = abs(rule.left - cell.left) < 1.5 and abs(rule.right - cell.right) < 1.5
        if is_own and not is_stress and rule.left > columns.start - columns.pitch:
            over = [
                n
                for n, (left, right) in enumerate(columns.spans)
                if rule.left < (left + right) / 2 < rule.right
            ]
            if over:
                return _Heading(cell, range(over[0], over[-1] + 1), True)
    return None


def _going_on(cell: Cell, lower: Sequence[_Heading]) -> _Heading | None:
    """The upper line of a wrapped heading covers what its last line does."""
    below = _in_line_with(cell, lower)
    if below and (below.is_ruled or len(below.over) > 1) and not _PERIOD.search(cell.text):
        return _Heading(cell, below.over, below.is_ruled)
    return None


def _in_line_with(cell: Cell, lower: Sequence[_Heading]) -> _Heading | None:
    """The one heading that stands under this cell, if the two share their middle or an edge."""
    touched = [heading for heading in lower if overlap(heading.cell[1:3], cell) > 0]
    if len(touched) != 1:
        return None
    other = touched[0].cell
    offsets = (cell.middle - other.middle) / 2, cell.left - other.left, cell.right - other.right
    return touched[0] if min(map(abs, offsets)) < 2.5 else None


def _guesses(
    cells: Sequence[Cell], columns: Columns, below: Sequence[str], lower: Sequence[_Heading], widen: bool
) -> list[range]:
    """The columns that each cell covers, going by where it stands and what it says."""
    count = len(columns.spans)
    homes = [min(range(count), key=lambda n: _distance(cell, columns, n)) for cell in cells]
    if len(cells) == count and all(abs(home - n) <= 1 for n, home in enumerate(homes)):
        return [range(n, n + 1) for n in range(count)]
    groups = [next((group for group in _repeats(below) if home in group), None) for home in homes]
    in_groups = None not in groups and len(set(groups)) == len(cells)
    are_distinct = len({cell.text for cell in cells}) == len(cells)
    touched = [[n for n, span in enumerate(columns.spans) if overlap(span, cell) > 2] for cell in cells]
    starts = [*(min([home, *own]) for home, own in zip(homes, touched, strict=True)), count]
    covered: list[range] = []
    for position, (cell, home, group) in enumerate(zip(cells, homes, groups, strict=True)):
        between = len(touched[position]) > 1 or (
            _distance(cell, columns, home) > 0.3 * columns.pitch and not _in_line_with(cell, lower)
        )
        is_dated = bool(_PERIOD.search(cell.text) or (below and _PERIOD.search(below[home])))
        if len(cells) > count or not (between or is_dated or (widen and below and are_distinct)):
            covered.append(range(home, home + 1))
        elif in_groups and group:
            covered.append(group)
        else:
            low = min(home, covered[-1].stop if covered else 0)
            high = max(home + 1, starts[position + 1])
            if _in_line_with(cell, lower) and (_DAY.fullmatch(cell.text) or not _PERIOD.search(cell.text)):
                low, high = _alike(below, home, low, high)
            covered.append(_centred_under(cell, columns, range(low, home + 1), range(home, high)))
    return covered


def _alike(below: Sequence[str], home: int, low: int, high: int) -> tuple[int, int]:
    """Narrows a run of columns to those around `home` that name a period, if it does."""
    unlike = [n for n in range(low, high) if not _PERIOD.search(below[n])]
    if home in unlike:
        return low, high
    return max([low, *(n + 1 for n in unlike if n < home)]), min([high, *(n for n in unlike if n > home)])


def _repeats(below: Sequence[str]) -> list[range]:
    """The groups in names such as "2024 2023 2024 2023". Each has one heading, however that is aligned."""
    names = [_MARK.sub("", name) for name in below]
    for start, name in enumerate(names):
        if name and name in names[start + 1 :]:
            size = names.index(name, start + 1) - start
            groups = [range(n, n + size) for n in range(start, len(names) - size + 1, size)]
            same = [
                group for group in groups if names[group.start : group.stop] == names[start : start + size]
            ]
            return same if len(same) > 1 and size > 1 else []
    return []


def _distance(cell: Cell, columns: Columns, n: int) -> float:
    """Headings are either centred or flush right."""
    return min(abs(cell.middle - columns.middle(n, n)), abs(cell.right - columns.spans[n][1]))


def _centred_under(cell: Cell, columns: Columns, firsts: range, lasts: range) -> range:
    """The widest run of columns that the cell is centred over, or else the run that comes closest."""

    def fit(run: range) -> tuple[float, int]:
        off_centre = abs(columns.middle(run[0], run[-1]) - cell.middle) / columns.pitch
        return max(off_centre, 0.25), -len(run)

    return min((range(first, last + 1) for first in firsts for last in lasts), key=fit)
