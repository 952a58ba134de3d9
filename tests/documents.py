"""Small PDF and Word files, made as the tests need them."""

import io

import docx
from reportlab.pdfgen.canvas import Canvas

from core.evidence.passages import cut
from core.sources.files import read_file

COLUMNS = (380, 460, 540)


def pdf(*pages, sideways=False, **options):
    """A page is a list of lines: text, "# " and a bold title, or a row's label and its cells."""
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=(842, 842), **options)
    for lines in pages:
        if sideways:
            canvas.translate(842, 0)
            canvas.rotate(90)
        for n, line in enumerate(lines):
            _draw(canvas, line, 780 - 14 * n)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def _draw(canvas, line, y):
    if callable(line):
        line(canvas)
        return
    label, *cells = [line] if isinstance(line, str) else line
    canvas.setFont("Helvetica-Bold" if label.startswith("# ") else "Helvetica", 10)
    canvas.drawString(60, y, label.removeprefix("# "))
    for right, cell in zip(COLUMNS, cells, strict=False):
        canvas.drawRightString(right, y, cell)


def word(write):
    document, out = docx.Document(), io.BytesIO()
    write(document)
    document.save(out)
    return out.getvalue()


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def document(text, name="notes.md"):
    return cut(read_file(name, text.encode()))


def annual_report(company="Alder Mills Inc.", year=2024, revenue="1,452.4"):
    """The discussion repeats the statements' labels over a segment's figures, as real filings do."""
    years = ("", str(year), str(year - 1))
    cover = [
        f"For the fiscal year ended December 31, {year}",
        "",
        f"# {company}",
        "",
        "(Exact name of registrant as specified in its charter)",
    ]
    discussion = [
        "# Timber segment",
        "",
        "Timber sales rose because builders ordered more beams for schools.",
        "",
        "(in millions)",
        years,
        ("Net sales", "$611.8", "$540.3"),
        ("Operating income", "71.5", "60.9"),
    ]
    income = [
        "# Consolidated Statements of Operations",
        "(in millions)",
        years,
        ("Net sales", f"${revenue}", "$1,146.2"),
        ("Cost of sales", "901.7", "755.0"),
        ("Operating income", "203.3", "150.1"),
        ("Net income", "140.6", "98.4"),
    ]
    cash = [
        "# Consolidated Statements of Cash Flows",
        "(in millions)",
        years,
        ("Depreciation and amortization", "$44.1", "$41.9"),
        ("Net cash provided by operating activities", "260.2", "188.8"),
        ("Purchases of property, plant and equipment", "(87.1)", "(64.6)"),
    ]
    return cut(read_file(f"{company.split()[0]}-{year}.pdf", pdf(cover, discussion, income, cash)))
