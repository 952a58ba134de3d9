"""Reads each number of a table as a fact, with the row, column, period and scale that it belongs to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.checking.figures import units
from core.checking.figures.basis import Basis, basis, basis_of_title, without_basis
from core.checking.figures.captions import Notation, currencies_in, notation, without_notation
from core.checking.figures.facts import Fact, Line, Setting
from core.checking.figures.grids import UNPLACED, Grid, Row
from core.checking.figures.headers import Column, columns, undated
from core.checking.figures.periods import Period, combined, periods
from core.checking.figures.quantities import Quantity, cell_quantity
from core.checking.figures.words import Words, keys, telling, words
from core.evidence.sentences import sentences
from core.schemas.evidence import Excerpt

_PERIOD_COLUMN = re.compile(
    r"(?i)^\W*(?:(?:fiscal|financial|calendar)[\s_])?(?:years?|date|period|month|quarter|fy|time|day)\b(?:[\s_]end\w*)?\W*$"
)
_NOT_FIGURES = re.compile(r"(?i)^\W*(?:notes?|page|ref|id|#)\W*$")
_MISSING = re.compile(r"(?i)[\s$€£%)(*.…—–−-]*|n/?\.?[am]\.?|nan|none|null")
_ASIDE = re.compile(
    r"(?i)\([^()]*\)|,?\s(?:net of|less (?:accumulated|allowance)|including|includes|and other\b|at (?:cost|fair value)|\$[\d.]+ par).*|[;].*|(?<=[a-z)])\d$"
)
_PER_SHARE = re.compile(
    r"(?i)\bper[\s-]+(?:\w+[\s-]+){0,3}(?:share|unit|ads)|\beps\b|\b(?:exercise|share|stock) price|grant[\s-]date fair value"
)
_SHARES = re.compile(r"(?i)\bshares\b|\bshare count")
_COUNT = re.compile(r"(?i)\bnumber of\b|\b(?:employees|headcount|stores|days|ratio)\b(?! \w)")
_RATE = re.compile(r"(?i)\b(?:margin|rate|yield|growth)$|%|\bpercent")
_BALANCE = re.compile(r"(?i)balance|\bas (?:of|at)\b|^at\b|outstanding|vested|\bend(?:ed|ing)\b")
_CLOSES_SECTION = re.compile(r"(?i)total\b|net cash\b")


@dataclass(frozen=True)
class _Entry:
    """A row of figures, with everything above it that applies to it."""

    row: Row
    labels: tuple[str, ...]
    section: str
    period: Period | None
    notation: Notation
    cells: tuple[tuple[Column, Quantity], ...]
    unplaced: bool


def table_facts(grid: Grid, caption: str, excerpt: Excerpt, decimal_comma: bool = False) -> list[Fact]:
    entries = list(_entries(grid, decimal_comma))
    headings = excerpt.passage.headings
    header = " ".join(" ".join(row.cells) for row in grid.rows[: _header_length(grid.rows, decimal_comma)])
    introduction = " ".join(sentences(caption)[-2:])
    corner = " ".join(
        row.cells[0] for row in grid.rows[: _header_length(grid.rows, decimal_comma)] if row.cells
    )
    printed = _table_notation([corner, *reversed(sentences(caption)), *reversed(headings)], header, entries)
    titled = words(f"{' '.join(headings[-2:])}, {introduction}, {corner}")
    setting = Setting(
        excerpt,
        keys(
            titled,
            words(caption),
            *map(words, (*headings, excerpt.source.title)),
            *(words(e.section) for e in entries),
        ),
        titled,
        keys(
            *(_label_words(label) for e in entries for label in (*e.labels, e.section)),
            *(words(c.name) for e in entries for c, _ in e.cells),
        ),
        is_table=True,
        labelled_rows=any(entry.labels for entry in entries),
        currencies=currencies_in(excerpt.passage.content),
    )
    stated = {p for p in periods(introduction) if p.year} or {
        p for p in periods(" ".join(headings[-1:])) if p.year
    }
    whole_period = next(iter(stated)) if len(stated) == 1 else None
    whole_basis = basis_of_title(f"{' '.join(sentences(caption)[-3:])} {corner} {' '.join(headings[-1:])}")
    if any(column.basis & whole_basis for entry in entries for column, _ in entry.cells):
        whole_basis = frozenset()
    sections = Counter(labels for labels, _ in {(e.labels, undated(e.section)) for e in entries})
    lines: dict[tuple[object, ...], Line] = {}
    facts = []
    for entry in entries:
        for column, quantity in entry.cells:
            key = (entry.labels, entry.section, column.name, None if entry.period else id(entry))
            line = lines.get(key) or lines.setdefault(
                key, _line(entry, column, setting, sections[entry.labels] > 1)
            )
            facts.append(_fact(entry, column, quantity, line, printed, whole_period, whole_basis))
    return facts


def _table_notation(texts: Sequence[str], header: str, entries: Sequence[_Entry]) -> Notation:
    printed = Notation()
    for found in map(notation, texts):
        printed = printed.over(found if found.unit != "%" or found.scale is None else replace(found, unit=""))
    if printed.unit == "%" and (notation(header).unit or any(q.unit for e in entries for _, q in e.cells)):
        printed = replace(printed, unit="")
    # A scale printed over one column alone is meant for the table.
    scales = {column.notation.scale for entry in entries for column, _ in entry.cells} - {None}
    if (
        not printed.scale
        and len(scales) == 1
        and not any(column.name for e in entries for column, _ in e.cells)
    ):
        printed = replace(printed, scale=scales.pop())
    signs = {quantity.unit for entry in entries for _, quantity in entry.cells} & units.CURRENCIES
    return printed.over(Notation(unit=signs.pop())) if len(signs) == 1 else printed


def _only_period(cell: str) -> Period | None:
    found = periods(cell) if len(cell) < 80 else []
    if len(found) != 1 or telling(words(re.sub(r"\(.*?\)", "", undated(cell)))):
        return None
    if monthly := re.fullmatch(r"(\d{4})-(0\d|1[0-2])", cell):
        return Period(int(monthly[1]), int(monthly[2]))
    return found[0]


def _has_figures(row: Row, decimal_comma: bool) -> bool:
    cells = [cell.lstrip(UNPLACED) for cell in row.cells[len(row.cells) > 1 :]]
    return any(cell_quantity(cell, decimal_comma) and not _is_heading(cell) for cell in cells)


def _is_heading(cell: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?:19|20)\d\d(?:\s*\(\w\)|\*+|\s?[-–/]\s?\d{2,4})?|\W*000s?\W*|\(\d\)\(\d\)|[23]\d,", cell
        )
    )


def _header_length(rows: Sequence[Row], decimal_comma: bool) -> int:
    """Rows before the first figures, less the section labels among them."""
    length = next((i for i, row in enumerate(rows) if _has_figures(row, decimal_comma)), 0)
    while (
        length > 1 and not any(rows[length - 1].cells[1:]) and not notation(rows[length - 1].cells[0]).scale
    ):
        length -= 1
    return length


def _entries(grid: Grid, decimal_comma: bool) -> Iterator[_Entry]:
    width = max((len(row.cells) for row in grid.rows), default=0)
    length = _header_length(grid.rows, decimal_comma)
    header = [row.cells for row in grid.rows[:length]]
    found = columns(header, width)
    section, unfinished = "", ""
    section_period: Period | None = None
    for row in grid.rows[length:]:
        first, rest = row.cells[0] if row.cells else "", [cell for cell in row.cells[1:] if cell]
        if _restarts(row, decimal_comma):
            found, section = columns([*header[:-1], row.cells], width), first
        elif width > 1 and (
            not rest or set(rest) == {first} or (not first and not _has_figures(row, decimal_comma))
        ):
            text = first or " ".join(dict.fromkeys(rest))
            dated = [period for period in periods(text) if period.year]
            section_period = dated[0] if len(dated) == 1 else section_period
            unfinished, section = (section, text) if words(text) else (unfinished, section)
        else:
            if (
                first[:1].islower()
                and section
                and not section.endswith(":")
                and row is not grid.rows[-1]
                and " " in section
            ):
                row, section = replace(row, cells=(f"{section} {first}", *row.cells[1:])), unfinished
            yield _entry(row, found, section, section_period, decimal_comma)
            if _CLOSES_SECTION.match(first):
                section = ""


def _restarts(row: Row, decimal_comma: bool) -> bool:
    """Whether a row of years opens another table under the first."""
    years = [p.year for cell in row.cells[1:] for p in periods(cell) if p.year]
    close = len(years) > 1 and max(years) - min(years) <= len(years) and len(set(years)) > 1
    return close and not _has_figures(row, decimal_comma) and not _only_period(row.cells[0] or "x")


def _entry(
    row: Row, found: Sequence[Column], section: str, period: Period | None, decimal_comma: bool
) -> _Entry:
    labels: list[str] = []
    cells: list[tuple[Column, Quantity]] = []
    printed = notation(section)
    dated_columns = any(column.period and column.period.year for column in found[1:])
    for index, (cell, column) in enumerate(zip(row.cells, found, strict=False)):
        names_period = index == 0 or _PERIOD_COLUMN.match(column.header) or not cell.isdigit()
        if (
            names_period
            and len(found) > 1
            and (own := _only_period(cell))
            and not (dated_columns and own.year and not own.month)
        ):
            period = combined(own, period if period and not own.year else None, column.period)
        elif (quantity := cell_quantity(cell.lstrip(UNPLACED), decimal_comma)) and (
            index or column.name or len(found) == 1
        ):
            if not _NOT_FIGURES.match(column.header):
                cells.append((column, quantity))
        elif re.fullmatch(r"(?i)units?|currency", column.header) or (
            index and notation(cell).unit and len(cell) < 8
        ):
            printed = notation(cell).over(printed)
        elif not _MISSING.fullmatch(cell.lstrip(UNPLACED)):
            dates = [date for date in periods(cell) if date.year]
            if (
                len(dates) == 1
                and (_BALANCE.search(cell) or not dated_columns)
                and not re.search(r"(?i)\bdue\b", cell)
            ):
                period, cell = dates[0], " ".join(undated(cell).split())
            labels.append(cell)
            printed = _label_notation(cell).over(printed)
    unplaced = any(cell.startswith(UNPLACED) for cell in row.cells)
    section = "" if row.cells[0].lower().startswith("net cash") else section
    return _Entry(row, tuple(labels), section, period, printed, tuple(cells), unplaced)


def _label_notation(label: str) -> Notation:
    found = notation(label)
    in_brackets = notation(" ".join(re.findall(r"\([^()]*\)|\bin \w+$|%.*|[€£$]\w*$", label)))
    # "Euro notes" are not printed in euros.
    return found if found.unit == "%" else in_brackets


def _label_words(label: str) -> Words:
    return words(without_basis(_ASIDE.sub(" ", without_notation(label)))) or words(label)


def _line(entry: _Entry, column: Column, setting: Setting, repeated: bool) -> Line:
    name = ", ".join(filter(None, (*entry.labels[:2], column.name)))
    if entry.section and (repeated or not telling(words(name))):
        name = f"{entry.section.rstrip(': ')}: {name}".rstrip(": ")
    return Line(
        setting,
        name or "the unlabelled row",
        tuple(map(_label_words, entry.labels)) or ((),),
        _label_words(column.name),
        _label_words(undated(entry.section)),
        keys(*map(words, (*entry.labels, entry.section, column.header))),
        " ".join((*entry.labels, column.name))
        if re.search(r"\(\D+\)", name) or not entry.section
        else f"{name} / {entry.section}",
        rival_columns=any(
            other.name != column.name and other.is_change == column.is_change for other, _ in entry.cells
        ),
        is_change=bool(re.search(r"(?i)\b(?:growth|change|increase|decrease|cagr)\b", name)),
    )


def _fact(
    entry: _Entry,
    column: Column,
    cell: Quantity,
    line: Line,
    printed: Notation,
    period: Period | None,
    whole: Basis,
) -> Fact:
    quantity, doubtful = _in_notation(cell, entry, column, printed)
    own = (
        combined(entry.period, column.period)
        if not (entry.period and column.period and column.period.year)
        else column.period
    )
    if entry.period and column.period and column.period.year and entry.period.year:
        own = entry.period
    elif entry.period and not entry.period.year:
        own = combined(entry.period, column.period)
    if not (own and own.year) and not column.is_change:
        own, doubtful = combined(own, period), doubtful or bool(period)
    found = (
        whole
        | column.basis
        | basis(" ".join(entry.labels)) - {"guidance"}
        | basis_of_title(" ".join((*entry.labels, entry.section)))
    )
    if re.search(r"(?i)\breported\b|(?<!non-)\bgaap\b|\bactual", " ".join((*entry.labels, column.header))):
        found -= whole
    kind = "change" if column.is_change else "level"
    if entry.unplaced:
        return Fact(quantity, line, entry.row.text, basis=found, doubtful=True, unplaced=True)
    return Fact(quantity, line, entry.row.text, own, column.since, kind, 0, found, doubtful)


def _in_notation(cell: Quantity, entry: _Entry, column: Column, printed: Notation) -> tuple[Quantity, bool]:
    """The cell with its scale and unit, and whether the table leaves room for doubt about them."""
    label = " ".join((*entry.labels, column.name))
    nearest = entry.notation.over(column.notation) if column.notation.unit != "%" else column.notation
    stated = Notation(cell.scale, cell.unit).over(nearest.over(printed))
    if stated.unit and stated.unit not in units.CURRENCIES:
        scale = (
            cell.scale or nearest.scale if units.kind(stated.unit) == "percent" or cell.unit else stated.scale
        )
        return replace(cell, unit=stated.unit, scale=scale if stated.unit != "%" else None), False
    if cell.scale or entry.notation.scale:
        return replace(cell, scale=stated.scale, unit=stated.unit), False
    counts_shares = _SHARES.search(label) or (_SHARES.search(entry.section) and not _PER_SHARE.search(label))
    if (
        counts_shares
        and not cell.unit
        and not re.search(r"(?i)purchase|issu|proceeds|paid|price|value|treasury", label)
    ):
        return replace(cell, scale=stated.share_scale or stated.scale), stated.share_scale is None
    per_share_section = (
        _PER_SHARE.search(_ASIDE.sub("", entry.section)) and abs(cell.number) < 1000 and cell.step < 0.1
    )
    if (
        _PER_SHARE.search(_ASIDE.sub("", label))
        and cell.step < 1
        or per_share_section
        or "per share)" in label
        and cell.step < 0.1
    ):
        return replace(cell, scale=0.01 if stated.scale == 0.01 else 1, unit=stated.unit), False
    if not cell.unit and _COUNT.search(label):
        return replace(cell, scale=nearest.scale), True
    if (
        not cell.unit
        and _RATE.search(label.replace("_", " ").strip())
        and abs(cell.number) <= 100
        and cell.step < 1
    ):
        return replace(cell, unit="%"), True
    return replace(cell, scale=stated.scale, unit=stated.unit), stated.has_exceptions and cell.step < 0.1
