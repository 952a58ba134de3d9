"""An issuer's fiscal calendar: gives a date its fiscal year and quarter, and a year or quarter its date."""

import calendar
from datetime import date, timedelta

from core.schemas.evidence import Source
from core.schemas.facts import Period

SLACK = timedelta(days=7)
"""How far from a month's end a period of whole weeks may end."""


def on_calendar(period: Period, source: Source | None) -> Period:
    """The period, with whatever the source's calendar adds to it."""
    year_end = source and source.fiscal_year_end
    if not (source and year_end):
        named = period.end and period.months in (None, 0, 12) and period.year is None
        return (
            period.model_copy(update={"year": (period.end - SLACK).year}) if period.end and named else period
        )
    name = source.fiscal_year or (year_end - SLACK).year
    if period.end and period.months == 0 and _opens(period.end, source, year_end):
        # A period opens with the balance that closed the one before.
        period = period.model_copy(update={"end": period.end - timedelta(days=1)})
    if period.end:
        return _named(period, period.end, year_end, name)
    if period.year is None or period.months is None:
        return period
    quarter = period.quarter or (period.months // 3 if period.months in (6, 9) else 4)
    if period.months == 3 and not period.quarter:
        return period
    month = _month(year_end) + 12 * (period.year - name) + 3 * (quarter - 4)
    return period.model_copy(update={"quarter": quarter, "end": _last_day(month, source, year_end)})


def months_before(period: Period, months: int, source: Source) -> Period | None:
    """The instant so many months before the period's end."""
    if not period.end:
        return Period(year=period.year - months // 12, months=0) if period.year and not months % 12 else None
    day = _last_day(_month(period.end) - months, source, period.end)
    if day or not (period.year and period.quarter):
        return on_calendar(Period(end=day, months=0), source) if day else None
    year, quarter = divmod(4 * period.year + period.quarter - 1 - months // 3, 4)
    return Period(year=year, quarter=quarter + 1, months=0)


def is_past(period: Period | None, source: Source) -> bool:
    """Whether the period had ended by the last day that the source reports on."""
    return bool(period and period.end and source.period_end and period.end <= source.period_end)


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def _month(day: date) -> int:
    """The month that a period ending on this day closes, counted from year 0."""
    closed = day - SLACK
    return 12 * closed.year + closed.month - 1


def _opens(day: date, source: Source, year_end: date) -> bool:
    eve = day - timedelta(days=1)
    return (_month(eve) - _month(year_end)) % 3 == 0 and eve == _last_day(_month(eve), source, year_end)


def _named(period: Period, end: date, year_end: date, name: int) -> Period:
    # A quarter of 12 or 16 weeks ends up to a month from the calendar's.
    quarters = round((end - year_end).days / 91.31)
    off = abs((end - year_end).days - 91.31 * quarters)
    by_weeks = (end - year_end).days % 7 == 0
    closes = off <= (28 if by_weeks else 8) and period.months != 1
    if not closes:
        quarters = (end - year_end).days * 100 // 9131 + 1
    years, quarter = divmod(quarters + 3, 4)
    return period.model_copy(update={"year": name + years, "quarter": quarter + 1 if closes else None})


def _last_day(month: int, source: Source, year_end: date) -> date | None:
    """Where years are whole weeks, the day is known only if the document prints it."""
    last = month_end(month // 12, month % 12 + 1)
    printed = (year_end, *source.period_ends)
    by_months = all(day == month_end(day.year, day.month) for day in printed)
    return last if by_months else next((day for day in printed if abs(day - last).days <= 28), None)
