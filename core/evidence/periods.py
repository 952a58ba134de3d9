"""Finds the years, quarters and dates in a text, and tells whether two of them are the same period."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from core.evidence.fiscal_calendar import SLACK, month_end, on_calendar
from core.schemas.evidence import Source
from core.schemas.facts import Period

# What a phrase says of a period: any of "year", "month", "day", "quarter" and "months".
Parts = dict[str, int]


class _Phrase(NamedTuple):
    start: int
    end: int
    parts: Parts


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|(?-i:May|MAY)|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember|(?!\.?\))))(?![a-z])"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,]\d{1,3}\b|\s?%)"
_YEAR = r"(?:1[89]|20)\d\d"
_AN_AMOUNT = r"(?:[.,]\d{1,3}\b|\d|\s?(?:%|percent\b|[mb]illion|thousand|km\b|bn\b|MW|tonnes|feet|miles))"
_SHORT_YEAR = rf"(?:(?:\s?(?:FY)?['’]?|-)(?:{_YEAR}|\d\d)(?!{_AN_AMOUNT})[AEF]?)?\b"
_NUMBERS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_NUMBERS |= {"one": 1, "three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "fourteen": 14}
_NUMBERS |= {"sixteen": 16, "twenty-six": 26, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_NUMBER = "|".join(_NUMBERS)
_PHRASE = re.compile(
    rf"""(?<![\w$€£¥])(?=[\dacdefhjmnoqsty'’])(?<!\d\.)(?<!\d,(?!{_YEAR}))(?<![$€£¥]\s)(?:
      (?P<iso>{_YEAR}-[01]\d-[0-3]\d)(?:[T\ ]\d\d:\d\d(?::\d\d)?Z?)?
    | (?P<slashed>\d\d?/\d\d?/(?:{_YEAR}|\d\d)|\d\d?\.\d\d?\.{_YEAR})\b
    | (?P<monthly>{_YEAR}(?:M|-(?=0))(?:0[1-9]|1[0-2]))\b
    | (?P<date>{_DAY}(?:\s+(?:of\s)?|-){_MONTH}(?:-\d\d\b)?|{_MONTH}(?:\.?\s*{_DAY})?)
    | (?P<length>(?:first\s(?:three|six|nine)\smonths|[369]M(?=\s?(?:FY)?(?:{_YEAR}|\d\d\b)){_SHORT_YEAR}
        |(?:{_NUMBER}|\d\d?)[\s-]+(?:fiscal\s)?(?:month|week)s?(?:\s+periods?)?
          (?:\s+(?:end(?:ed|ing)|to(?=\s+(?:\d\d?\s)?{_MONTH}))|(?=[\s,]*(?:$|{_YEAR}|of\s|{_MONTH})))))
    | (?P<part>(?:{_NUMBER})[\s-]+(?:fiscal\s)?(?:quarter|half)\b|(?:[QH][1-4]|[1-4][QH]){_SHORT_YEAR}
        |{_YEAR}-?[QH][1-4]\b)
    | (?P<quarter>(?:fiscal\s)?quarter(?:s|ly\speriod)?\s+end(?:ed|ing)\b)
    | (?P<to_date>year[\s-]to[\s-]date|ytd)\b
    | (?P<fiscal>(?:FYE?|F(?=\d)|fiscal(?:[\s-]+years?)?|financial\syears?)[\s-]?['’]?
        (?:{_YEAR}|\d\d)(?:[-–/]\d\d\b)?(?!{_AN_AMOUNT})[AEF]?)
    | (?P<annual>(?:(?:fiscal|financial)\s+)?years?\s+(?:end(?:ed|ing)|to(?=\s+(?:\d\d?\s)?{_MONTH}))\b
        |full[\s-]year\b)
    | (?P<year>(?:CY\s?|calendar\s(?:year\s)?)?{_YEAR}(?:[-–/]\d\d\b(?![-/]\d)|[AEF]\b|(?!{_AN_AMOUNT})\b)
        |['’]\d\d\b(?![.,]\d))
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_GLUE = re.compile(r"\.?[\s,-]*(?:(?:of|in|for|on|the|ended|ending|fiscal|year)\s+)*", re.IGNORECASE)
_LISTED = re.compile(r",?\s*(?:and|or|&|vs\.?|versus)?\s*")
_AT = re.compile(r"(?i)\b(?:as of|at)\s(?:the\s)?$")


def periods_in(text: str, source: Source | None = None) -> list[tuple[int, int, Period]]:
    """Each period that the text names, with its start and end, completed from the source's calendar.

    A year alone is the whole year. "Q2" alone has no year. "A year earlier" and the like are not included.
    """
    found = []
    for start, end, parts in _phrases(text):
        instant = "day" in parts and _AT.search(text, max(0, start - 12), start)
        found.append((start, end, _period({"months": 0} | parts if instant else parts, source)))
    return [(start, end, period) for start, end, period in found if period != Period()]


def period_spans(text: str) -> list[tuple[int, int]]:
    """Where the text speaks of dates, including those such as "June 30" that name no period."""
    return [(start, end) for start, end, _ in _phrases(text)]


@lru_cache(maxsize=8192)
def parts_named(text: str) -> Parts:
    """What a header or caption says of one period. Of several, the latest if they differ only in year."""
    phrases = [phrase.parts for phrase in _phrases(text)]
    agreed = {
        key: values.pop()
        for key in ("month", "day", "quarter", "months")
        if len(values := {parts[key] for parts in phrases if key in parts}) == 1
    }
    years = [parts["year"] for parts in phrases if "year" in parts]
    return agreed | {"year": max(years)} if years else agreed


def period_from(layers: Iterable[Parts], source: Source | None) -> Period | None:
    """One period from what a cell's row, column and caption each say. Earlier layers win."""
    parts: Parts = {}
    for layer in layers:
        # "Updated 3 March 2026" says nothing of the day on which 1960 ended.
        other_year = (
            "months" not in layer and len({one["year"] for one in (layer, parts) if "year" in one}) > 1
        )
        dated = "month" in parts or "quarter" in parts or other_year
        parts = {key: n for key, n in layer.items() if not dated or key in ("year", "months")} | parts
    if "year" not in parts:
        return None
    interim = source and source.period_end and source.period_end != source.fiscal_year_end
    # In an interim report, a column headed by a year alone may be a quarter or the year to date.
    return Period(year=parts["year"]) if interim and len(parts) == 1 else _period(parts, source)


def same_period(a: Period | None, b: Period | None) -> bool | None:
    """None if it cannot be told. A balance belongs to any period that ends on its day."""
    if a is None or b is None:
        return None
    if a.months and b.months and a.months != b.months:
        return False
    if a.end and b.end:
        return a.end == b.end or (abs(a.end - b.end) <= SLACK and bool(a.months or b.months))
    if a.quarter and b.quarter and a.quarter != b.quarter:
        return False
    if a.year is None or b.year is None:
        return None
    if a.year != b.year:
        return False
    if a.quarter and b.quarter:
        return True
    plain, other = (b, a) if a.quarter or (a.end and not b.quarter) else (a, b)
    if plain.months == 12:
        return True if other.quarter in (None, 4) and (other.end or other.months is not None) else None
    return True if a == b else None


def _period(parts: Parts, source: Source | None) -> Period:
    year, month, months = parts.get("year"), parts.get("month"), parts.get("months")
    if year and month:
        last = month_end(year, month)
        end = last.replace(day=min(parts.get("day", 31), last.day))
        length = 1 if months is None and "day" not in parts else months
        return _on_calendar(None, parts.get("quarter"), length, end, source)
    whole = 12 if year and months is None else months
    return _on_calendar(year, parts.get("quarter"), whole, None, source)


@lru_cache(maxsize=4096)
def _on_calendar(
    year: int | None, quarter: int | None, months: int | None, end: date | None, source: Source | None
) -> Period:
    # -1 stands for "year to date", whose length is known once its quarter is.
    period = on_calendar(
        Period(year=year, quarter=quarter, months=None if months == -1 else months, end=end), source
    )
    return (
        period.model_copy(update={"months": 3 * period.quarter})
        if months == -1 and period.quarter
        else period
    )


@lru_cache(maxsize=8192)
def _phrases(text: str) -> tuple[_Phrase, ...]:
    """In "years ended December 31, 2019 and 2018" both years get the day and the length."""
    found: list[_Phrase] = []
    for start, end, parts in _words(text):
        last = found[-1] if found else None
        gap = text[last.end : start] if last else ""
        if last and _GLUE.fullmatch(gap) and _completes(last.parts, parts):
            found[-1] = _Phrase(last.start, end, last.parts | parts)
        else:
            found.append(_Phrase(start, end, parts))
    for n in range(1, len(found)):
        before, phrase = found[n - 1].parts, found[n]
        if (
            "year" in before
            and "year" in phrase.parts
            and _LISTED.fullmatch(text, found[n - 1].end, phrase.start)
        ):
            shared = before if len(phrase.parts) == 1 else {k: v for k, v in before.items() if k == "months"}
            found[n] = phrase._replace(parts=shared | phrase.parts)
    return tuple(found)


def _completes(first: Parts, second: Parts) -> bool:
    if "year" in first and "month" in second:
        return False
    return all(
        key not in first or (key == "months" and first[key] == n) or n == -1 for key, n in second.items()
    )


def _words(text: str) -> Iterator[_Phrase]:
    for match in _PHRASE.finditer(text):
        parts = _parts(match.lastgroup or "", match[0].lower())
        if 1 <= parts.get("month", 1) <= 12 and parts.get("day", 1) >= 1:
            yield _Phrase(match.start(), match.end(), parts)


def _parts(kind: str, words: str) -> Parts:
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    match kind:
        case "iso" | "monthly":
            return dict(zip(("year", "month", "day"), numbers, strict=False))
        case "slashed":
            day_first = numbers[0] > 12 or "." in words
            return {"month": numbers[day_first], "day": numbers[not day_first], "year": _year(numbers[2])}
        case "date":
            month = next(n for n, name in enumerate(_MONTHS, 1) if name in words)
            return {
                "month": month,
                **dict(zip(("day", "year"), [*numbers[:1], *map(_year, numbers[1:])], strict=False)),
            }
        case "length":
            return _length(words, numbers)
        case "part":
            return _part_of_year(words)
        case "fiscal" | "year":
            return {"year": _year(numbers[-1])}
    return {"months": {"quarter": 3, "annual": 12, "to_date": -1}[kind]}


def _length(words: str, numbers: list[int]) -> Parts:
    spelled = re.search(_NUMBER, words.removeprefix("first"))
    count = _NUMBERS[spelled[0]] if spelled else numbers[0]
    months = 3 * round(count / 13) if "week" in words else count
    from_the_start = {"quarter": months // 3} if re.match(r"first|\dm(?!o)", words) else {}
    year = {"year": _year(numbers[1])} if numbers[1:] else {}
    return {"months": months} | from_the_start | year


def _part_of_year(words: str) -> Parts:
    if short := re.match(r"(\d{4})?-?[qh]?(\d)[qh]?\D*(\d+)?", words):
        index, year = int(short[2]), short[1] or short[3]
    else:
        index, year = _NUMBERS.get(re.split(r"[\s-]", words)[0], 0), None
    size = 1 if "q" in words else 2
    parts = {"quarter": index * size, "months": 3 * size} if 0 < index * size <= 4 else {}
    return parts | {"year": _year(int(year))} if year else parts


def _year(number: int) -> int:
    return number if number > 99 else number + (2000 if number < 70 else 1900)
