from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.checking.figures.periods import Period, fits, periods


def only(text):
    (period,) = periods(text)
    return period


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("FY19", Period(2019, fiscal=True)),
        ("2018/19", Period(2019, fiscal=True)),
        ("the third quarter of fiscal 2019", Period(2019, quarter=3, fiscal=True)),
        ("3Q19", Period(2019, quarter=3)),
        ("the 13 weeks ended May 4, 2019", Period(2019, 5, 4, months=3)),
        ("a year earlier", Period(years_on=-1)),
        ("two years later", Period(years_on=2)),
    ],
)
def test_a_period_is_read_whole(text, period):
    assert only(text) == period


@pytest.mark.parametrize("text", ["$2019", "2019 million", "about 1500 soldiers", "it may rise", "20.19"])
def test_other_numbers_and_words_are_no_period(text):
    assert periods(text) == []


def test_listed_years_share_their_day():
    assert periods("December 31, 2019 and 2018") == [Period(2019, 12, 31), Period(2018, 12, 31)]


@given(st.dates(date(1900, 1, 1), date(2059, 1, 1)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y"]))
@settings(derandomize=True, deadline=None)
def test_every_date_is_read_back(day, form):
    assert only(f"on {day:{form}} it rained") == Period(day.year, day.month, day.day)


@pytest.mark.parametrize(
    ("claimed", "given_as", "year_end", "same"),
    [
        ("2019", "year ended September 30, 2019", None, True),
        ("2020", "year ended January 2, 2021", None, True),
        ("2019", "three months ended December 31, 2019", None, False),
        ("Q4 2019", "three months ended December 31, 2019", None, True),
        ("Q2 FY2020", "three months ended December 31, 2019", date(2020, 6, 30), True),
        ("Q4 2019", "2019", None, False),
    ],
)
def test_periods_fit_by_the_issuers_calendar(claimed, given_as, year_end, same):
    assert fits(only(claimed), only(given_as), year_end) is same
