"""Finds the tables on a sheet: for each its titles, header rows, body and the notes below it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_high

from core.sources.sheets.dates import dated
from core.sources.sheets.grid import Raw, Row, as_line, at, filled
from core.sources.sheets.header import is_units_row
from core.sources.sheets.numbers import is_missing, is_number, is_year

_LOOK_AHEAD = 100
_NOTE_START = re.compile(
    r"(sources?|notes?|quelle|data from|last updated|generated|exported)\b|[*†‡#©]|\(?\w[/)]\s", re.IGNORECASE
)


@dataclass(frozen=True)
class Region:
    titles: tuple[str, ...]
    header: tuple[Row, ...]
    """Top row first. Empty if the data starts at once."""
    body: Sequence[int]
    """The positions of the data rows."""
    footers: tuple[str, ...]


def regions(rows: Sequence[Row]) -> Iterator[Region]:
    start = 0
    while ahead := list(islice((i for i in range(start, len(rows)) if rows[i]), _LOOK_AHEAD)):
        top, first = _header_span(rows, ahead)
        header = tuple(rows[i] for i in ahead if top <= i < first)
        figures = _figure_columns([rows[i] for i in ahead if i >= first])
        end = _next_table(rows, first, header, figures)
        body = [i for i in range(first, end) if rows[i] and rows[i] not in header]
        footers = _take_footers(rows, body, figures)
        yield Region(tuple(_title(rows[i]) for i in ahead if i < top), header, body, footers)
        start = end


def _title(row: Row) -> str:
    return as_line(row).lstrip("# ")


def _is_value(cell: Raw) -> bool:
    return is_number(cell) or dated(str(cell)) is not None


def _is_period(cell: Raw) -> bool:
    return is_year(cell) or dated(str(cell)) is not None


def _figure_columns(rows: Sequence[Row]) -> set[int]:
    balance: dict[int, int] = {}
    for row in rows:
        for index, cell in enumerate(row):
            if not is_missing(cell):
                balance[index] = balance.get(index, 0) + (1 if _is_value(cell) else -1)
    return {index for index, lead in balance.items() if lead > 0}


def _names_columns(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row holds names. Years and dates are names when other kinds of number stand under them."""
    values = [index for index in filled(row) if _is_value(row[index])]
    under = [cell for other in below[:8] for index in values if is_number(cell := at(other, index))]
    if not values:
        return True
    if all(_is_period(row[index]) for index in values):
        return sum(map(_is_period, under)) * 2 < len(under)
    # Months, quarters or terms counted 1, 2, 3 after a name.
    counted = [str(row[index]) for index in values] == [str(n + 1) for n in range(len(values))]
    return counted and len(values) > 2 and values[0] > 0


def _header_span(rows: Sequence[Row], ahead: list[int]) -> tuple[int, int]:
    """Where the header starts, and where the data does."""
    sample = [rows[i] for i in ahead]
    anchor = _anchor(sample)
    while anchor and ahead[anchor - 1] == ahead[anchor] - 1 and _is_entry(*sample[anchor - 1 : anchor + 8]):
        anchor -= 1
    top = end = anchor
    if _names_columns(sample[anchor], sample[anchor + 1 :]):
        end += 1
        figures = _figure_columns(sample[end:])
        while end < len(sample) - 1 and _is_lower_tier(
            sample[end - 1], sample[end], sample[end + 1 :], figures
        ):
            end += 1
    else:
        # Section labels such as "Assets" may stand between the header and the first figures.
        above = next((i for i in reversed(range(anchor)) if _may_head(sample[i], sample[anchor])), None)
        if (
            above is not None
            and _names_columns(sample[above], sample[anchor:])
            and not _is_setting(sample[above])
        ):
            top, end = above, above + 1
            while end < anchor and filled(sample[end])[0] > filled(sample[anchor])[0]:
                end += 1
    left = min(filled(row)[0] for row in sample[anchor:])
    while 0 < top < end and ahead[top - 1] == ahead[top] - 1 and _is_upper_tier(sample, top, left):
        top -= 1
    return ahead[top], ahead[end] if end < len(ahead) else ahead[-1] + 1


def _is_entry(above: Row, row: Row, *below: Row) -> bool:
    """Whether a row of two words, such as "Acme, undisclosed", is data under `above` and not a header."""
    if len(places := filled(row)) != 2 or filled(above) != places or _is_setting(above):
        return False
    if places[0] in _figure_columns(below):
        return False  # A word over years or dates names them.
    label, value = (str(row[index]) for index in places)
    unread = re.match(r"[~<>≈$€£]\W*\d", value) is not None and not is_number(value)
    return unread or (label[0].isupper() and value.islower() and str(above[places[1]])[0].isupper())


def _may_head(row: Row, data: Row) -> bool:
    """One name is a header if it stands over the only figure, as in a statement for a single period."""
    return len(filled(row)) > 1 or (len(filled(data)) == 2 and filled(row) == filled(data)[1:])


def _anchor(sample: Sequence[Row]) -> int:
    """The first row that surely belongs to the table, as its header or as data."""
    widths = [len(filled(row)) for row in sample]
    several = [width for width in widths if width > 1]
    if not several:
        return max(next((i for i, row in enumerate(sample) if _is_value(row[filled(row)[0]])), 0) - 1, 0)
    usual = median_high(several)
    candidates = [i for i, row in enumerate(sample) if widths[i] > 1 and not _is_setting(row)]
    if usual > 2:
        wide = next((i for i in candidates if widths[i] > max(2, usual // 2)), widths.index(usual))
        return next((i for i in candidates if i + 2 < wide and _is_small_table(sample[i : i + 3])), wide)
    # In two columns, "Region, North" may be a header or a line about the report. Figures follow a header.
    for i, following in pairwise(candidates):
        figure_next = any(is_number(c) or (c != "" and is_missing(c)) for c in sample[following])
        if widths[i] > 2 or (figure_next and _figure_columns(sample[following : following + 8])):
            return i
    return next(iter(candidates), 0)


def _is_small_table(rows: Sequence[Row]) -> bool:
    """Names over two rows of figures: a table of its own, and not lines about the wider one below."""
    names, *below = rows
    return not any(map(_is_value, names)) and all(
        filled(row) == filled(names)
        and not _is_setting(row)
        and is_number(last := row[filled(row)[-1]])
        and not is_year(last)
        for row in below
    )


def _is_setting(row: Row) -> bool:
    """A line such as "Currency:, EUR", or a comment."""
    first = str(row[filled(row)[0]])
    return first.endswith(":") or re.match(r"# (?!of\b)", first) is not None


def _is_lower_tier(above: Row, row: Row, below: Sequence[Row], figures: set[int]) -> bool:
    labelled = [index for index in figures if not is_missing(at(row, index))]
    if not labelled:
        return is_units_row(row) and all(map(is_missing, row))
    if not (is_units_row(row) or _names_columns(row, below)):
        return False
    names = [above[index] for index in filled(above)]
    if len(set(names)) > 2 and any(is_number(cell) and not is_year(cell) for cell in row):
        return is_units_row(row)  # Under a full header, 1, 2, 3 are figures.
    spanning = len(set(names)) < len(filled(row)) or filled(row)[0] > filled(above)[0]
    everywhere = len({row[index] for index in labelled}) == len(figures) > 1
    return is_units_row(row) or spanning or everywhere


def _is_upper_tier(sample: Sequence[Row], top: int, left: int) -> bool:
    row = sample[top - 1]
    places = filled(row)
    if _is_setting(row) or not _names_columns(row, sample[top + 1 :]):
        return False
    if places[0] > left:
        return True
    # Titles, and lines about the report, start at the left edge and run on without a gap.
    gaps = places[-1] - places[0] >= len(places)
    return len(places) > 1 and (gaps or at(sample[top], left) == "" or is_units_row(sample[top]))


def _next_table(rows: Sequence[Row], first: int, header: tuple[Row, ...], figures: set[int]) -> int:
    """Where another table starts: after a blank row, with a header of its own and then figures."""
    opening: int | None = None  # The first row after the latest gap, while only lone cells follow it.
    for position in range(first + 1, len(rows)):
        row = rows[position]
        if not row or (opening is None and rows[position - 1]):
            continue
        if opening is None or (not rows[position - 1] and _NOTE_START.match(as_line(rows[opening]))):
            opening = position
        if len(filled(row)) == 1:
            continue
        below = [other for other in rows[position + 1 : position + 9] if other]
        repeated = row in header and opening == position
        if not repeated and _starts_table(row, below, figures):
            return opening
        opening = None
    return len(rows)


def _starts_table(row: Row, below: Sequence[Row], figures: set[int]) -> bool:
    named = {index for index in filled(row) if not is_missing(row[index])}
    over_figures = named & _figure_columns(below)
    # Names where the table so far has figures, or in columns that it does not reach.
    foreign = named & figures or (figures and max(named, default=0) > max(figures))
    return bool(over_figures and (foreign or not figures)) and _names_columns(row, below)


def _take_footers(rows: Sequence[Row], body: list[int], figures: set[int]) -> tuple[str, ...]:
    """Remove from the body the notes that end it, and comment lines anywhere."""
    cut = len(body)
    # A statement opens with the label of a section, alone in its row.
    wide = any(len(filled(rows[position])) > 1 for position in body[:3])
    for place in reversed(range(1, len(body))):
        row = rows[body[place]]
        line, width = as_line(row), len(filled(row))
        noted = _NOTE_START.match(line) is not None and width <= 2
        has_figures = any(_is_value(at(row, index)) for index in figures)
        if (has_figures and not (noted and line.split()[0].endswith(":"))) or (not figures and width > 1):
            break
        if wide and (noted or not rows[body[place] - 1] or (width == 1 and len(line.split()) > 3)):
            cut = place
    footers = body[cut:]
    del body[cut:]
    if comments := {i for i in body if len(rows[i]) == 1 and str(rows[i][0]).startswith("# ")}:
        body[:] = [i for i in body if i not in comments]
    return tuple(_title(rows[i]) for i in (*sorted(comments), *footers))
