import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.spread import spread_of
from core.analysis.spread_index import spread_index
from core.export.spread import side_by_side
from core.schemas.errors import NoEvidence
from tests.analysis.filings import (
    BALANCE,
    INCOME,
    MAKER_INCOME,
    MAKER_LIABILITIES,
    dates,
    filing,
    maker,
    rows,
    standard,
    table,
    years,
)


def marked(*documents):
    (company,) = spread_of(documents).companies
    lines = (line for shown in company.statements for line in shown.lines)
    return {line.name: cell.note for line in lines for cell in line.cells if cell and cell.mark}


def test_the_standard_lines_and_measures_are_found():
    expected = {
        "revenue": 1040,
        "cost_of_sales": 610,
        "net_income": 95,
        "eps_diluted": 1.9,
        "inventories": 131,
        "ppe": 604,
        "equity": 404,
        "capex": 54,
        "free_cash_flow": 68,
        "total_debt": 378,
        "net_debt": 235,
        "ebitda": 193,
        "interest_cover": 8.5,
        "gross_margin": 41.35,
        "return_on_equity": 24.9,
    }
    assert expected.items() <= standard(maker()).items()
    assert marked(maker()) == {}


def test_each_value_is_one_row_in_the_companys_own_words():
    found = [row for row in rows(maker()) if row["period_end"] == "2024-12-31"]
    assert [row["name"] for row in found[:3]] == ["Net sales", "Cost of goods sold", "Gross profit"]
    keys = [row["key"] for row in found if row["key"]]
    assert len(keys) == len(set(keys))
    (debt,) = (row for row in found if row["key"] == "net_debt")
    assert (debt["formula"], debt["months"], debt["source"]) == ("25 + 41 + 312 - 143", 0, "brindle.md")


def test_the_footing_tells_a_tax_credit_from_a_charge():
    assert standard(maker())["income_tax"] == 34
    assert standard(maker(), end="2023-12-31")["income_tax"] == -22


def test_copies_of_a_statement_are_passed_over():
    other = MAKER_INCOME.replace("1,040", "999")
    before = table(
        "Consolidated Results of Operations", years(2024, 2023), "Net sales|999|815\nGross profit|4|2"
    )
    after = table(f"Parent Company Only\n\n### {INCOME}", years(2024, 2023), other)
    assert standard(maker(before=before, after=after))["revenue"] == 1040


def test_a_total_that_does_not_foot_is_marked_and_kept_as_printed():
    document = maker(liabilities=MAKER_LIABILITIES.replace("Accounts payable|73", "Accounts payable|37"))
    assert marked(document) == {"Total current liabilities": "Does not foot: its parts add up to 103."}
    assert standard(document)["current_liabilities"] == 139


def test_rounding_is_not_a_fault():
    assert marked(maker(liabilities=MAKER_LIABILITIES.replace("payable|73", "payable|74"))) == {}


@pytest.mark.parametrize(
    ("changes", "empty"),
    [
        (
            {"liabilities": MAKER_LIABILITIES.replace("Commercial paper", "Warehouse facilities")},
            "total_debt",
        ),
        ({"income": MAKER_INCOME.replace("Gross profit", "Operating profit")}, "operating_income"),
        ({"income": "Net sales|900|700\nOther revenues|140|115\nNet income|95|109"}, "revenue"),
        ({"income": "Revenue|900|700\nCost of products sold|14|11\nMedical costs|700|600"}, "gross_profit"),
    ],
)
def test_a_line_in_doubt_stays_empty(changes, empty):
    assert empty not in standard(maker(**changes))
    assert "Left empty" in spread_of([maker(**changes)]).gaps[-1]


def test_a_bank_has_revenue_but_no_margin_that_it_does_not_report():
    income = """
        Total interest income|910|720
        Total interest expense|380|210
        Net interest income|530|510
        Provision for credit losses|40|35
        Total noninterest income|170|160
        Net income|210|205
        Preferred dividends|10|10
        Net income attributable to common shareholders|200|195
    """
    balance = """
        Cash and due from banks|400|380
        Loans|9,600|9,120
        Total assets|10,000|9,500
        Deposits|8,000|7,700
        Federal Home Loan Bank advances|500|400
        Long-term debt|600|550
        Total shareholders' equity|900|850
    """
    found = standard(
        filing(table(INCOME, years(2024, 2023), income), table(BALANCE, dates(2024, 2023), balance))
    )
    assert (found["revenue"], found["net_income"], found["equity"]) == (700, 210, 900)
    assert found.keys().isdisjoint({"cash", "total_debt", "gross_margin", "interest_cover"})


def older(rows="Net sales|820|640\nGross profit|288|230\nLoss on disposal|3|9", **named):
    return filing(table(INCOME, years(2023, 2022), rows, **named), name="older.md", entity="Brindle Tools")


def test_years_are_joined_and_a_later_filing_wins():
    for documents in ((older(), maker()), (maker(), older())):
        revenue = [(r["period"], r["value"], r["source"]) for r in rows(*documents) if r["key"] == "revenue"]
        assert revenue == [
            ("2022", 640e6, "older.md"),
            ("2023", 815e6, "brindle.md"),
            ("2024", 1040e6, "brindle.md"),
        ]
        assert marked(*documents) == {"Net sales": "Restated: older.md printed 820."}


def test_a_change_of_scale_is_no_restatement():
    thousands = older(
        "Net sales|815,240|640,100\nGross profit|288,310|230,500", scale="In thousands of US dollars"
    )
    assert marked(maker(), thousands) == {}
    assert standard(maker(), thousands, end="2023-12-31")["revenue_growth"] == 27.32


def test_quarters_years_to_date_and_years_are_kept_apart():
    columns = [f"{n} months ended June 30, {year}" for n in ("Three", "Six") for year in (2025, 2024)]
    quarterly = filing(
        table(INCOME, columns, "Net sales|300|250|580|480\nNet earnings|30|20|55|41"),
        table(BALANCE, ["June 30, 2025"], "Cash and cash equivalents|150\nTotal assets|900"),
        name="quarter.md",
    )
    quarter, half = (standard(maker(), quarterly, end="2025-06-30", months=[n]) for n in (3, 6))
    assert (quarter["revenue_growth"], half["revenue_growth"]) == (20, 20.83)
    assert "return_on_assets" not in quarter | half
    assert standard(maker(), quarterly)["revenue"] == 1040


def test_columns_of_changes_and_shares_of_sales_are_left_out():
    columns = [f"Brindle Inc. {name}" for name in years(2024, 2023)] + ["% of sales 2024", "Change"]
    found = rows(filing(table(INCOME, columns, "Net sales|300|250|100.0|50\nNet earnings|30|20|10.0|10")))
    assert [row["value"] for row in found if row["key"] == "revenue"] == [250e6, 300e6]


def test_years_of_52_and_53_weeks_follow_one_another():
    columns = ["53 weeks ended February 3, 2024", "52 weeks ended January 28, 2023"]
    retailer = filing(
        table(INCOME, columns, "Sales|1,100|1,000\nNet earnings|90|70"),
        table(BALANCE, ["February 3, 2024", "January 28, 2023"], "Cash|50|40\nTotal assets|950|850"),
    )
    found = standard(retailer, end="2024-02-03")
    assert (found["revenue_growth"], found["return_on_assets"]) == (10, 10)


def test_companies_stand_side_by_side_with_their_own_year_ends_and_currencies():
    columns = ["Year ended 30 June 2024", "Year ended 30 June 2023"]
    income = table(
        "Consolidated Income Statement",
        columns,
        "Revenue|70|60\nOperating profit|7|5",
        "In millions of euros",
    )
    (shown,) = side_by_side(spread_of([maker(), filing(income, entity="Brindle Foods plc", name="foods.md")]))
    assert [shown.heading(column) for column in shown.columns] == [
        ("Brindle Tools, Inc.", "Year to 31 Dec 2024", "USD million"),
        ("Brindle Foods plc", "Year to 30 Jun 2024", "EUR million"),
    ]
    (margin,) = (line for line in shown.lines if line.key == "operating_margin")
    assert [round(cell.value, 1) for cell in margin.cells] == [14.7, 10]


def test_a_short_papers_summary_is_spread():
    summary = table(
        "Highlights", years(2024, 2023), "Revenue|80|64\nCapital expenditure|5|4\nTotal assets|70|60"
    )
    assert {"capital_intensity": 6.25, "total_assets": 70}.items() <= standard(filing(summary)).items()


def test_a_file_with_no_statement_is_named():
    with pytest.raises(NoEvidence, match=r"cash flow statement was found in note\.md"):
        spread_of([filing("Sales were good.", name="note.md")])


def test_agents_get_the_passages_and_each_cells_address():
    index = spread_index([maker()], ["free_cash_flow"])
    assert "2024 68 million{r4c1 - -r5c1}" in index.text(lambda fact: "r{}c{}".format(*fact.at))
    assert ["Dividends paid" in excerpt.passage.text for excerpt in index.excerpts] == [True]


LABELS = "Revenue;Total revenue;Cost of sales;Net income;Total assets;Debt;Cash;Total;;Diluted;Other, net"
CELLS = st.sampled_from(["", "—", "0", "1", "(7)", "1,250", "3.14", "5%", "n/m"])
ROWS = st.lists(
    st.tuples(st.sampled_from(LABELS.split(";")), CELLS, CELLS).map("|".join), min_size=1, max_size=10
)


@settings(max_examples=40)
@given(ROWS, ROWS, st.sampled_from([years(2024, 2023), ["2024", "2024"], ["Q1 2024", "2023"]]))
def test_any_table_gives_values_that_its_facts_give_or_a_clear_error(income, balance, columns):
    document = filing(table(INCOME, columns, "\n".join(income)), table(BALANCE, columns, "\n".join(balance)))
    try:
        (company,) = spread_of([document]).companies
    except NoEvidence:
        return
    assert rows(document)
    for line in (line for shown in company.tables for line in shown.lines):
        for cell in (cell for cell in line.cells if cell and cell.expression):
            value = eval(cell.expression.format(*(f"({company.facts[n].value})" for n in cell.inputs)))
            assert value * (100 if line.unit == "%" else 1) == pytest.approx(cell.value)
