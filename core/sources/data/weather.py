"""The weather now, its forecast and its past, from Open-Meteo."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import groupby
from statistics import fmean

import pycountry
from pydantic import BaseModel, FiniteFloat

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Cell, Credibility, Reading, Table
from core.settings import Settings
from core.sources.data.names import country_code
from core.sources.data.replies import data_reading, parsed, plain_words
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint
from core.sources.web import Web

SERVICE = "Open-Meteo"
FORECAST_DAYS = 16
USUAL_DAYS = 7
MOST_DAILY_ROWS = 62
MOST_YEARS = 10
FIRST_DAY = date(1940, 1, 1)
RATE = Rate(1, 0.2)
FRESH_SECONDS = 600
CURRENT = {
    "temperature_2m": "Temperature (°C)",
    "apparent_temperature": "Feels like (°C)",
    "relative_humidity_2m": "Relative humidity (%)",
    "precipitation": "Precipitation (mm)",
    "wind_speed_10m": "Wind speed (km/h)",
}
DAILY = {
    "temperature_2m_max": "Maximum temperature (°C)",
    "temperature_2m_min": "Minimum temperature (°C)",
    "precipitation_sum": "Precipitation (mm)",
}
MONTHLY = ("Mean daily maximum temperature (°C)", "Mean daily minimum temperature (°C)", "Precipitation (mm)")
MODELLED = Credibility(score=0.75, reasons=("National weather services' models, not a station's readings",))

Day = tuple[date, float | None, float | None, float | None]


class _Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    admin1: str = ""
    country: str = ""
    country_code: str = ""

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.admin1, self.country))))

    def lies_in(self, area: str) -> bool:
        region = pycountry.subdivisions.get(code=f"{self.country_code}-{area}")  # type: ignore[no-untyped-call]
        return (
            plain_words(area) in (plain_words(self.admin1), plain_words(self.country))
            or (country_code(area) or area) == country_code(self.country_code)
            or (region is not None and plain_words(region.name) == plain_words(self.admin1))
        )


class _Places(BaseModel):
    results: list[_Place] = []


class _Daily(BaseModel):
    time: list[date] = []
    temperature_2m_max: list[FiniteFloat | None] = []
    temperature_2m_min: list[FiniteFloat | None] = []
    precipitation_sum: list[FiniteFloat | None] = []

    def days(self) -> list[Day]:
        series = self.temperature_2m_max, self.temperature_2m_min, self.precipitation_sum
        return [day for day in zip(self.time, *series, strict=False) if day[1:] != (None, None, None)]


class _Weather(BaseModel):
    current: dict[str, FiniteFloat | datetime | None] = {}
    daily: _Daily = _Daily()


async def weather(
    web: Web, settings: Settings, place: str, start: date | None = None, end: date | None = None
) -> Reading:
    """Without dates, the weather now and the week's forecast. With one date, that day's."""
    first, last = start or end, end or start
    if first and last:
        _check_dates(first, last)
    found = await _locate(web, settings, place)
    if first and last:
        tables, caveats = await _between(web, settings, found, first, last)
    else:
        tables, caveats = await _now(web, settings, found), []
    if not (tables := [table for table in tables if table.rows]):
        raise SourceFailed(
            f"{SERVICE} has no weather for {found}{f' from {first} to {last}' if first else ''}."
        )
    return data_reading(
        f"Weather in {found}",
        tables,
        publisher="Weather data by Open-Meteo.com",
        url="https://open-meteo.com/",
        credibility=MODELLED,
        caveats=caveats,
    )


def _check_dates(first: date, last: date) -> None:
    if first > last:
        raise SourceFailed(f"The first day, {first}, is after the last, {last}.")
    if first < FIRST_DAY or (first - date.today()).days > FORECAST_DAYS:
        raise SourceFailed(
            f"{SERVICE} has the weather from {FIRST_DAY.year} until {FORECAST_DAYS} days from now."
        )
    if (last - first).days > MOST_YEARS * 366:
        raise SourceFailed(f"Ask for at most {MOST_YEARS} years of weather at a time.")


async def _locate(web: Web, settings: Settings, place: str) -> _Place:
    """The service matches a town's name alone, so "Paris, Texas" is narrowed down here."""
    name, *areas = [part.strip() for part in place.split(",") if part.strip()] or [""]
    if not name:
        raise SourceFailed("Name a town or a city.")
    url = settings.geocoding_url.rstrip("/") + "/v1/search"
    reply = await web.get(Endpoint(SERVICE, url, RATE), {"name": name[:100], "count": 30})
    places = parsed(SERVICE, _Places, reply).results
    for candidate in places:
        if all(map(candidate.lies_in, areas)):
            return candidate
    others = f" It knows {'; '.join(map(str, places[:5]))}." if places else ""
    raise SourceFailed(f'{SERVICE} knows no place called "{place[:100]}".{others}')


async def _ask(web: Web, url: str, place: _Place, **asked: object) -> _Weather:
    where = {"latitude": place.latitude, "longitude": place.longitude, "timezone": "auto"}
    params = {**where, "daily": ",".join(DAILY), **asked}
    return parsed(
        SERVICE, _Weather, await web.get(Endpoint(SERVICE, url, RATE), params, cache_seconds=FRESH_SECONDS)
    )


async def _forecast(web: Web, settings: Settings, place: _Place, **asked: object) -> _Weather:
    return await _ask(web, settings.forecast_url.rstrip("/") + "/v1/forecast", place, **asked)


async def _now(web: Web, settings: Settings, place: _Place) -> list[Table]:
    reply = await _forecast(web, settings, place, current=",".join(CURRENT), forecast_days=USUAL_DAYS)
    time = reply.current.get("time")
    when = f" at {time:%H:%M} local time on {time:%Y-%m-%d}" if isinstance(time, datetime) else ""
    rows = tuple(
        (label.replace(" (", f" in {place} (", 1), value)
        for key, label in CURRENT.items()
        if isinstance(value := reply.current.get(key), float)
    )
    columns = ("Measure", f"{time:%Y-%m-%d}" if isinstance(time, datetime) else "Now")
    now = Table(name="Now", title=f"Current weather in {place}{when}", columns=columns, rows=rows)
    return [now, _by_day("Forecast", f"Weather forecast for {place}", reply.daily.days())]


async def _between(
    web: Web, settings: Settings, place: _Place, first: date, last: date
) -> tuple[list[Table], list[str]]:
    today = date.today()
    past: list[Day] = []
    ahead: list[Day] = []
    if first < today:
        url = settings.weather_archive_url.rstrip("/") + "/v1/archive"
        until = min(last, today - timedelta(days=1))
        past = (await _ask(web, url, place, start_date=str(first), end_date=str(until))).daily.days()
    if last >= today:
        # The place's own day may be ahead of this machine's.
        reply = await _forecast(web, settings, place, forecast_days=FORECAST_DAYS, past_days=1)
        ahead = [day for day in reply.daily.days() if max(first, today) <= day[0] <= last]
    tabulate = _by_day if len(past) <= MOST_DAILY_ROWS else _by_month
    tables = [
        tabulate("Past", f"Past weather in {place}", past),
        _by_day("Forecast", f"Weather forecast for {place}", ahead),
    ]
    missing = (last - first).days + 1 - len(past) - len(ahead)
    return tables, [f"Days asked for that have no data: {missing}."] if missing > 0 else []


def _by_day(name: str, title: str, days: Sequence[Day]) -> Table:
    rows = tuple((str(day[0]), *day[1:]) for day in days)
    return Table(name=name, title=title, columns=("Date", *DAILY.values()), rows=rows)


def _by_month(name: str, title: str, days: Sequence[Day]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for month, group in groupby(days, lambda day: f"{day[0]:%B %Y}"):
        values = [day[1:] for day in group]
        highs, lows, rain = ([v for v in series if v is not None] for series in zip(*values, strict=True))
        means = [round(fmean(series), 1) if series else None for series in (highs, lows)]
        rows.append((month, *means, round(sum(rain), 1) if rain else None, len(values)))
    title += "\nComputed from daily values"
    return Table(name=name, title=title, columns=("Month", *MONTHLY, "Days with data"), rows=tuple(rows))
