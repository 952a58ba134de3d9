import pypdfium2
import pytest

from core.export.pdf import report_pdf
from core.schemas.report import ReportTable
from tests.reports import claim, hostile_report, sample_report, site_report
from tests.tied_reports import tied_report


def text(report):
    pages = pypdfium2.PdfDocument(report_pdf(report))
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def test_a_pdf_has_the_tables_charts_and_notes():
    written = text(tied_report())
    assert "Operating margin 10.1% −8.7% −14.7%" in written
    assert "Alder Robotics · USD million" in written
    assert "[2] “Service revenue rose from $5M to $7M.” alder-annual-report-2024.pdf, page 4." in written


def test_european_text_and_currency_signs_are_drawn_and_other_scripts_are_owned_up_to():
    words = "Łódź, Győr, İzmir, Αθήνα, Київ: −€5, £6, ¥7, ₹8"
    assert words in text(tied_report(summary=(claim("c", words),)))
    assert "stands for a character" not in text(tied_report(summary=(claim("c", words),)))
    assert "stands for a character" in text(tied_report(summary=(claim("c", "東京"),)))


@pytest.mark.parametrize("report", [sample_report(), tied_report(), site_report()])
def test_text_never_becomes_markup(report):
    typed = '<img src="x.png"/> </font> &amp;'
    assert typed in text(hostile_report(typed, report))


def test_a_very_wide_table_and_a_very_long_cell_lose_nothing():
    columns = tuple(f"Q{n}" for n in range(20))
    table = ReportTable(
        title="Wide", columns=columns, rows=(("word " * 900, *(f"{n}.5" for n in range(19))),)
    )
    assert {*columns, "0.5", "18.5"} <= set(text(tied_report(tables=(table,))).split())
