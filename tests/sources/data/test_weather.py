from datetime import date, timedelta

import pytest

from core.schemas.errors import SourceFailed
from core.sources.data.weather import weather
from tests.servers.loopback import json_reply


def test_a_place_alone_gives_the_weather_now_and_a_weeks_forecast_with_attribution(ask):
    reading = ask(weather, "Madrid")
    now, forecast = reading.tables
    assert now.title == f"Current weather in Madrid, Spain at 14:15 local time on {date.today()}"
    assert now.rows == (("Temperature in Madrid, Spain (°C)", 21.4),)
    assert len(forecast.rows) == 7
    assert reading.source.url == "https://open-meteo.com/"
    assert "Open-Meteo" in reading.source.publisher


@pytest.mark.parametrize(
    "place", ["Madrid, Iowa", "madrid, USA", "Madrid, IA", "Madrid, Iowa, United States"]
)
def test_a_region_or_a_country_picks_among_namesakes(ask, place):
    assert ask(weather, place).tables[0].rows[0][1] == -3


def test_one_past_day_comes_from_the_archive(ask):
    [table] = ask(weather, "Madrid", date(2020, 2, 29)).tables
    assert table.rows == (("2020-02-29", 29, 19, 0.5),)


def test_a_long_period_is_summed_up_by_month(ask):
    [table] = ask(weather, "Madrid", date(2020, 1, 1), date(2020, 12, 31)).tables
    assert len(table.rows) == 12
    assert table.rows[1] == ("February 2020", 15, 5, 14.5, 29)


def test_a_period_around_today_keeps_past_and_forecast_apart_and_counts_what_is_missing(ask):
    today = date.today()
    reading = ask(weather, "Madrid", today - timedelta(7), today + timedelta(2))
    assert [(table.name, len(table.rows)) for table in reading.tables] == [("Past", 3), ("Forecast", 3)]
    assert reading.source.caveats == ("Days asked for that have no data: 4.",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Nowhere",), 'no place called "Nowhere"'),
        (("Madrid, France",), "It knows Madrid, Spain; Madrid, Iowa"),
        ((" , ",), "Name a town"),
        (("Madrid", date(1900, 1, 1)), "from 1940"),
        (("Madrid", date.today() + timedelta(60)), "16 days from now"),
        (("Madrid", date(2020, 2, 1), date(2020, 1, 1)), "is after the last"),
        (("Madrid", date(1950, 1, 1), date(2020, 1, 1)), "at most 10 years"),
    ],
)
def test_no_answer_names_its_cause(ask, arguments, message):
    with pytest.raises(SourceFailed, match=message):
        ask(weather, *arguments)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (json_reply({"error": True, "reason": "Latitude must be in range"}, 400), "Latitude must be"),
        (json_reply({"reason": "Daily limit"}, 429, headers={"Retry-After": "60"}), "throttling"),
        (json_reply({}), "has no weather for Madrid"),
        (json_reply({"daily": "soon"}), "does not know"),
    ],
)
def test_a_failure_names_the_service(ask, services, reply, message):
    services.fail("/v1/forecast", reply)
    with pytest.raises(SourceFailed, match=f"Open-Meteo.*{message}"):
        ask(weather, "Madrid")
