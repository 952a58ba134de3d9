"""Decides, a whole column at a time, whether cells are numbers, dates or text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from typing import TypeVar

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Cell
from core.sources.sheets.dates import dated
from core.sources.sheets.grid import Raw
from core.sources.sheets.numbers import Spelled, is_missing, is_number, spelled

_SAMPLE = 1000
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_IDENTIFIER = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{9,}")
_IDENTIFIER_NAME = re.compile(r"(?:\b|_)(id|code|zip|postcode|sku|phone|account|isbn|cusip)$", re.IGNORECASE)
# But not "Sales to date".
_DATE_NAME = re.compile(r"(?:^|[ _])(?<!to[ _])(?:date|datum|fecha)$|^date[ _]", re.IGNORECASE)
_PERIOD_NAME = re.compile(r"month|quarter", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: (?!00:00:00)\d\d:\d\d:\d\d)?")
_Option = TypeVar("_Option")


@dataclass(frozen=True)
class Column:
    values: Sequence[Cell]
    unit: str = ""
    note: str = ""
    strays: dict[int, str] = field(default_factory=dict)
    """By position, the text that stood among the numbers. Its value is None."""


@dataclass(frozen=True)
class Habits:
    """What a sheet as a whole shows about its spelling. None where it shows nothing, or both."""

    decimal_mark: str | None
    day_first: bool | None


class Ambiguous(UnreadableFile):
    """A cell can be read in two ways. Whoever knows the file and the row puts them before the message."""

    def __init__(self, cell: str, message: str) -> None:
        super().__init__(f'"{cell}" {message}')
        self.cell = cell


def habits(columns: Iterable[Sequence[Raw]], separator: str | None) -> Habits:
    samples = [[cell for cell in column[:_SAMPLE] if isinstance(cell, str)] for column in columns]
    numeric = [sample for sample in samples if _mostly(map(is_number, _present(sample)))]
    marks = {number.marks for sample in numeric for cell in sample if (number := spelled(cell))} - {".,"}
    # Where commas separate cells, spreadsheets write decimal points.
    mark = _only(marks or ({"."} if separator == "," else set()))
    orders = _day_first(cell for sample in samples for cell in sample)
    # Countries that write decimal commas do not put the month first.
    return Habits(mark, _only(orders or ({True} if mark == "," else set())))


def typed(name: str, cells: Sequence[Raw], sheet: Habits, labels: bool) -> Column:
    """`labels` says that the column names the rows, so that no cell of it may be set aside."""
    sample = list(islice(_present(cells), _SAMPLE))
    if sample and _DATE_NAME.search(name) and all(map(_is_day_number, _present(cells))):
        days = [None if is_missing(cell) else _from_day_number(float(cell)) for cell in cells]
        return Column(days, note="The dates were saved as spreadsheet day numbers.")
    if _mostly(map(is_number, sample)):
        return _numbers(cells, sheet, labels or _IDENTIFIER_NAME.search(name) is not None)
    if _mostly(isinstance(cell, str) and dated(cell) is not None for cell in sample):
        return _dates(name, cells, sheet)
    return _text(cells) if sample else Column([None] * len(cells))


def _present(cells: Iterable[Raw]) -> Iterator[Raw]:
    return (cell for cell in cells if not is_missing(cell))


def _is_day_number(cell: Raw) -> bool:
    """A date that lost its format, between 1954 and 2064."""
    return _PLAIN.fullmatch(str(cell)) is not None and 20_000 < float(cell) < 60_000


def _from_day_number(days: float) -> str:
    return str(datetime(1899, 12, 30) + timedelta(seconds=round(days * 86_400))).removesuffix(" 00:00:00")


def _mostly(flags: Iterable[bool]) -> bool:
    found = list(flags)
    return sum(found) * 2 > len(found)


def _only(options: set[_Option]) -> _Option | None:
    return next(iter(options)) if len(options) == 1 else None


def _text(cells: Sequence[Raw], why: str = "") -> Column:
    return Column([str(cell) or None for cell in cells], note=why and f"Kept as text because {why}.")


def _numbers(cells: Sequence[Raw], sheet: Habits, labels: bool) -> Column:
    values: list[float | None] = []
    strays: dict[int, str] = {}
    forms: dict[tuple[str, str, str], int] = {}  # Decimal marks, unit and scale: how many cells have them.
    undecided: list[tuple[int, Spelled]] = []
    points = False
    # A margin among amounts is another kind of figure, which no sum of the column should take in.
    percentages = sum(isinstance(cell, str) and cell.endswith("%") for cell in cells[:_SAMPLE])
    set_aside = percentages * 2 < len(list(_present(cells[:_SAMPLE])))
    for position, cell in enumerate(cells):
        value = None
        if not isinstance(cell, str) or (_PLAIN.fullmatch(cell) and (points or "." not in cell)):
            value = float(cell)
        elif _IDENTIFIER.fullmatch(cell):
            return _text(cells)
        elif (number := spelled(cell)) and not (set_aside and number.unit == "%"):
            form = number.marks, number.unit, number.scale.lower()
            forms[form] = forms.get(form, 0) + 1
            points = points or number.marks == "."
            value = number.value(".")
            if number.ambiguous or number.scale:
                undecided.append((position, number))
        elif not is_missing(cell):
            strays[position] = cell
        values.append(value)

    count = len(values) - values.count(None)
    words = len(strays) - sum(cell.endswith("%") for cell in strays.values())
    if strays and (labels or words > max(1, count // 4)):
        return _text(cells, "" if labels else f'it holds "{next(iter(strays.values()))[:40]}"')
    units = {unit for _, unit, _ in forms if unit}
    unit = _only(units) or ""
    # Accounts print the currency in the first row only, but a percentage among amounts is another thing.
    if len(units) > 1 or (
        unit == "%" and sum(n for form, n in forms.items() if form[1]) < count - values.count(0)
    ):
        return _text(cells, f"its cells are not all in the same unit ({', '.join(sorted(units))})")

    mark = _decimal_mark(forms, sheet)
    scale = next((form[2] for form in forms if form[2]), "")
    one_scale = sum(n for form, n in forms.items() if form[2] == scale) == count
    # Beside 12 and 7, a decimal would be written 1,5: the zeros of 1,500 speak against the sheet's habit.
    whole = mark == "," and all(form[0] != "," for form in forms) and len(undecided) < count
    for position, number in undecided:
        if number.ambiguous and (mark is None or (whole and re.fullmatch(r"\d+,\d\d0", number.digits))):
            raise _ambiguous_number(str(cells[position]), number)
        values[position] = number.value(mark or ".", scaled=not one_scale)
    if scale and one_scale:
        unit = f"{unit} {undecided[0][1].scale}".strip()
    return Column(_whole(values), unit, _stray_note(strays), strays)


def _decimal_mark(forms: Iterable[tuple[str, str, str]], sheet: Habits) -> str | None:
    if own := {marks for marks, _, _ in forms} - {".,"}:
        return _only(own)
    english = any(unit in ("$", "£", "US$") for _, unit, _ in forms)
    return sheet.decimal_mark or ("." if english else None)


def _ambiguous_number(cell: str, number: Spelled) -> Ambiguous:
    small, large = sorted((number.value("."), number.value(",")), key=abs)
    return Ambiguous(
        cell,
        f"can mean {small:g} or {large:.0f}, and the other numbers do not show which. "
        "Save the file without thousands separators and with 2 or 4 decimals, or as XLSX.",
    )


def _whole(values: list[float | None]) -> Sequence[Cell]:
    """Whole numbers if all of them are, so that a year prints as 2024."""
    if all(value is None or (value.is_integer() and abs(value) < 2**53) for value in values):
        return [None if value is None else int(value) for value in values]
    return values


def _stray_note(strays: dict[int, str]) -> str:
    if not strays:
        return ""
    shown = ", ".join(f'"{cell[:40]}"' for cell in islice(dict.fromkeys(strays.values()), 3))
    if len(strays) == 1:
        return f"One cell is not a plain number and counts as blank: {shown}."
    return f"{len(strays):,} cells are not plain numbers and count as blank, such as {shown}."


def _day_first(cells: Iterable[str]) -> set[bool]:
    """The orders that some cell proves, as 25/12/2024 does."""
    return {day.month_first is None for cell in cells if (day := dated(cell)) and None in day}


def _monthly_order(name: str, texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, where 1/1/2024, 2/1/2024 and so on are plainly meant as months."""
    days = {day for text in texts if (day := dated(text))}
    if not any(day.ambiguous for day in days):
        return None
    for day_first, dates in (True, [d.day_first for d in days]), (False, [d.month_first for d in days]):
        if len(days) > 1 and all(date and date.endswith("-01") for date in dates):
            several_years = len(days) > 3 and len({str(date)[:4] for date in dates}) > 1
            if _PERIOD_NAME.search(name) or len(days) >= 12 or several_years:
                return day_first
    return None


def _dates(name: str, cells: Sequence[Raw], sheet: Habits) -> Column:
    texts = [str(cell) for cell in dict.fromkeys(cells)]
    odd = [text for text in texts if not _ISO_DATE.fullmatch(text)]
    own = _day_first(odd)
    day_first = _only(own) if own else sheet.day_first
    note = ""
    if day_first is None and (day_first := _monthly_order(name, odd)) is not None:
        note = "The dates were read as the first days of months."
    respelled: dict[Raw, str | None] = {}
    for text in odd:
        if is_missing(text):
            respelled[text] = None
        elif day := dated(text):
            if day.ambiguous and day_first is None:
                raise Ambiguous(
                    text,
                    f"is a date that can mean {day.day_first} or {day.month_first}, and the other dates "
                    "do not show which. Save the dates as YYYY-MM-DD.",
                )
            respelled[text] = (
                (day.day_first if day_first else day.month_first) or day.day_first or day.month_first
            )
    return Column([respelled.get(cell, str(cell)) for cell in cells], note=note)
