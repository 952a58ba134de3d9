from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.periods import periods_in, same_period
from core.schemas.evidence import Source
from tests.documents import document

CALENDAR_YEAR = Source(id="s", title="s", kind="file", fiscal_year_end=date(2023, 12, 31), fiscal_year=2023)
JUNE = CALENDAR_YEAR.model_copy(update={"fiscal_year_end": date(2023, 6, 30)})
RETAILER = CALENDAR_YEAR.model_copy(update={"fiscal_year_end": date(2024, 2, 3)})
SOFTWARE = CALENDAR_YEAR.model_copy(update={"fiscal_year_end": date(2023, 1, 31)})


def period(text, source=None):
    ((_, _, found),) = periods_in(text, source)
    return found


@pytest.mark.parametrize(
    ("one", "other", "source", "same"),
    [
        ("FY23", "the year ended December 31, 2023", CALENDAR_YEAR, True),
        ("2Q23", "three months ended June 30, 2023", CALENDAR_YEAR, True),
        ("Q2 2023", "six months ended June 30, 2023", CALENDAR_YEAR, False),
        ("H1 2023", "six months ended 30 June 2023", CALENDAR_YEAR, True),
        ("Q1 2023", "12 weeks ended 3/25/2023", CALENDAR_YEAR, True),
        ("2023", "fourth quarter of 2023", CALENDAR_YEAR, False),
        ("2023", "as of December 31, 2023", CALENDAR_YEAR, True),
        ("2023", "as of June 30, 2023", CALENDAR_YEAR, False),
        ("second quarter of fiscal 2023", "quarter ended Dec. 31, 2022", JUNE, True),
        ("fiscal 2023", "53 weeks ended February 3, 2024", RETAILER, True),
        ("fiscal 2022", "52 weeks ended January 28, 2023", RETAILER, True),
        ("fiscal 2023", "52 weeks ended January 28, 2023", RETAILER, False),
        ("Q2 FY24", "three months ended July 31, 2023", SOFTWARE, True),
        ("Q2", "Q3 2023", CALENDAR_YEAR, False),
        ("Q2", "Q2 2023", CALENDAR_YEAR, None),
        ("Q2 2023", "three months ended June 30, 2023", None, None),
        ("2019", "year ended September 30, 2019", None, True),
        ("March 3, 2024", "March 4, 2024", None, False),
    ],
)
def test_periods_are_the_same_by_the_issuers_calendar(one, other, source, same):
    a, b = period(one, source), period(other, source)
    assert (same_period(a, b), same_period(b, a)) == (same, same)


def test_years_in_a_list_share_their_day_and_length():
    found = periods_in("for the years ended June 30, 2019 and 2018")
    assert [(p.end, p.months) for _, _, p in found] == [(date(2019, 6, 30), 12), (date(2018, 6, 30), 12)]


@pytest.mark.parametrize("text", ["$2019", "2019 million", "20.2019", "may 5 people", "2019%"])
def test_an_amount_is_not_a_period(text):
    assert periods_in(text) == []


@pytest.mark.parametrize(("called", "name"), [("fiscal 2023", 2023), ("fiscal 2024", 2024)])
def test_a_year_that_ends_in_winter_has_the_name_that_the_report_gives_it(called, name):
    source = document(
        f"# Alder Inc. Annual Report\n\nFor the year ended February 3, 2024\n\nIn {called} we grew."
    ).source
    assert period("53 weeks ended February 3, 2024", source).year == name


def test_a_release_that_names_no_year_end_has_it_from_the_year_to_date():
    source = document(
        "# Alder Inc. reports third quarter results\n\nSales rose in the nine months ended March 31, 2025."
    ).source
    assert (source.fiscal_year_end, source.period_end) == (date(2025, 6, 30), date(2025, 3, 31))


WORDS = (
    "Q1 Q4 H2 H4 FY 2023 '99 1800 0 00 31 February June , and ended weeks 99 first nine months 13/13/13 YTD -"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8), st.sampled_from([None, JUNE, RETAILER]))
def test_any_text_gives_periods_in_order_that_never_differ_from_themselves(words, source):
    found = periods_in(" ".join(words), source)
    offsets = [offset for start, end, _ in found for offset in (start, end)]
    assert offsets == sorted(offsets)
    assert all(same_period(p, p) is not False for _, _, p in found)
