import re
import zipfile
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineWorkbook

from core.analysis.spread import spread_of
from core.export.spread_workbook import spread_workbook
from tests.analysis.filings import INCOME, MAKER_INCOME, maker, table, years

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "sources").glob("*annual*"))
PROMISED = "entity key name period period_end months value unit formula source page"


def test_json_has_a_row_for_each_value(footnote):
    result = footnote("spread", "--file", *EXAMPLES, "--json")
    assert all(set(PROMISED.split()) <= set(row) for row in result.json)
    capex = [
        row["value"] for row in result.json if (row["key"], row["period_end"]) == ("capex", "2025-12-31")
    ]
    assert (result.code, capex) == (0, [58_000_000, 19_600_000])
    assert not any(row["note"].startswith("Does not foot") for row in result.json)


def test_the_text_sets_companies_side_by_side(footnote):
    compared = footnote("spread", "--file", *EXAMPLES).out.partition("Side by side")[2]
    assert re.search(r"Gross margin +27.0% +19.0%", compared)


def test_the_workbook_has_live_formulas_sourced_inputs_and_inert_text(footnote, tmp_path):
    source, book = tmp_path / "brindle.md", tmp_path / "out.xlsx"
    source.write_text(table(INCOME, years(2024, 2023), MAKER_INCOME.replace("Selling, general", "=1+1")))
    assert footnote("spread", "--file", source, "--xlsx", book).code == 0
    with zipfile.ZipFile(book) as parts:
        income, measures = (parts.read(f"xl/worksheets/sheet{n}.xml").decode() for n in (1, 2))
        assert "brindle.md" in parts.read("xl/comments1.xml").decode()
    assert "<f>SUM(C5:C6)</f><v>430" in income
    assert "1+1" not in income
    assert "<f>'Income statement'!C9/-'Income statement'!C10</f><v>8.5</v>" in measures
    labels = [row[0] for row in CalamineWorkbook.from_path(book).get_sheet_by_index(0).to_python()]
    assert "=1+1 and administrative" in labels


def test_a_file_with_no_statement_is_an_error(footnote, tmp_path):
    (note := tmp_path / "note.md").write_text("Sales were good.")
    result = footnote("spread", "--file", note)
    assert (result.code, result.out) == (1, "")
    assert "note.md" in result.err


def test_the_workbook_never_replaces_a_source(footnote, report_file):
    before = report_file.read_bytes()
    assert footnote("spread", "--file", report_file, "--xlsx", report_file).code == 1
    assert report_file.read_bytes() == before


def test_the_workbook_calls_a_slide_a_slide():
    document = maker()
    paged = tuple(passage.model_copy(update={"page": 4}) for passage in document.passages)
    spread = spread_of([document.model_copy(update={"passages": paged})])
    with zipfile.ZipFile(BytesIO(spread_workbook(spread, {document.source.id: "results.pptx"}))) as book:
        assert "results.pptx, slide 4." in book.read("xl/comments1.xml").decode()
