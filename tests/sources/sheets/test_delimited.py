from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.schemas.errors import UnreadableFile
from core.sources.files import read_file
from core.sources.sheets import grid
from tests.sources.sheets.saving import as_csv

HEADER = ("Date", "Region", "Units", "Revenue")
ROWS = (
    ("2024-01-15", "Zürich, café", 1200, 15234.5),
    ("2024-02-03", "South", None, -980.25),
    ("2024-12-31", "North", 17, 1250300.75),
)


def tables(text):
    return read_file("sales.csv", text.encode() if isinstance(text, str) else text).tables


def table(text):
    [only] = tables(text)
    return only


def column(*cells, name="Value"):
    """The cells as read from a column of a file with semicolons."""
    found = table(as_csv([("Item", name), *((f"item {n}", cell) for n, cell in enumerate(cells))], ";"))
    return [row[1] for row in found.rows]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_separators_encodings_and_line_ends_give_the_same_table(separator, encoding, newline):
    found = table(as_csv([HEADER, *ROWS], separator, encoding, newline))
    assert (found.columns, found.rows) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([("Sales report",), ()], []),
        ([("Sales report", "", "", ""), ("Currency:", "EUR", "", ""), ("", "", "", "")], [(), ()]),
        ([("Prepared by", "Finance"), ("Run on", "2025-01-02"), ()], []),
        ([("# exported by the ledger",)], [(), ("Source: the ledger",)]),
        ([("```csv",)], [("```",)]),
        ([], [("Total", "", 1217, 1264555)]),
        ([], [("Grand Total", "", 1217, 1264555)]),
        ([], [("", "Total", 1217, 1264555)]),
        ([], [("Total (3 rows)", "", 1217, 1264555)]),
        ([], [("Total sales", "", 1217, 1264555)]),
        ([], [("", "", 1217, 1264555)]),
        ([], [(), HEADER]),
    ],
)
def test_what_stands_above_and_below_is_not_data(above, below):
    found = table(as_csv([*above, HEADER, ROWS[0], (), *ROWS[1:], *below]))
    assert (found.columns, found.rows) == (HEADER, ROWS)


def test_a_company_called_total_and_a_line_of_accounts_are_data():
    assert len(table("Company,Revenue\nShell,316\nBP,213\nTotal Energies,237\n").rows) == 3
    assert len(table("Company,Revenue\nShell,316\nTotal,237\nBP,213\n").rows) == 3


def test_subtotals_and_a_total_on_top_are_not_counted_twice():
    grouped = table("Shop,Units\na,1\nb,2\nNorth Total,3\nc,4\nd,5\nSouth Total,9\nGrand Total,12\n")
    assert grouped.rows == table("Shop,Units\nTotal,12\na,1\nb,2\nc,4\nd,5\n").rows
    assert sum(row[1] for row in grouped.rows) == 12


def test_a_first_row_that_counts_up_is_data():
    assert table("Region,A,B,C\nNorth,1,2,3\nSouth,5,7,9\n").rows[0] == ("North", 1, 2, 3)


def test_a_total_can_still_be_cited():
    reading = read_file("sales.csv", b"Year,Units\n2023,5\n2024,7\nTotal,12\n")
    assert reading.tables[0].rows == ((2023, 5), (2024, 7))
    assert "| Total | 12 |" in reading.blocks[-1].table


@pytest.mark.parametrize("units", [("", "", "(pcs)", "(EUR)"), ("-", "-", "pcs", "EUR")])
def test_a_title_and_a_row_of_units_are_kept(units):
    found = table(as_csv([("Sales in 2024",), HEADER, units, *ROWS]))
    assert (found.title, found.columns, found.rows) == ("Sales in 2024", HEADER, ROWS)
    assert found.units == ("", "", "pcs", "EUR")


def test_a_row_of_dashes_for_units_is_not_data():
    assert table(as_csv([HEADER, ("", "", "-", "-"), *ROWS])).rows == ROWS


def test_a_header_of_two_rows_names_each_column_by_both():
    found = table(",2023,,2024,\nRegion,Units,Revenue,Units,Revenue\nNorth,1,2,3,4\nSouth,5,6,7,8\n")
    assert found.columns == ("Region", "2023 Units", "2023 Revenue", "2024 Units", "2024 Revenue")


def test_years_are_a_header_only_above_other_numbers():
    assert table("Country,2022,2023\nSpain,1.4,1.6\nPeru,0.2,0.3\n").columns == ("Country", "2022", "2023")
    assert table("2022,1.4\n2023,1.6\n").rows == ((2022, 1.4), (2023, 1.6))


def test_two_tables_in_one_file_stay_apart():
    first, second = tables("Region,Units\nNorth,1\nSouth,2\n\nStaff\nTeam,Heads,Cost\nOps,4,9.5\nIT,2,7.5\n")
    assert first.rows == (("North", 1), ("South", 2))
    assert (second.title, second.columns) == ("Staff", ("Team", "Heads", "Cost"))


@pytest.mark.parametrize(
    "cells",
    [
        ("1,234.50", "-1,200"),
        ("1.234,50", "-1.200"),
        ("1\u202f234,5", "−1\xa0200"),
        ("1'234.5", "1'200-"),
        ("$1,234.50", "($1,200)"),
        ("1234,5 €", "-1200 €"),
        ("1.2345E+03", "-1.2e3"),
    ],
)
def test_number_spellings(cells):
    assert column(*cells) == [1234.5, -1200]


@pytest.mark.parametrize("mark", ["", "…", "..", "n/a", "NA", "-", "#DIV/0!", "NULL"])
def test_a_missing_value_is_blank_and_never_zero(mark):
    assert column("1", mark, "0") == [1, None, 0]


def test_text_among_numbers_is_blank_and_the_note_says_so():
    found = table("Item,Cost\na,1\nb,about 7\nc,3\n")
    assert found.rows[1] == ("b", None)
    assert '"about 7"' in found.notes[1]


def test_a_margin_among_amounts_leaves_the_column_numeric_and_can_still_be_cited():
    reading = read_file("a.csv", b'Line,FY2024\nRevenue,"1,200"\nCosts,(700)\nMargin,41.7%\n')
    assert reading.tables[0].rows == (("Revenue", 1200), ("Costs", -700), ("Margin", None))
    assert "| Margin | 41.7% |" in reading.blocks[-1].table


def test_one_column_with_decimal_commas_is_not_two():
    assert table("Value\n1,5\n2,25\n").rows == ((1.5,), (2.25,))


@pytest.mark.parametrize("text", ["Item,Cost\na,pending\nb,2\n", "Item,Q1,Q2\na,late,late\nb,2,4\nc,3,5\n"])
def test_a_first_row_without_figures_is_not_the_header(text):
    assert table(text).rows[0][:2] == ("a", None)


def test_codes_and_mixed_currencies_stay_text():
    assert column("02134", "10001") == ["02134", "10001"]
    assert column("$5", "€6") == ["$5", "€6"]


@pytest.mark.parametrize(
    "cells",
    [
        ("03/02/2024", "31/12/2024"),
        ("2/3/2024", "12/31/2024"),
        ("03.02.2024", "31.12.2024"),
        ("3 Feb 2024", "31-Dec-24"),
        ("February 3, 2024", "Dec 31st, 2024"),
        ("2024-02-03T00:00:00", "2024/12/31"),
        ("45325", "45657"),
    ],
)
def test_date_spellings(cells):
    assert column(*cells, name="Order date") == ["2024-02-03", "2024-12-31"]


def test_an_amount_to_date_is_no_date():
    assert column("45325", "45657", name="Sales to date") == [45325, 45657]


def test_spaces_that_look_alike_make_one_name():
    assert set(column("New York", "New\xa0York ", "New York\u200b")) == {"New York"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item;Cost\na;1.234\nb;5.678\n", r'row 2, column "Cost": "1.234" can mean 1.234 or 1234'),
        ("Day,Cost\n01/02/2024,1\n03/04/2024,2\n", "row 2.*2024-02-01 or 2024-01-02.*YYYY-MM-DD"),
        ("Item,Cost\na,1\nb,1,200\nc,3\n", "row 3 has 3 cells, but the header has 2"),
        ('Item,Cost\na,1\n"b,2\nc,3\n', "row 3: a quotation mark"),
        ("Item;Price;Units\na;2,5;12\nb;3,25;1,500\n", r'row 3, column "Units": "1,500" can mean'),
        ("Item,Cost\n", "no rows of data"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_place_and_the_cause(text, message):
    with pytest.raises(UnreadableFile, match=message):
        tables(text)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 10)
    with pytest.raises(UnreadableFile, match="more than 10 cells"):
        tables(as_csv([HEADER, *ROWS]))


@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    separator=st.sampled_from(",;\t"),
)
def test_any_amounts_in_any_locale_are_read_back(cents, marks, separator):
    spelled = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    rows = [(f"item {n}", "North", cell) for n, cell in enumerate(spelled)]
    found = table(as_csv([("Item", "Region", "Amount"), *rows], separator))
    assert [row[2] for row in found.rows] == [cent / 100 for cent in cents]


CELLS = ["", "", "a", "Total", "1", "2024", "1,5", "1.234", "(%)", "…", "Note:", "# x", "1/2/2024", '"', "$5"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=10))
def test_any_grid_gives_whole_tables_or_a_message(rows):
    with suppress(UnreadableFile):
        for found in tables(as_csv(rows)):
            assert {len(row) for row in found.rows} <= {len(found.columns)}
            assert len({name.lower() for name in found.columns}) == len(found.units) == len(found.notes)


def test_a_capital_t_is_a_trillion_and_a_small_one_a_tonne():
    assert column("3.4T", "950M", "1.5tn", "5MM") == [3.4e12, 950e6, 1.5e12, 5e6]
    assert table("Ship,Load\nAda,12t\nBea,7t\n").units == ("", "t")


@pytest.mark.parametrize("subtotal", ["{},Total", "Total {},", "Total for {},"])
def test_a_subtotal_that_names_its_group_is_not_counted_twice(subtotal):
    north, south = subtotal.format("North"), subtotal.format("South")
    text = (
        f"Region,City,Sales\nNorth,Leeds,1\nNorth,York,2\n{north},3\nSouth,Bath,5\nSouth,Hove,6\n{south},11"
    )
    assert [row[2] for row in table(text).rows] == [1, 2, 5, 6]


def test_a_statement_for_one_period_keeps_its_header_and_first_section():
    found = table("Profit and loss\n\n,FY2024\nIncome,\nSales,120\nFees,30\n\nPrinted on an accrual basis\n")
    assert (found.title, found.columns[1]) == ("Profit and loss", "FY2024")
    assert found.rows == (("Income", None), ("Sales", 120), ("Fees", 30))


@pytest.mark.parametrize("spelling", ["{}/1/{}", "01/{:02}/{}"])
def test_the_first_days_of_months_settle_the_order_of_a_date(spelling):
    def read(name, *months):
        return column(*(spelling.format(*month) for month in months), name=name)[-1]

    assert read("Month", (1, 2024), (2, 2024)) == "2024-02-01"
    assert read("Date", *((month, 2024) for month in range(1, 13))) == "2024-12-01"
    assert read("Date", (7, 2023), (10, 2023), (1, 2024), (4, 2024)) == "2024-04-01"
    with pytest.raises(UnreadableFile, match="can mean"):
        read("Date", (1, 2024), (2, 2024), (3, 2024))


@pytest.mark.parametrize(
    "rows",
    ["Acme,undisclosed\nBeta,120\nCeta,90", "Acme,~50\nBeta,120\nCeta,90", "A,Agilent\nMMM,3M\nX,US Steel"],
)
def test_two_columns_keep_their_header_when_the_first_value_is_no_number(rows):
    found = table(f"Company,Value\n{rows}")
    assert (found.columns, len(found.rows)) == (("Company", "Value"), 3)


def test_a_code_guarded_against_excel_is_the_code():
    assert table('Zip,Sales\n="02134",5\n="10001",6\n').rows == (("02134", 5), ("10001", 6))


def test_tables_side_by_side_are_parted_but_a_spacer_column_parts_nothing():
    left, right = tables("Region,Sales,,Product,Units\nN,1,,A,5\nS,2,,B,6\nTotal,3,,C,7\n,,,D,8\n")
    assert (left.rows, right.rows) == ((("N", 1), ("S", 2)), (("A", 5), ("B", 6), ("C", 7), ("D", 8)))
    spaced = table("Region,Sales,,Owner,Staff\nN,1,,Ana,5\nS,2,,Ben,6\nTotal,3,,,\n")
    assert spaced.rows == (("N", 1, "Ana", 5), ("S", 2, "Ben", 6))


def test_a_header_in_small_letters_is_not_taken_for_data():
    assert table("Ticker,ACME\nYear,close\n2023,5\n2024,6\n").columns == ("Year", "close")
