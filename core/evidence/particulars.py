"""What a document's cover says it is: whose, which form, and for which period."""

import re
from datetime import date

from core.evidence.periods import periods_in
from core.schemas.evidence import Document
from core.schemas.library import ANNUAL_FORMS, RELEASE, Particulars

_COVER_CHARACTERS = 1500
_OPENING_CHARACTERS = 6000
_SEC_FORM = re.compile(r"\bform (10.k|10.q|8.k|[24]0.f)\b", re.I)
_TITLES = {
    "Annual report": re.compile(r"\bannual report\b", re.I),
    "Interim report": re.compile(r"\b(?:interim|quarterly|half-year(?:ly)?) (?:financial )?report\b", re.I),
    RELEASE: re.compile(r"\b(?:reports|announces|delivers|posts)\b.{0,80}\b(?:results|quarter)", re.I),
}


def particulars_of(document: Document) -> Particulars:
    source = document.source
    # A heading is listed again with each passage under it.
    lines = dict.fromkeys(text for p in document.passages[:40] for text in (*p.headings, p.text))
    opening = " ".join(" ".join(lines).split())[:_OPENING_CHARACTERS]
    form = _form(opening[:_COVER_CHARACTERS]) if source.entity else ""
    annual_end = source.fiscal_year_end if form in ANNUAL_FORMS else None
    end = annual_end or _end(opening, form) or (_first_table_end(document) if form == RELEASE else None)
    return Particulars(company=source.entity or "", form=form, period_end=end)


def _form(cover: str) -> str:
    """Whichever is named first: a release goes on to mention the 10-K, and a 10-K calls itself a report."""
    named = [(found.start(), form) for form, title in _TITLES.items() if (found := title.search(cover))]
    if filed := _SEC_FORM.search(cover):
        named.append((filed.start(), f"{filed[1][:-2]}-{filed[1][-1].upper()}"))
    return min(named, default=(0, ""))[1]


def _end(opening: str, form: str) -> date | None:
    """An 8-K is for a day. Elsewhere the first date may be that of publication, so it must end a period."""
    for start, end, period in periods_in(opening) if form else ():
        if period.end and (form == "8-K" or "ended" in opening[max(start - 10, 0) : end].lower()):
            return period.end
    return None


def _first_table_end(document: Document) -> date | None:
    """A release may name its quarter only in words, until its statements' columns give the day."""
    for grid in (passage.grid for passage in document.passages if passage.grid):
        if ends := [period.end for column in grid.columns for *_, period in periods_in(column) if period.end]:
            return max(ends)
    return None
