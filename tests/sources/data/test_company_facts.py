import pytest

from core.sources.data.company_facts import reported
from core.sources.data.xbrl import CompanyFacts
from tests.servers.data import concept, fact


def yearly(*printed, unit="USD"):
    """From (year, value, year of the annual report that prints it)."""
    figures = (
        fact(f"{year}-01-01", f"{year}-12-31", value, f"{by + 1}-02-20") for year, value, by in printed
    )
    return concept(None, *figures, unit=unit)


def per_share(*printed):
    return yearly(*printed, unit="USD/shares")


def series(measure, **concepts):
    company = CompanyFacts.model_validate({"facts": {"us-gaap": concepts}})
    [found], _ = reported(company, [measure], False, None, None)
    return {end.year: figure.val for end, figure in found.by_end.items()}, found


TWO_SPLITS = per_share(
    (2020, 8.0, 2020),
    (2021, 12.0, 2021),
    (2021, 3.0, 2022),
    (2022, 5.0, 2022),
    (2022, 0.5, 2023),
    (2023, 0.7, 2023),
)


def test_years_that_no_filing_restated_are_adjusted_for_every_later_split():
    values, found = series("EPS", EarningsPerShareDiluted=TWO_SPLITS)
    assert values == {2020: 0.2, 2021: 0.3, 2022: 0.5, 2023: 0.7}
    assert "4-for-1" in found.caveat
    assert "10-for-1" in found.caveat


def test_a_count_of_shares_moves_the_other_way():
    shares = yearly((2022, 100, 2022), (2023, 990, 2023), unit="shares")
    assert series("Shares", Shares=shares, EarningsPerShareDiluted=TWO_SPLITS)[0] == {2022: 1000, 2023: 990}


def test_a_reverse_split_is_adjusted_for():
    values, found = series(
        "EPS", EarningsPerShareDiluted=per_share((2021, -0.3, 2021), (2022, -0.5, 2022), (2022, -4.0, 2023))
    )
    assert values == {2021: -2.4, 2022: -4.0}
    assert "1-for-8" in found.caveat


def test_years_before_a_split_of_unsure_ratio_are_left_out():
    values, found = series(
        "EPS", EarningsPerShareDiluted=per_share((2021, 0.3, 2021), (2022, 0.2, 2022), (2022, 0.01, 2023))
    )
    assert values == {2022: 0.01}
    assert "left out" in found.caveat


def test_restated_earnings_are_no_split():
    values, found = series(
        "EPS",
        EarningsPerShareDiluted=per_share((2021, 3.0, 2021), (2022, 4.0, 2022), (2022, 2.0, 2023)),
        NetIncomeLoss=yearly((2022, 400, 2022), (2022, 200, 2023)),
    )
    assert (values, found.caveat) == ({2021: 3.0, 2022: 2.0}, "")


@pytest.mark.parametrize(
    ("tagged", "revenue"),
    [
        ({"InterestIncomeExpenseNet": 700, "NoninterestIncome": 200}, 900),
        ({"RevenuesNetOfInterestExpense": 900, "NoninterestIncome": 200}, 900),
        ({"Revenues": 1100, "InterestAndDividendIncomeOperating": 950}, 1100),
        ({"InterestAndDividendIncomeOperating": 5}, 150),
    ],
)
def test_a_lenders_revenue_is_not_its_fees(tagged, revenue):
    concepts = {tag: yearly((2023, value, 2023)) for tag, value in tagged.items()}
    fees = yearly((2023, 150, 2024))
    assert series("revenue", RevenueFromContractWithCustomerExcludingAssessedTax=fees, **concepts)[0] == {
        2023: revenue
    }


def test_a_lender_that_tags_only_its_fees_has_no_revenue():
    tags = ("RevenueFromContractWithCustomerExcludingAssessedTax", "NoninterestIncome")
    company = CompanyFacts.model_validate(
        {"facts": {"us-gaap": dict.fromkeys(tags, yearly((2023, 150, 2023)))}}
    )
    assert reported(company, ["revenue"], False, None, None) == ([], ["revenue"])
