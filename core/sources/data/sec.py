"""SEC EDGAR: a company's reported figures and its filings, by name or ticker."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import date
from urllib.parse import quote

from pydantic import BaseModel, Field

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Credibility, Link, Reading, Table
from core.settings import Settings
from core.sources.data import NEEDS_CONTACT, company_facts, has_email
from core.sources.data.companies import Company, company_named, name_words
from core.sources.data.replies import check_years, data_reading, parsed
from core.sources.data.xbrl import CompanyFacts
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint
from core.sources.web import Web

SERVICE = "SEC EDGAR"
REQUESTS_A_SECOND = 4
"""With the 5 for its pages, under the SEC's limit of 10, which counts all of an operator's machines."""
MOST_FILINGS = 8
SEARCHABLE_SINCE = 2001
PRIMARY = Credibility(score=0.95, reasons=("Primary source: filed with the SEC",))


class _Filing(BaseModel):
    ciks: list[int]
    file_date: date
    form: str | None = None
    file_type: str | None = None
    period_ending: str | None = None


class _Hit(BaseModel):
    id: str = Field(alias="_id", pattern=r"^[\d-]+:.+")
    filing: _Filing = Field(alias="_source")


class _Hits(BaseModel):
    hits: list[_Hit]


class _Search(BaseModel):
    hits: _Hits


async def company_financials(
    web: Web,
    settings: Settings,
    company: str,
    measures: Sequence[str] = (),
    quarterly: bool = False,
    first_year: int | None = None,
    last_year: int | None = None,
) -> Reading:
    check_years(first_year, last_year)
    filer = await find_company(web, settings, company)
    reply = await ask_edgar(web, settings.sec_data_url, f"/api/xbrl/companyfacts/CIK{filer.cik:010}.json")
    facts = await asyncio.to_thread(parsed, SERVICE, CompanyFacts, reply)
    found, missing = await asyncio.to_thread(
        company_facts.reported, facts, measures, quarterly, first_year, last_year
    )
    absent = f"{SERVICE} has no {', '.join(missing)[:300]} for {filer.title} in these periods."
    if not found:
        raise SourceFailed(f"{absent} Ask for a line of the statements, such as revenue, or read a filing.")
    return data_reading(
        f"{filer.title}: {'quarterly' if quarterly else 'annual'} figures from {SERVICE}",
        list(company_facts.tables(filer.title, found, quarterly)),
        publisher=SERVICE,
        url=_company_page(settings, filer),
        credibility=PRIMARY,
        entity=filer.title,
        published=max(fact.filed for series in found for fact in series.by_end.values()),
        caveats=[*([absent] if missing else []), *(series.caveat for series in found if series.caveat)],
    )


async def filings(
    web: Web,
    settings: Settings,
    company: str,
    form: str = "10-K",
    words: str = "",
    first_year: int | None = None,
    last_year: int | None = None,
) -> Reading:
    """The newest filings, with a link to each."""
    check_years(first_year, last_year)
    filer = await find_company(web, settings, company)
    form, words = form.strip().upper(), " ".join(words.split())[:200]
    params = {
        "q": words or " ".join(name_words(filer.title)),
        "ciks": f"{filer.cik:010}",
        "forms": form or None,
        "dateRange": "custom",
        "startdt": f"{first_year or SEARCHABLE_SINCE}-01-01",
        "enddt": f"{last_year}-12-31" if last_year else str(date.today()),
    }
    reply = await ask_edgar(web, settings.sec_search_url, "/LATEST/search-index", params)
    hits = [hit for hit in parsed(SERVICE, _Search, reply).hits.hits if filer.cik in hit.filing.ciks]
    # Each exhibit is a hit of its own. A filing is listed once, by its main document if that was found.
    hits.sort(key=lambda hit: (hit.filing.file_date, hit.filing.file_type == hit.filing.form), reverse=True)
    by_filing: dict[str, _Hit] = {}
    for hit in hits:
        by_filing.setdefault(hit.id.partition(":")[0], hit)
    what = f"{form} filings of {filer.title}".strip() + (f' that contain "{words}"' if words else "")
    if not (shown := list(by_filing.values())[:MOST_FILINGS]):
        raise SourceFailed(f"{SERVICE} found no {what}. Foreign companies file 20-F and 6-K.")
    rows = tuple((h.filing.file_type or form, str(h.filing.file_date), h.filing.period_ending) for h in shown)
    return data_reading(
        what,
        [Table(name="Filings", title=what, columns=("Form", "Filed", "Period ended"), rows=rows)],
        publisher=SERVICE,
        url=_company_page(settings, filer),
        credibility=PRIMARY,
        entity=filer.title,
        links=[
            Link(url=_document(settings, filer, hit), text=f"{filer.title} {row[0]} filed {row[1]}")
            for hit, row in zip(shown, rows, strict=True)
        ],
    )


async def ask_edgar(web: Web, base: str, path: str, params: Mapping[str, object] | None = None) -> object:
    return await web.get(Endpoint(SERVICE, base.rstrip("/") + path, Rate(1, 1 / REQUESTS_A_SECOND)), params)


async def find_company(web: Web, settings: Settings, company: str) -> Company:
    if not has_email(settings):
        raise SourceFailed(f"{SERVICE} was not asked. {NEEDS_CONTACT}")
    reply = await ask_edgar(web, settings.sec_url, "/files/company_tickers.json")
    listed = await asyncio.to_thread(parsed, SERVICE, dict[str, Company], reply)
    return await asyncio.to_thread(company_named, company, list(listed.values()))


def _company_page(settings: Settings, filer: Company) -> str:
    return f"{settings.sec_url.rstrip('/')}/edgar/browse/?CIK={filer.cik}"


def _document(settings: Settings, filer: Company, hit: _Hit) -> str:
    accession, _, file = hit.id.partition(":")
    folder = f"{filer.cik}/{accession.replace('-', '')}"
    return f"{settings.sec_url.rstrip('/')}/Archives/edgar/data/{folder}/{quote(file)}"
