import pycountry
import pytest

from core.schemas.errors import SourceFailed
from core.sources.data import names, world_bank
from tests.servers.loopback import Reply, json_reply

SPAIN = "/v2/country/esp/indicator/NY.GDP.MKTP.CD"


class Cache(dict):
    remote = False

    def put(self, key, value, seconds):
        self[key] = value


def test_countries_stand_side_by_side_over_several_pages_and_gaps_stay_empty(ask, services):
    services.page_size = 4
    reading = ask(world_bank.indicator, ["Spain", "South Korea", "Niger"], "gdp", 2022, 2024)
    [table] = reading.tables
    assert (table.title, table.columns) == ("GDP (current US$)", ("Year", "Spain", "South Korea"))
    assert table.rows == (("2023", 1.6e12, None), ("2022", 1.45e12, 1.7e12))
    assert reading.source.caveats == ("No values for Niger.",)
    assert len(services.requests) == 3


def test_without_years_the_latest_values_are_given(ask):
    [table] = ask(world_bank.indicator, ["ES"], "ny.gdp.mktp.cd").tables
    assert [row[0] for row in table.rows] == ["2023", "2022", "2021"]


def test_a_rate_says_which_way_it_runs(ask):
    [table] = ask(world_bank.exchange_rate, ["eur", "USD", "JPY"], 2023).tables
    assert table.columns == ("Year", "Exchange rate (EUR per USD)", "Exchange rate (JPY per USD)")
    assert table.rows == (("2023", 0.925, 140.5),)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["Spain"], "XX.NO.SUCH"), "refused the request.*not valid"),
        ((["Niger"], "GDP"), "no values of NY.GDP.MKTP.CD for Niger"),
        ((["Spain"], "GDP", 1970, 1975), "no values .* in 1970 to 1975"),
        ((["Spain"], "GDP", 2023, 2020), "is after the last"),
        ((["Spain"], "GDP of fishing"), "No indicator is called.*inflation"),
        ((["Atlantis"], "GDP"), 'No country is called "Atlantis"'),
        (([], "GDP"), "between 1 and 30"),
    ],
)
def test_no_answer_names_its_cause(ask, arguments, message):
    with pytest.raises(SourceFailed, match=message):
        ask(world_bank.indicator, *arguments)


@pytest.mark.parametrize("currency", ["DEM", "euros", ""])
def test_only_a_currency_in_use_has_a_rate(ask, currency):
    with pytest.raises(SourceFailed, match="not the code of a currency"):
        ask(world_bank.exchange_rate, [currency])


def test_an_error_sent_with_status_200_is_not_cached_but_an_answer_is(ask, services):
    cache = Cache()
    services.fail(SPAIN, json_reply([{"message": [{"id": "199", "key": "Error", "value": "Try later"}]}]))
    with pytest.raises(SourceFailed, match="Try later"):
        ask(world_bank.indicator, ["Spain"], "GDP", cache=cache)
    first, second = (ask(world_bank.indicator, ["Spain"], "GDP", cache=cache) for _ in range(2))
    assert first.source.id == second.source.id
    assert len(services.requests) == 2


def test_an_outage_is_not_mistaken_for_no_values(ask, services):
    services.fail(SPAIN, *[Reply(status=502)] * 3)
    with pytest.raises(SourceFailed, match=r"World Bank answered with an error \(HTTP 502"):
        ask(world_bank.indicator, ["Spain"], "GDP")


def test_every_country_is_found_by_its_own_name_and_codes():
    for country in pycountry.countries:
        spellings = country.name, country.alpha_2, country.alpha_3
        assert {names.country_code(name) for name in spellings} == {country.alpha_3}


@pytest.mark.parametrize(
    ("typed", "code"),
    [("the U.S.", "USA"), ("UK", "GBR"), ("cote d’ivoire", "CIV"), ("Vietnam", "VNM"), ("Eurozone", "EMU")],
)
def test_everyday_names_of_countries_are_known(typed, code):
    assert names.country_code(typed) == code
