import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analysis.definitions import DEFINITIONS
from core.analysis.measures import MEASURES, line_of, measure_named
from core.schemas.facts import Fact, Period

INCOME, BALANCE, CASH = "Statements of Income", "Consolidated Balance Sheets", "Statements of Cash Flows"


def fact(label, number=100, *headings, year=2024, months=None, **more):
    text = f"({-number:,})" if number < 0 else f"{number:,}"
    fields = {"value": number * 1e6, "step": 1e6, "scale": 1e6, "printed": text, "label": label}
    period = Period(year=year, months=months)
    return Fact(**fields | more, headings=headings, period=period, source_id="s", passage_id="p")


@pytest.mark.parametrize(
    ("label", "headings", "key"),
    [
        ("Total net sales", [INCOME], "revenue"),
        ("Total revenue, net of interest expense", [INCOME], "revenue"),
        ("Gross margin", [INCOME], "gross_profit"),
        ("(Loss) income from operations", [], "operating_income"),
        ("Provision for (benefit from) income taxes (Note 7)", [INCOME], "income_tax"),
        ("Net earnings attributable to Brindle Tools, Inc.", [INCOME], "net_income"),
        ("Net earnings attributable to noncontrolling interests", [INCOME], None),
        ("Inventories", [BALANCE, "Current assets:"], "inventories"),
        ("Inventories", [CASH, "Changes in working capital:"], None),
        ("Inventories", ["Income Taxes", "Deferred tax liabilities:"], None),
        ("Depreciation and amortization", ["Income Taxes", "Deferred tax liabilities:"], None),
        ("Debt", [BALANCE, "Current liabilities:"], "short_term_debt"),
        ("Debt", [BALANCE, "Long-term liabilities:"], "long_term_debt"),
        ("Long-term debt, less current portion", [BALANCE], "long_term_debt"),
        ("Long-term debt due within one year", [BALANCE], "short_term_debt"),
        ("Total liabilities and stockholders’ equity", [BALANCE], None),
        ("Total Brindle shareowners' equity", [BALANCE], "equity"),
        ("Net Cash (Used for)/Provided by Operating Activities", [CASH], "operating_cash_flow"),
        ("Purchase of property, plant, and equipment, and other intangible assets", [CASH], "capex"),
        ("Proceeds from sales of property and equipment", [CASH], None),
        ("Dividends paid to noncontrolling interests", [CASH], None),
    ],
)
def test_a_row_is_known_by_its_label_and_where_it_stands(label, headings, key):
    assert line_of(fact(label, 100, *headings)) == key


def test_a_concept_names_the_line_whatever_the_label():
    assert line_of(fact("Takings", concept="us-gaap:Revenues")) == "revenue"
    assert line_of(fact("Inventories", concept="us-gaap:IncreaseDecreaseInInventories")) is None


def test_an_amount_for_one_share_is_not_net_income():
    each = {"value": 5.06, "printed": "5.06", "scale": None, "step": 0.01}
    row = "Net income attributable to Brindle"
    assert line_of(fact(row, 0, INCOME, "Diluted earnings per common share", **each)) == "eps_diluted"
    assert line_of(fact(row, 0, INCOME, "Basic earnings per common share", **each)) is None


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Net debt/EBITDA was", "net_leverage"),
        ("net debt-to-EBITDA of", "net_leverage"),
        ("Net debt and EBITDA", "ebitda"),
        ("Gross margins rose, and FCF was", "free_cash_flow"),
        ("ROE", "return_on_equity"),
        ("Adjusted EBITDA was", None),
        ("Revenue was", None),
    ],
)
def test_the_last_measure_named_is_found(text, key):
    assert measure_named(text) == MEASURES.get(key)


def test_net_debt_takes_cash_off_every_part_of_the_debt():
    rows = {"Cash and cash equivalents": 260, "Debt maturing within one year": 996, "Long-term debt": 14_067}
    worked = MEASURES["net_debt"].work_out([fact(*row) for row in rows.items()])
    assert (worked.value, worked.formula) == (14_803e6, "996 + 14,067 - 260")


def test_an_outflow_in_brackets_is_a_positive_amount():
    worked = MEASURES["interest_cover"].work_out(
        [fact("Interest expense", -50), fact("Operating income", 420)]
    )
    assert (worked.value, worked.formula) == (8.4, "420 / 50")


def test_a_tax_benefit_keeps_its_sign():
    facts = [fact("Provision for (benefit from) income taxes", -10), fact("Income before income taxes", 200)]
    assert MEASURES["effective_tax_rate"].work_out(facts).value == -5


def test_a_balance_is_averaged_when_two_dates_are_given():
    facts = [fact("Net income", 90), fact("Total assets", 1000), fact("Total assets", 800, year=2023)]
    assert MEASURES["return_on_assets"].work_out(facts).formula == "90 / ((800 + 1,000) / 2)"
    assert MEASURES["return_on_assets"].work_out(facts[:2]).value == 9


@pytest.mark.parametrize(
    "facts",
    [
        [fact("Operating income", 10)],
        [fact("Operating income", 10), fact("Revenue", 100, year=2023)],
        [fact("Operating income", 10, months=3), fact("Revenue", 100, months=12)],
        [fact("Operating income", 10), fact("Revenue", 100), fact("Revenue", 120)],
        [fact("Operating income", 10), fact("Revenue", 0)],
    ],
)
def test_facts_that_do_not_suffice_give_nothing(facts):
    assert MEASURES["operating_margin"].work_out(facts) is None


@given(st.sampled_from(list(MEASURES.values())), st.data())
def test_the_formula_shown_gives_the_value(measure, data):
    lines = [DEFINITIONS[key] for key in sorted(measure.lines) if DEFINITIONS[key].concepts]
    numbers = st.integers(-500, 5000)
    facts = [
        fact("Row", data.draw(numbers), concept=line.concepts[0], year=year)
        for line in lines
        for year in (2023, 2024)
    ]
    if worked := measure.work_out(facts):
        assert re.fullmatch(r"[\d,.()+*/ -]+", worked.formula)
        scale = {"money": 1e6, "%": 100}.get(measure.unit, 1)
        assert eval(worked.formula.replace(",", "")) * scale == pytest.approx(worked.value)
