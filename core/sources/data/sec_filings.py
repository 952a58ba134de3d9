"""A company's reports and earnings releases on EDGAR, as the files that it filed."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote, urlsplit

from lxml import etree, html
from pydantic import BaseModel, BeforeValidator, Field

from core.schemas.errors import SourceFailed
from core.schemas.library import ANNUAL_FORMS, RELEASE, EdgarFiling
from core.schemas.runs import Upload
from core.settings import Settings
from core.sources.data.companies import Company
from core.sources.data.replies import parsed
from core.sources.data.sec import SERVICE, ask_edgar, find_company
from core.sources.fetch import Fetcher
from core.sources.http.client import new_client
from core.sources.web import Web

_RESULTS_ITEM = "2.02"


class _Columns(BaseModel):
    """Each list has one entry for each filing."""

    accessions: list[Annotated[str, Field(pattern=r"^[\d-]+$")]] = Field(alias="accessionNumber")
    forms: list[str] = Field(alias="form")
    filed: list[date] = Field(alias="filingDate")
    periods: list[Annotated[date | None, BeforeValidator(lambda day: day or None)]] = Field(
        alias="reportDate"
    )
    items: list[str]
    documents: list[str] = Field(alias="primaryDocument")


class _OlderPage(BaseModel):
    name: str
    last_filed: date = Field(alias="filingTo")


class _Filings(BaseModel):
    recent: _Columns
    files: list[_OlderPage] = []


class _Submissions(BaseModel):
    filings: _Filings


async def filed_since(
    settings: Settings, company: str, forms: Collection[str], since: date
) -> list[EdgarFiling]:
    """Newest first, without amendments. "10-K" stands for a foreign company's annual forms too."""
    async with Web(settings) as web:
        filer = await find_company(web, settings, company)
        reply = await ask_edgar(web, settings.sec_data_url, f"/submissions/CIK{filer.cik:010}.json")
        filings = parsed(SERVICE, _Submissions, reply).filings
        pages = [filings.recent]
        for older in filings.files:
            if older.last_filed >= since:
                reply = await ask_edgar(web, settings.sec_data_url, f"/submissions/{quote(older.name)}")
                pages.append(parsed(SERVICE, _Columns, reply))
    wanted = {*forms, *(ANNUAL_FORMS if "10-K" in forms else ())}
    found = [
        f for page in pages for f in _rows(settings, filer, page) if f.form in wanted and f.filed >= since
    ]
    if not found:
        raise SourceFailed(f"{SERVICE} has no such filings of {filer.title} since {since:%B %Y}.")
    return sorted(found, key=lambda filing: filing.filed, reverse=True)


def _rows(settings: Settings, filer: Company, page: _Columns) -> Iterator[EdgarFiling]:
    columns = (page.accessions, page.forms, page.filed, page.periods, page.items, page.documents)
    for accession, form, filed, period, items, document in zip(*columns, strict=False):
        folder = (
            f"{settings.sec_url.rstrip('/')}/Archives/edgar/data/{filer.cik}/{accession.replace('-', '')}"
        )
        # An 8-K's own date is that of the announcement, which is not the end of the period reported on.
        is_release = form == "8-K" and _RESULTS_ITEM in items.split(",")
        yield EdgarFiling(
            company=filer.title,
            ticker=filer.ticker,
            form=RELEASE if is_release else form,
            period_end=None if is_release else period,
            filed=filed,
            url=f"{folder}/{accession}-index.htm" if is_release else f"{folder}/{quote(document)}",
        )


async def download(settings: Settings, filing: EdgarFiling) -> Upload:
    """A report's main document, or the exhibit of an 8-K that holds the release."""

    async def only_edgar(address: str) -> None:
        if urlsplit(address).netloc != urlsplit(settings.sec_url).netloc:
            raise SourceFailed(f"{SERVICE} pointed to another site.")

    # The operator set this address, so it may be a private one.
    async with new_client(settings, public_only=False) as client:
        fetcher, url = Fetcher(settings, client), filing.url
        if filing.form == RELEASE:
            url = f"{url.rpartition('/')[0]}/{_exhibit((await fetcher.download(url, only_edgar)).content)}"
        response = await fetcher.download(url, only_edgar)
    return Upload(name=filing.name + PurePosixPath(url).suffix, content=response.content)


def _exhibit(index: bytes) -> str:
    """The file name of the first exhibit 99 on a filing's index page."""
    with suppress(etree.ParserError):
        for link in html.fromstring(index).xpath(
            "//tr[starts-with(normalize-space(td[4]), 'EX-99')]//a/@href"
        ):
            return str(link).rpartition("/")[2]
    raise SourceFailed("The 8-K has no exhibit with a release.")
