"""Learns from a document what its issuer calls the fiscal year, and on which days its periods end."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from core.evidence.fiscal_calendar import SLACK, month_end, on_calendar
from core.evidence.periods import parts_named, periods_in
from core.schemas.evidence import Passage, Source
from core.schemas.facts import Period

_ENDED = re.compile(
    r"(?i)(?:[\w-]+[ -](?=month|week))?(?:year|quarter|period|months?"
    r"|weeks?)(?: period)?,? (?:which )?end(?:ed|ing|s).{8,26}"
)
_SEARCHED = 400
"""Passages. A report has named its year many times by then."""


def with_calendar(source: Source, passages: Sequence[Passage]) -> Source:
    if not source.entity:
        return source
    prose = " ".join(" ".join(passage.text.split()) for passage in passages[:_SEARCHED] if not passage.grid)
    grids = [passage.grid for passage in passages if passage.grid]
    headers = [text for grid in grids for text in {*grid.columns, *grid.caption[-1:]}]
    printed = [period for text in (*headers, *_ENDED.findall(prose)) for _, _, period in periods_in(text)]
    if not (year_end := source.fiscal_year_end or _year_in_progress(printed, prose)):
        return source
    days = Counter(period.end for period in printed if period.end and period.months != 1)
    named = source.model_copy(update={"fiscal_year_end": year_end, "fiscal_year": _name(year_end, prose)})
    ends = _period_ends(days, named)
    # The latest day that the tables dwell on. A day named once may be in the future.
    often = [day for day in ends if day <= year_end and 5 * days[day] >= max(map(days.__getitem__, ends))]
    return named.model_copy(update={"period_ends": ends, "period_end": max(often, default=None)})


def _year_in_progress(printed: Sequence[Period], prose: str) -> date | None:
    """For a release that names no year's end: from the year to date, or from the quarter in its headline."""
    ended = [(period.end, period.months) for period in printed if period.end and period.months in (3, 6, 9)]
    if not ended:
        return None
    end, months = max(ended)
    quarter = (
        months // 3
        if months > 3
        else next((p.quarter for _, _, p in periods_in(prose[:1500]) if p.quarter), 0)
    )
    if not quarter:
        return None
    later = end + timedelta(weeks=13 * (4 - quarter))
    by_months = all(day == month_end(day.year, day.month) for day, _ in ended)
    return month_end((later - SLACK).year, (later - SLACK).month) if by_months else later


def _name(year_end: date, prose: str) -> int:
    """A year that ends before April may go by the year before. A report names its own year the most."""
    year = (year_end - SLACK).year
    if (year_end - SLACK).month > 3:
        return year
    phrases = (prose[start:end] for start, end, _ in periods_in(prose[:200_000]))
    years = Counter(parts.get("year") for phrase in phrases if "month" not in (parts := parts_named(phrase)))
    return year - 1 if years[year - 1] > 1.5 * years[year] else year


def _period_ends(days: Counter[date], source: Source) -> tuple[date, ...]:
    """For each fiscal quarter, the day printed most often among those that could end it."""
    ends: dict[tuple[int | None, int], date] = {}
    for day, _ in days.most_common():
        period = on_calendar(Period(end=day), source)
        if period.quarter:
            ends.setdefault((period.year, period.quarter), day)
    return tuple(sorted(ends.values()))
