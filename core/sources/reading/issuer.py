"""Whose report a document is, and when its fiscal year ends: only where the document says so."""

import calendar
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from core.schemas.evidence import Block, Source

_OPENING = 6000
"""Characters in which a cover page or a headline is looked for."""
_SEARCHED = 300_000

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = rf"(?:on )?({_MONTH} \d\d?(?:st|nd|rd|th)? ?,? ?\d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}})"
_ANNUAL_COVER = re.compile(rf"for the (?:fiscal |financial )?year ended:? {_DATE}")
_YEAR_ENDED = re.compile(
    rf"(?:year(?: \d{{4}})?,?(?: which)?|5[23][- ]weeks?(?: period)?) end(?:ed|s|ing):? {_DATE}"
)
_TWELVE_MONTHS = re.compile(rf"(?<!trailing )(?<!last )(?:twelve|12) months ended {_DATE}")
_PERIOD_ENDED = re.compile(rf"(?:quarter|period|months|weeks) ended:? {_DATE}")
_REPORT_DATE = re.compile(rf"earliest event reported\)?:? {_DATE}")

_WORD = r"(?:[A-ZÀ-Þ\d][\w&.'’-]*|[a-z]+[A-Z]\w*)"
_NAME = rf"{_WORD}(?:,? (?:{_WORD}|&|of|and|de)){{0,6}}?"
_LEGAL_FORM = (
    r"(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|plc|llc|group|holdings|gmbh)\b\.?"
    r"|(?:AG|SE|SA|NV|AB|ASA|Oyj)\b|S\.A\.|N\.V\.|L\.P\.|S\.p\.A\.|A/S"
)
_COMPANY = rf"{_NAME},? (?:{_LEGAL_FORM})(?:,? (?:{_LEGAL_FORM}))*"
_REGISTRANT = re.compile(r"\(?\s*exact name of (?:the )?registrant", re.IGNORECASE)
_LISTED = re.compile(
    rf"({_NAME}(?: plc)?),? \((?:[^()]{{0,40}}\) \()?(?i:nyse|nasdaq|lse|tsx|asx|euronext)\b"
)
_HEADLINE = re.compile(
    rf"({_NAME}(?: plc)?)®? (?i:reports|announces|delivers|posts)\b.*(?i:results?|quarter|earnings)"
)
_REPORT = (
    r"(?i:(?:annual|interim|quarterly|half-year|integrated) (?:report|results|review|accounts)"
    r"|(?:full[- ]year|financial|quarter|q[1-4]|fy ?\d+|\d{4}) (?:results|statements)"
    r"|trading (?:update|statement))"
)
_TITLED = re.compile(
    rf"({_NAME}(?: plc)?)(?:[:,]| [-–—|])? (?:(?i:fiscal |fy ?|q[1-4] )?\d{{2,4}} )?{_REPORT}"
)
_NOT_A_NAME = re.compile(
    r"(?:(?:the|our|first|second|third|fourth|quarter|fiscal|year|full|consolidated|condensed|group"
    r"|company|draft|unaudited|audited|preliminary|annual|interim|summary|selected|key|notes?|to|of|and"
    r"|q[1-4]|fy\d*|\d+)\b[ -]?)+",
    re.IGNORECASE,
)


def with_issuer(source: Source, blocks: Sequence[Block]) -> Source:
    entity = issuer(blocks)
    # A document about several companies has no one fiscal year.
    return source.model_copy(update={"entity": entity, "fiscal_year_end": entity and fiscal_year_end(blocks)})


def issuer(blocks: Sequence[Block]) -> str | None:
    """A cover prints the name in capitals, so each word takes the case that the running text gives it."""
    name = _printed_name(_lines(blocks, _OPENING))
    if not name or not name.isupper():
        return name
    text = " ".join(line for line in _lines(blocks, _SEARCHED) if not line.isupper())

    def usual_case(word: re.Match[str]) -> str:
        start = word.start()
        if word[0] in ("PLC", "OF", "AND") or name[start - 1 : start] in (".", "'", "’"):
            return word[0].lower() if len(word[0]) > 1 or name[start - 1] != "." else word[0]
        seen = Counter(found for found in re.findall(rf"(?i)\b{word[0]}\b", text) if not found.islower())
        is_word = len(word[0]) > 3 or word[0] in ("INC", "CO", "LTD", "THE")
        if len(word[0]) > 4:
            del seen[word[0]]
        return max(seen, key=seen.__getitem__, default=word[0].title() if is_word else word[0])

    return re.sub(r"\w+", usual_case, name)


def _printed_name(lines: Sequence[str]) -> str | None:
    for n, line in enumerate(lines):
        if label := _REGISTRANT.search(line):
            before = line[: label.start()].strip(" _") or (lines[n - 1] if n else "")
            return re.sub(r"(?i)^.*(?:file (?:number|no\.?):? ?[\d-]+|_{3,})", "", before).strip(" _") or None
    if re.search(r"(?i)securities and exchange commission.*form (?:10-[kq]|8-k|20-f)", " ".join(lines[:12])):
        cover = (re.match(rf"(?:.*\d-\d+ )?({_COMPANY})(?!\w)", line) for line in lines[:25])
        return next((found[1] for found in cover if found), None)
    is_report = any(
        re.search(_REPORT, line) or _HEADLINE.match(line) for line in lines[:12] if len(line) < 200
    )
    if not is_report:
        return None
    titles = [line for line in lines[:12] if len(line) < 200]
    names = [found[1] for line in titles if (found := _HEADLINE.match(line) or _TITLED.match(line))]
    names += [line for line in titles[:4] if re.fullmatch(_COMPANY, line)]
    listed = {found[1] for line in lines for found in _LISTED.finditer(line)}
    names += listed if len(listed) == 1 else []
    return next((name for name in names if not _NOT_A_NAME.fullmatch(name)), None)


def fiscal_year_end(blocks: Sequence[Block]) -> date | None:
    """An interim report names the last year's end, from which the end of the year in progress follows."""
    opening = " ".join(_lines(blocks, _OPENING)).lower()
    interim = _dates(_REPORT_DATE, opening) or _dates(_PERIOD_ENDED, opening)
    if (cover := _dates(_ANNUAL_COVER, opening)) and max(interim, default=date.min) <= max(cover):
        return max(cover)
    text = " ".join([*_lines(blocks, _SEARCHED), *(block.table or "" for block in blocks[:2000])]).lower()
    ends = _dates(_YEAR_ENDED, text) or _dates(_TWELVE_MONTHS, text)
    if not ends:
        return None
    periods = interim or _dates(_PERIOD_ENDED, text)
    reported = max(periods) if periods else Counter(ends).most_common(1)[0][0]
    end = min(ends, key=lambda end: abs(end - reported))
    if abs(end - reported).days > 371:
        return None
    return end if end >= reported else _year_after(end, by_weeks="weeks ended" in text)


def _year_after(end: date, by_weeks: bool) -> date:
    if not by_weeks and end.day == calendar.monthrange(end.year, end.month)[1]:
        return date(end.year + 1, end.month, calendar.monthrange(end.year + 1, end.month)[1])
    return end + timedelta(weeks=52)


def _lines(blocks: Sequence[Block], characters: int) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        if characters <= 0:
            break
        lines += (" ".join(line.replace("*", "").split()) for line in block.text[:characters].split("\n"))
        characters -= len(block.text)
    return [line for line in lines if line.strip("_ ")]


def _dates(pattern: re.Pattern[str], text: str) -> list[date]:
    dates = []
    for written in pattern.findall(text):
        day, year = map(int, re.findall(r"\d{4}$|\d\d?", written))
        month = next(n for n, name in enumerate(_MONTHS, 1) if name in written)
        if 1900 < year < 2200 and 1 <= day <= calendar.monthrange(year, month)[1]:
            dates.append(date(year, month, day))
    return dates
