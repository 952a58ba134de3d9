from datetime import date

import pytest

from core.schemas.errors import UnreadableFile
from core.sources import sheets
from core.sources.files import read_file
from tests.sources.sheets.saving import as_xls, as_xlsx, price_workbook

SALES = [("Sales",), (), ("Day", "Region", "Units"), (date(2024, 2, 3), "Zürich", 12), (None, "South", 0.5)]


@pytest.mark.parametrize("save", [as_xlsx, as_xls])
def test_each_sheet_is_a_table(save):
    first, second = read_file("book", save({"North": SALES, "Empty": [], "South": SALES[2:]})).tables
    assert (first.name, first.title, second.name) == ("North", "Sales", "South")
    assert first.rows == second.rows == (("2024-02-03", "Zürich", 12), (None, "South", 0.5))


def test_a_table_need_not_start_in_the_corner():
    moved = [(), (), *((None, None, *row) for row in SALES)]
    assert (
        read_file("a.xlsx", as_xlsx({"S": moved})).tables == read_file("a.xlsx", as_xlsx({"S": SALES})).tables
    )


def test_notes_go_with_the_columns_that_they_are_about():
    nominal, real = read_file("prices.xlsx", price_workbook()).tables
    assert nominal.columns == real.columns == ("Year", "Oil, North Sea", "Poultry **", "Logs, Gabon")
    assert nominal.units == ("", "$/bbl", "$/kg", "$/m3")
    assert ("nominal" in nominal.title, "real 2010" in real.title) == (True, True)
    assert nominal.notes == (
        "",
        "",
        "Poultry changed from Canada to Chile in 2021.",
        "Logs (Africa), okoume, free on board, Libreville, Gabon.",
    )


def test_a_footnote_goes_with_the_column_that_bears_its_mark():
    rows = [("Year", "Sales*", "Staff"), (2023, 5, 9), (2024, 7, 11), (), ("* Without the Asian business",)]
    assert read_file("a.xlsx", as_xlsx({"S": rows})).tables[0].notes == (
        "",
        "Without the Asian business.",
        "",
    )


def test_every_printed_part_of_a_sheet_carries_its_title_units_and_notes():
    blocks = read_file("prices.xlsx", price_workbook()).blocks
    [part] = [
        b.table for b in blocks if b.table and "real 2010" in b.table and "Poultry ** ($/kg)" in b.table
    ]
    assert "from Canada to Chile" in part


def test_a_merged_label_names_every_row_that_it_spans_but_a_merged_amount_counts_once():
    rows = [("Region", "Shop", "Rent"), ("North", "a", 10), (None, "b"), ("South", "c", 7)]
    book = as_xlsx({"S": [(), *((None, *row) for row in rows)]}, merged=["B3:B4", "D3:D4"])
    assert read_file("a.xlsx", book).tables[0].rows == (
        ("North", "a", 10),
        ("North", "b", None),
        ("South", "c", 7),
    )


def test_formulas_that_were_never_calculated_are_reported():
    book = as_xlsx({"S": [("Item", "Net", "Gross"), ("a", 10, "=B2*1.2"), ("b", 20, "=B3*1.2")]})
    assert "formulas with no saved result" in read_file("a.xlsx", book).source.caveats[0]


def test_hidden_sheets_are_named_and_not_read():
    reading = read_file("a.xlsx", as_xlsx({"Shown": SALES, "Old": SALES}, hidden=["Old"]))
    assert [table.name for table in reading.tables] == ["Shown"]
    assert reading.source.caveats == ("Hidden sheets were not read: Old.",)


def test_a_long_sheet_says_how_much_of_it_search_covers(monkeypatch):
    monkeypatch.setattr(sheets, "SEARCHABLE_CELLS", 20)
    reading = read_file("a.xlsx", as_xlsx({"S": [("Item", "Cost"), *((f"i{n}", n) for n in range(50))]}))
    assert len(reading.tables[0].rows) == 50
    assert "Search covers the first 10" in reading.blocks[1].text


def test_a_stray_cell_in_the_far_corner_is_refused_before_memory_is_taken():
    with pytest.raises(UnreadableFile, match="stray cell"):
        read_file("a.xlsx", as_xlsx({"S": [*SALES, *[()] * 20_000, {"XFD": 1}]}))


@pytest.mark.parametrize("save", [as_xlsx, as_xls])
def test_a_workbook_cut_short_is_refused(save):
    content = save({"S": SALES})
    with pytest.raises(UnreadableFile, match="damaged"):
        read_file("book", content[: len(content) // 2])


@pytest.mark.parametrize(
    ("shown_as", "unit", "values"),
    [
        ("0%", "%", [7, -12.345]),
        ("0.0%;[Red](0.0%)", "%", [7, -12.345]),
        ('0.0"%"', "%", [0.07, -0.12345]),
        ("0.0_%", "", [0.07, -0.12345]),
    ],
)
def test_a_cell_shown_as_a_percentage_is_read_as_one(shown_as, unit, values):
    rows = [(), (None, "Segment", "Margin"), (None, "Tools", 0.07), (None, "Parts", -0.12345)]
    saved = as_xlsx({"R&D": rows}, formats=dict.fromkeys(("C2", "C3", "C4", "C9"), shown_as))
    (table,) = read_file("a.xlsx", saved).tables
    assert (table.units[1], [row[1] for row in table.rows]) == (unit, values)


def test_a_sheet_of_words_does_not_take_its_own_header_for_a_note():
    people = [("Name", "Role"), ("Ana", "Chair"), ("Ben", "Clerk")]
    assert read_file("a.xlsx", as_xlsx({"S": SALES, "People": people})).tables[1].notes == ("", "")
