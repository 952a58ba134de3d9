"""Finds years, quarters and dates in a text, and tells whether two of them name the same period."""

import calendar
import re
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import lru_cache
from typing import Any

from text_to_num import text2num  # type: ignore[import-untyped]


@dataclass(frozen=True)
class Period:
    year: int | None = None
    month: int | None = None
    day: int | None = None
    quarter: int | None = None
    half: int | None = None
    months: int | None = None
    """Its length, where the text gives one. The date is then its end."""
    fiscal: bool = False
    years_on: int = 0
    """For "a year earlier" and the like: its distance from the period that the sentence is about."""
    quarters_on: int = 0
    named: int | None = None
    """What the source calls a fiscal year that ends early in the next calendar year."""
    text: str = field(default="", compare=False)
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def relative(self) -> bool:
        return bool(self.years_on or self.quarters_on)

    @property
    def order(self) -> tuple[int, int, int]:
        month = self.month or 3 * (self.quarter or 0) or 6 * (self.half or 0) or 12
        return (self.year or 0, month, self.day or 31)

    @property
    def length(self) -> int | None:
        """In months; None for a single day, which may close a period of any length."""
        if self.months or self.quarter or self.half:
            return self.months or (3 if self.quarter else 6)
        return None if self.day else 1 if self.month else 12

    def shifted(self, by: "Period") -> "Period":
        if self.year is None:
            return by
        if by.quarters_on and self.quarter:
            year, quarter = divmod(self.year * 4 + self.quarter - 1 + by.quarters_on, 4)
            return Period(year, quarter=quarter + 1, fiscal=self.fiscal)
        if by.quarters_on:
            return by
        # A year of 52 weeks ends on another day each time.
        months = self.months or (12 if self.day else None)
        month = self.month if months != 12 else None
        year = (self.named or self.year) + by.years_on
        return Period(year, month, None, self.quarter, self.half, months, self.fiscal)

    def __str__(self) -> str:
        if self.year is None:
            return self.text
        if self.month:
            day = f"{calendar.month_name[self.month]} {f'{self.day}, ' if self.day else ''}{self.year}"
            span = "year" if self.months == 12 else f"{self.months} months"
            return f"the {span} ended {day}" if self.months else day
        part = f"Q{self.quarter} " if self.quarter else f"H{self.half} " if self.half else ""
        part = part or (f"{self.months} months of " if self.months not in (None, 12) else "")
        return f"{part}{'fiscal ' if self.fiscal else ''}{self.year}"


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,]\d{1,3}\b|\s?%)"
_YEAR = r"(?:1\d|20)\d\d"
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_ORDINALS |= {"final": 4, "last": 4}
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "fourteen": 14}
_COUNTS |= {"twenty-six": 26, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_SOME = r"(?:two|three|four|five|six|seven|eight|nine|ten|\d{1,2})"
_NOT_A_YEAR = (
    r"(?![.,]\d{1,3}\b|\d|s\b"
    r"|\s?(?:%|percent|[mb]illion|thousand|km|bn|mm?\b|k\b|MW|tonnes|feet|miles|met[re]))"
)
_PART = re.compile(
    rf"""(?:(?<![\w$€£¥])|(?<=Q\d)(?=FY))(?<!\d\.)(?<![$€£¥]\s)(?:
      (?P<iso>{_YEAR})-(?P<iso_month>0[1-9]|1[0-2])-(?P<iso_day>[0-3]\d)(?:[T\ ]\d\d:\d\d(?::\d\d)?Z?)?
    | (?P<first>\d\d?)(?P<mark>[/.])(?P<second>\d\d?)(?P=mark)(?P<slashed>{_YEAR})\b
    | (?:(?P<day>{_DAY})(?:\s+(?:of\s)?|-))?(?P<month>{_MONTH})(?:\s+(?P<day2>{_DAY}))?
    | (?P<count>{"|".join(_COUNTS)}|\d\d?)[\s-]+(?:fiscal\s)?(?P<span>month
        |week)s?(?:\s+periods?)?\s+(?:end(?:ed|ing)|to(?=\s+(?:\d\d?\s)?{_MONTH}))\b
    | first\s(?P<opening>three|six|nine)\smonths | (?P<nine>9M)(?=\s?(?:FY|{_YEAR}))
    | (?P<ordinal>{"|".join(_ORDINALS)})[\s-]+(?:fiscal\s)?(?P<division>quarter|half)\b(?<!last\squarter)
    | (?P<letter>[QH])(?P<index>[1-4])(?:\s?['’]?(?P<short>\d\d)\b(?![.,]\d|%)|(?P<joined>{_YEAR})|(?=FY)|\b)
    | (?P<index2>[1-4])(?P<letter2>[QH])(?:\s?['’]?(?P<short2>\d\d)\b|(?P<joined2>{_YEAR})|\b)
    | (?P<quarter_ended>(?:fiscal\s)?quarters?\s+end(?:ed|ing))\b
    | (?P<back>(?:same|comparable|corresponding)\s(?:period|quarter)\s(?:of\s|in\s)?(?:the\s)?(?:last
        |prior|previous)\syear
        |(?:prior|previous|preceding|last)[\s-](?:fiscal\s|financial\s)?year(?:[\s-](?:period|quarter))?
        |(?:a|one|the)\syear\s(?:earlier|ago|before|prior)|year[\s-](?:ago|earlier)(?:\s(?:period|quarter))?
        |(?:twelve|12)\smonths\s(?:earlier|before|prior|ago))\b
    | (?P<gap>{_SOME})\syears\s(?:earlier|ago|before|(?P<later>later))\b(?!\s(?:the|an?|it|he|she)\b)
    | ['’](?P<apostrophe>\d\d)\b(?![.,]\d)
    | (?P<yearly>year[\s-](?:on|over|to)[\s-]year|yoy|y/y|y-o-y)\b
    | (?P<back_quarter>(?:prior|previous|preceding|last)\squarter|quarter[\s-](?:on|over)[\s-]quarter|qoq
        |q/q|sequentially|month[\s-](?:on|over|to)[\s-]month|m/m
        |(?:(?<=from\sthe\s)|(?<=on\sthe\s)|(?<=over\sthe\s))(?:prior|previous|preceding)\smonth)\b
    | (?P<on>(?:a|one)\syear\slater|(?:following|next)\syear)\b
    | (?P<years>(?:the\s(?:past\s|last\s)?|(?<=over\s)){_SOME}[\s-]years?(?:\speriod)?(?!\s(?:of|old))
        |{_SOME}-year(?=\s(?:CAGR|compound|average|period)))\b
    | (?P<year_ended>(?:(?:fiscal|financial)\s+)?years?[\s-]+(?:end(?:ed|ing)?
        |to(?=\s+(?:\d\d?\s)?{_MONTH}))|full[\s-]year)\b
    | (?P<fiscal>(?:FYE?|F(?=\d)|fiscal(?:[\s-]+years?)?
        |financial\syears?)[\s-]?['’]?)(?:(?P<fiscal_year>{_YEAR}
        |\d\d)(?:[-–/](?P<fiscal_end>\d\d))?(?![\d%])|(?<=year)|(?<=year\s))
    | (?:CY\s?|calendar\s(?:year\s)?)?(?P<year>{_YEAR})(?:[-–/](?P<year_end>\d\d)\b(?![-/]\d)
        |M(?P<month_number>\d\d)|-?Q(?P<year_quarter>[1-4])|[AEF]\b|{_NOT_A_YEAR}\b)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_GLUE = re.compile(r"[\s,-]*(?:(?:of|in|for|on|the|ended|ending)\s+)*", re.IGNORECASE)
_LISTED = re.compile(r",?\s*(?:and|or|&)?\s*")
_COUNT_BEFORE = re.compile(
    r"(?i)\b(?:about|approximately|nearly|roughly|some|more than|had|has|employ\w+|totall?ed)\s$"
)
_YEAR_BEFORE = re.compile(r"(?i)(?:\b(?:in|of|the|its|by|for|from|since|until|to|and|during)\s|^)$")
_PLURAL = re.compile(r"\s(?:people|men|staff|[a-z]{2,}s)\b(?<!was)(?<!has)")


def periods(text: str) -> list[Period]:
    """In reading order. In "December 31, 2019 and 2018" both get the day."""
    return list(_periods(text))


@lru_cache(maxsize=4096)
def _periods(text: str) -> tuple[Period, ...]:
    found: list[Period] = []
    for match in _PART.finditer(text):
        part = _part(match)
        if part is None:
            continue
        part = replace(part, text=match[0], start=match.start(), end=match.end())
        gap = text[found[-1].end : part.start] if found else "."
        if _GLUE.fullmatch(gap) and (whole := _joined(found[-1], part, text)):
            found[-1] = whole
        elif _LISTED.fullmatch(gap) and part.year and found[-1].year:
            found.append(_listed(found[-1], part))
        else:
            found.append(part)
    return tuple(found)


def combined(*parts: Period | None) -> Period | None:
    """One period from the rows of a header: "Year ended", "June 30,", "2019". Earlier parts win."""
    values: dict[str, Any] = {}
    for part in filter(None, reversed(parts)):
        values |= {f.name: value for f in fields(Period) if (value := getattr(part, f.name))}
    return Period(**values) if values else None


def fits(claimed: Period, given: Period, year_end: date | None = None) -> bool:
    """Whether `given`, a source's period, is the one that a claim names."""
    if claimed.year is None or given.year is None:
        same = all(
            getattr(claimed, f) in (None, getattr(given, f)) for f in ("month", "day", "quarter", "half")
        )
        same = same and (claimed.months is None or given.length in (None, claimed.months))
        return same and claimed.year is None and not claimed.relative
    if claimed.month and given.month:
        same_day = claimed.day == given.day or None in (claimed.day, given.day)
        same_length = claimed.months == given.months or None in (claimed.months, given.months)
        return (claimed.year, claimed.month) == (given.year, given.month) and same_day and same_length
    if claimed.month:
        closes = claimed.day or claimed.months
        calendar_year = year_end is None or claimed.month == year_end.month or given.length != 12
        return bool(closes) and calendar_year and _closes(claimed, given, year_end)
    if given.month:
        return _closes(given, claimed, year_end)
    same_part = (claimed.quarter, claimed.half, claimed.length) == (given.quarter, given.half, given.length)
    return claimed.year == given.year and same_part


def fits_by_another_name(claimed: Period, given: Period) -> bool:
    """Companies differ on whether the year that ends in January 2023 is fiscal 2022 or 2023."""
    if claimed.month or claimed.length != 12 or given.length not in (None, 12):
        return False
    early = given.year is not None and given.month in (1, 2)
    return early and given.year is not None and claimed.year in (given.year, given.year - 1)


def year_name(period: Period) -> int | None:
    """The year that a period ending on this date goes by."""
    spills_over = period.month == 1 and (period.day or 31) <= 7 and (period.months or period.day != 1)
    return period.named or (period.year - 1 if period.year and spills_over else period.year)


def _closes(dated: Period, named: Period, year_end: date | None) -> bool:
    """Whether a date ends the year, half or quarter that the other period names."""
    assert dated.year and dated.month
    if dated.length not in (None, named.length):
        return False
    if named.length == 12:
        interim = dated.months is None and year_end and (dated.month - year_end.month) % 12 not in (0, 1, 11)
        return named.year == year_name(dated) and not (interim and named.fiscal)
    # Periods of whole weeks end a few days either side of the month's end.
    month = dated.year * 12 + dated.month - ((dated.day or 31) <= 7)
    last_month = year_end.month - (year_end.day <= 7) if year_end else 12
    wanted = 3 * (named.quarter or 0) or 6 * (named.half or 0) or named.months or 0
    return (named.year or 0) * 12 + (last_month or 12) - 12 + wanted == month


def _part(match: re.Match[str]) -> Period | None:
    group = match.groupdict()
    if group["iso"]:
        return Period(int(group["iso"]), int(group["iso_month"]), int(group["iso_day"]))
    if group["slashed"]:
        month, day = int(group["first"]), int(group["second"])
        month, day = (day, month) if month > 12 or group["mark"] == "." else (month, day)
        return Period(int(group["slashed"]), month, day) if 0 < month <= 12 else None
    if group["month"]:
        return _date(match)
    if group["count"] or group["opening"]:
        word = (group["count"] or group["opening"]).lower()
        count = _COUNTS.get(word) or int(word)
        months = 3 * round(count / 13) if (group["span"] or "").lower() == "week" else count
        return Period(half=1) if word == "six" and group["opening"] else Period(months=months)
    if letter := group["division"] or group["letter"] or group["letter2"]:
        index = _ORDINALS.get((group["ordinal"] or "").lower()) or int(group["index"] or group["index2"])
        year = group["short"] or group["short2"] or group["joined"] or group["joined2"]
        period = Period(_full_year(year) if year else None, fiscal="fiscal" in match[0].lower())
        return replace(period, quarter=index) if letter[0] in "qQ" else replace(period, half=min(index, 2))
    if group["apostrophe"]:
        return Period(_full_year(group["apostrophe"]))
    if gap := group["gap"]:
        years = int(gap) if gap.isdigit() else int(text2num(gap.lower(), "en"))
        return Period(years_on=years if group["later"] else -years)
    if group["fiscal"]:
        year = group["fiscal_end"] or group["fiscal_year"]
        return Period(_full_year(year) if year else None, fiscal=True)
    return _year(match) if group["year"] else _UNDATED[match.lastgroup or ""]


_UNDATED = {
    "nine": Period(months=9),
    "quarter_ended": Period(months=3),
    "year_ended": Period(months=12),
    "back": Period(years_on=-1),
    "yearly": Period(years_on=-1),
    "back_quarter": Period(quarters_on=-1),
    "on": Period(years_on=1),
    "years": Period(),
}


def _full_year(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)


def _date(match: re.Match[str]) -> Period | None:
    day = match["day"] or match["day2"]
    dated = day or re.match(rf",?[\s-](?:of\s)?{_YEAR}", match.string[match.end() : match.end() + 10])
    after_in = re.search(
        r"(?i)(?:\b(?:in|of|for|during|from|to|since|ended)\s|^)$", match.string[: match.start()][-8:]
    )
    # "May" and "march" are verbs too, and "Jan" is a name.
    if not dated and not (after_in and match["month"][0].isupper()):
        return None
    month = _MONTHS.index(match["month"][:3].lower()) + 1
    return Period(month=month, day=int(day.rstrip("stndrhSTNDRH")) if day else None)


def _year(match: re.Match[str]) -> Period | None:
    year = int(match["year"])
    if match["year_quarter"]:
        return Period(year, quarter=int(match["year_quarter"]))
    if match["year_end"] and int(match["year_end"]) == (year + 1) % 100:
        return Period(year + 1, fiscal=True)
    if month := int(match["month_number"] or match["year_end"] or 0):
        return Period(year, month) if month <= 12 else Period(year - year % 100 + month)
    before = match.string[max(0, match.start() - 16) : match.start()]
    counts = _COUNT_BEFORE.search(before) or (not 1900 < year < 2060 and not _YEAR_BEFORE.search(before))
    return None if counts and _PLURAL.match(match.string, match.end()) else Period(year)


def _joined(first: Period, second: Period, text: str) -> Period | None:
    """ "The third quarter" and "of fiscal 2019" are one period; "2019," and "2018" are two."""
    clash = any(
        getattr(first, f) and getattr(second, f) for f in ("year", "month", "quarter", "half", "months")
    )
    if clash or first.relative or second.relative or (first.year and second.month and first.length == 12):
        return None
    whole = combined(first, second)
    return whole and replace(whole, text=text[first.start : second.end], start=first.start, end=second.end)


def _listed(first: Period, second: Period) -> Period:
    if second == Period(second.year):
        return replace(first, year=second.year, text=second.text, start=second.start, end=second.end)
    return replace(second, months=second.months or first.months) if second.month else second
