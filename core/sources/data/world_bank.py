"""World Bank indicators and official exchange rates."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel, FiniteFloat

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Credibility, Reading, Table
from core.settings import Settings
from core.sources.data import names
from core.sources.data.replies import check_years, data_reading, parsed
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint
from core.sources.web import Web

SERVICE = "World Bank"
EXCHANGE_RATE = "PA.NUS.FCRF"
MOST_COUNTRIES = 30
RECENT_YEARS = 10
COUNTRIES_A_TABLE = 6
OFFICIAL = Credibility(score=0.9, reasons=("Official source: the World Bank's own data service",))


class _Named(BaseModel):
    id: str
    value: str


class _Observation(BaseModel):
    indicator: _Named
    country: _Named
    countryiso3code: str
    date: str
    value: FiniteFloat | None


class _Paging(BaseModel):
    pages: int
    lastupdated: date | None = None


async def indicator(
    web: Web,
    settings: Settings,
    countries: Sequence[str],
    name: str,
    first_year: int | None = None,
    last_year: int | None = None,
) -> Reading:
    code = names.indicator_code(name)
    asked = {_country(country): country for country in countries}
    found, updated = await _observations(web, settings, asked, code, first_year, last_year)
    headers = {
        row.countryiso3code: names.everyday_name(row.countryiso3code) or row.country.value for row in found
    }
    return _reading(found[0].indicator.value, code, found, asked, headers, updated)


async def exchange_rate(
    web: Web,
    settings: Settings,
    currencies: Sequence[str],
    first_year: int | None = None,
    last_year: int | None = None,
) -> Reading:
    codes = [currency.strip().upper() for currency in currencies]
    foreign = [code for code in codes if code != "USD"] or codes
    asked = {names.currency_country(code): code for code in foreign}
    found, updated = await _observations(web, settings, asked, EXCHANGE_RATE, first_year, last_year)
    headers = {country: f"Exchange rate ({currency} per USD)" for country, currency in asked.items()}
    return _reading("Official exchange rate, yearly average", EXCHANGE_RATE, found, asked, headers, updated)


def _country(name: str) -> str:
    if code := names.country_code(name):
        return code
    raise SourceFailed(f'No country is called "{name[:80]}". Give its English name or its ISO code.')


async def _observations(
    web: Web, settings: Settings, asked: dict[str, str], code: str, first: int | None, last: int | None
) -> tuple[list[_Observation], date | None]:
    """The values that are not blank, and the day the data was last updated."""
    check_years(first, last)
    if not 0 < len(asked) <= MOST_COUNTRIES:
        raise SourceFailed(f"Name between 1 and {MOST_COUNTRIES} countries or currencies.")
    url = f"{settings.world_bank_url.rstrip('/')}/v2/country/{';'.join(asked).lower()}/indicator/{code}"
    years = f"{first or (last or 0) - RECENT_YEARS + 1}:{last or max(first or 0, date.today().year)}"
    span = {"date": years} if first or last else {"mrnev": RECENT_YEARS}
    found: list[_Observation] = []
    for page in range(1, 11):
        params = {"format": "json", "per_page": 1000, "page": page, **span}
        endpoint = Endpoint(SERVICE, url, Rate(1, 0.2), seconds=max(45, settings.fetch_seconds))
        reply = await web.get(endpoint, params, keep=_has_rows)
        match reply:
            case [{"message": [{"value": str(reason)}, *_]}]:  # Errors come with status 200.
                raise SourceFailed(f"{SERVICE} refused the request for {code} ({reason.strip()[:200]}).")
        paging, rows = parsed(SERVICE, tuple[_Paging, list[_Observation] | None], reply)
        found += [row for row in rows or () if row.value is not None and row.countryiso3code in asked]
        if page >= paging.pages:
            break
    if not found:
        period = f" in {years.replace(':', ' to ')}" if first or last else ""
        raise SourceFailed(f"The {SERVICE} has no values of {code} for {', '.join(asked.values())}{period}.")
    return found, paging.lastupdated


def _has_rows(reply: object) -> bool:
    return isinstance(reply, list) and len(reply) == 2 and bool(reply[1])


def _reading(
    title: str,
    code: str,
    found: Sequence[_Observation],
    asked: dict[str, str],
    headers: dict[str, str],
    updated: date | None,
) -> Reading:
    values = {(row.countryiso3code, row.date): row.value for row in found}
    present = [country for country in asked if any(row.countryiso3code == country for row in found)]
    tables = []
    for start in range(0, len(present), COUNTRIES_A_TABLE):
        group = present[start : start + COUNTRIES_A_TABLE]
        years = sorted({year for country, year in values if country in group}, reverse=True)
        rows = tuple((year, *(values.get((country, year)) for country in group)) for year in years)
        tables.append(
            Table(name=code, title=title, columns=("Year", *map(headers.__getitem__, group)), rows=rows)
        )
    locations = "-".join(dict.fromkeys(row.country.id for row in found))
    return data_reading(
        f"{title}: {', '.join(headers[country] for country in present)}",
        tables,
        publisher=SERVICE,
        url=f"https://data.worldbank.org/indicator/{code}?locations={locations}",
        credibility=OFFICIAL,
        published=updated,
        caveats=[f"No values for {name}." for country, name in asked.items() if country not in present],
    )
