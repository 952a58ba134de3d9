"""Dates as people type them into cells, respelled as YYYY-MM-DD."""

import re
from datetime import date
from typing import NamedTuple

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = (
    r"(?:[T, ]+(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)? ?(?P<half>[AP]M)?"
    r" ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?)?"
)
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d]{3,10})", r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|(?<=\d\d\.\d\d\.)\d\d)",
        rf"(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)(?P=either){_YEAR}",
        rf"{_DAY}[-/. ]*{_NAME}[-/., ]*{_YEAR}",
        rf"{_NAME}[-. ]+{_DAY}[-, ]+{_YEAR}",
    )
]


class Dated(NamedTuple):
    """A date read both ways. A reading is None if there is no such day."""

    day_first: str | None
    month_first: str | None

    @property
    def ambiguous(self) -> bool:
        return None not in self and self.day_first != self.month_first


def dated(text: str) -> Dated | None:
    parts = next((match.groupdict("") for form in _FORMS if (match := form.fullmatch(text))), None)
    if parts is None:
        return None
    year, day = int(parts["year"]), int(parts["day"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.get(parts["month"].lower(), 0)
    time = _time(parts)
    as_written = _iso(year, month, day, time)
    readings = Dated(as_written, _iso(year, day, month, time) if parts.get("either") else as_written)
    return readings if any(readings) else None


def _iso(year: int, month: int, day: int, time: str) -> str | None:
    try:
        return date(year, month, day).isoformat() + time
    except ValueError:
        return None


def _time(parts: dict[str, str]) -> str:
    if not parts["hour"]:
        return ""
    hour = int(parts["hour"])
    if half := parts["half"].upper():
        hour = hour % 12 + (12 if half == "PM" else 0)
    time = f" {hour:02}:{parts['minute']}{parts['second'] or ':00'}{parts['zone'].replace('UTC', 'Z')}"
    return "" if time == " 00:00:00" else time
