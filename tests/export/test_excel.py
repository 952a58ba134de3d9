from io import BytesIO

import openpyxl
import pytest

from core.export.excel import report_excel
from core.export.live import shown_number
from tests.reports import hostile_report, sample_report, site_report
from tests.tied_reports import cell, margin, tabulated, tie, tied_report


def workbook(report, **options):
    return openpyxl.load_workbook(BytesIO(report_excel(report)), **options)


def derived(figure, formula, value, *facts):
    table = tabulated("T", ("", "2024"), {"Measure": [tie(figure, *facts, formula=formula, value=value)]})
    return workbook(tied_report(tables=(table,)))["T"]


def test_inputs_are_blue_sourced_numbers_and_derived_cells_are_formulas_over_them():
    sheet = workbook(tied_report())["Results, $ million"]
    assert [c.value for c in sheet[6]] == ["Operating income", 41.7, -30.5, -44]
    assert sheet["C6"].font.color.rgb == "FF0000FF"
    assert sheet["C6"].comment.text.startswith("alder-annual-report-2024.pdf, page 2: Operating income, 2023")
    assert (sheet["C7"].value, sheet["C7"].font.color.theme) == ("=C6/C5", 1)
    assert "0.0%" in sheet["C7"].number_format
    cached = workbook(tied_report(), data_only=True)[sheet.title]["C7"].value
    assert cached == pytest.approx(-30.5 / 351)


def test_inputs_that_the_table_lacks_are_listed_below_it_and_scales_are_bridged():
    sheet = derived("$0.4bn", "avg(412.6, 351.0)", 381.8e6, cell(0, 1), cell(0, 2))
    assert (sheet["B5"].value, sheet["B8"].value, sheet["B9"].value) == ("=(AVERAGE(B8,B9))/1000", 412.6, 351)
    assert "page 2" in sheet["C8"].value


def test_inputs_of_different_scales_are_added_in_whole_units():
    billions = cell(0, 2).model_copy(update={"printed": "1.2", "value": 1.2e9, "scale": 1e9, "step": 1e8})
    sheet = derived("1,612.6", "412.6 + 1.2", 1612.6e6, cell(0, 1), billions)
    assert sheet["B5"].value == "=((B8*1000000)+(B9*1000000000))/1000000"


@pytest.mark.parametrize("formula", ['41.7 / 412.6 + WEBSERVICE("x")', "41.7 * 412.6"])
def test_a_formula_that_is_not_arithmetic_or_gives_another_value_is_not_written(formula):
    figure = margin("10.1%", 1)
    assert derived("10.1%", formula, figure.value, *figure.facts)["B5"].data_type == "n"


@pytest.mark.parametrize("text", ["12,5", "5 to 7", "n/a", "1.234,5"])
def test_what_is_not_plainly_one_number_stays_text(text):
    assert shown_number(text, 12.5) is None


@pytest.mark.parametrize("report", [sample_report(), tied_report(), site_report()])
def test_text_never_becomes_a_formula_or_a_link(report):
    book = workbook(hostile_report('=HYPERLINK("http://a.test/[x]")', report))
    cells = [c for sheet in book for row in sheet.iter_rows() for c in row]
    assert {c.data_type for c in cells if "HYPERLINK" in str(c.value)} == {"s"}
    assert not any(c.hyperlink for c in cells)
