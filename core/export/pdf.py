"""A report as a PDF, with its tables, charts and notes."""

import threading
from collections.abc import Iterator
from io import BytesIO
from itertools import zip_longest
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, SimpleDocTemplate, Table

from core.export.layout import Bullets, Charts, Footnotes, Heading, Line, Paragraph, Part, Span, Tabulation
from core.export.outline import outline
from core.export.pdf_charts import drawing
from core.export.pdf_text import BODY, MISSING, MUTED, RULE, SMALL, drawable, load_fonts, paragraph
from core.export.wording import one_line
from core.schemas.report import Report

_MARGIN = 56
_WIDTH = A4[0] - 2 * _MARGIN - 12
_MOST_COLUMNS = 9
_TITLE = ParagraphStyle("title", BODY, fontName="Serif-strong", fontSize=21, leading=26, spaceAfter=6)
_HEADING = ParagraphStyle("heading", _TITLE, fontSize=13, leading=17, spaceBefore=12, spaceAfter=4)
_CAPTION = ParagraphStyle("caption", SMALL, fontName="Sans-strong", fontSize=10, spaceBefore=6, spaceAfter=2)
_ITEM = ParagraphStyle("item", BODY, leftIndent=14, bulletIndent=3, bulletFontName="Sans", spaceAfter=4)
_SMALL_ITEM = ParagraphStyle("small item", _ITEM, fontName="Sans", fontSize=9, leading=12, spaceAfter=3)
_WARNING = ParagraphStyle(
    "warning", SMALL, backColor=HexColor("#fdf0d5"), borderPadding=5, spaceBefore=8, spaceAfter=10
)
_ASIDE = ParagraphStyle("aside", SMALL, spaceAfter=10)
_NUMBER = ParagraphStyle("number", SMALL, alignment=TA_RIGHT)
_UNDRAWN = f"{MISSING} stands for a character that this PDF's fonts lack. The Word download has them all."
# ReportLab's fonts are shared by all documents, and keep state while one is written.
_WRITING = threading.Lock()


def report_pdf(report: Report) -> bytes:
    file = BytesIO()
    margins: dict[str, Any] = dict.fromkeys(
        ("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN
    )
    document = SimpleDocTemplate(
        file, pagesize=A4, title=one_line(report.title), author="Footnote", **margins
    )
    parts = outline(report)

    def footer(canvas: Canvas, _: object) -> None:
        canvas.setFont("Sans", 8)
        canvas.setFillColor(MUTED)
        canvas.drawString(_MARGIN + 6, 32, drawable(report.title)[:100])
        canvas.drawRightString(A4[0] - _MARGIN - 6, 32, str(canvas.getPageNumber()))

    with _WRITING:
        load_fonts()
        story = [flowable for part in parts for flowable in _flowables(part)]
        if MISSING in drawable(" ".join((report.title, *(claim.text for claim in report.claims)))):
            story.insert(1, paragraph([Span(_UNDRAWN)], _WARNING))
        document.build(story, onFirstPage=footer, onLaterPages=footer)
    return file.getvalue()


def _flowables(part: Part) -> Iterator[Flowable]:
    match part:
        case Heading(text, 1):
            yield paragraph([Span(text)], _TITLE)
        case Heading(text):
            yield CondPageBreak(90)
            yield paragraph([Span(text)], _HEADING)
        case Paragraph(line, warning, small):
            yield paragraph(line, _WARNING if warning else _ASIDE if small else BODY)
        case Bullets(lines, small):
            yield from (paragraph(line, _SMALL_ITEM if small else _ITEM, bullet="•") for line in lines)
        case Tabulation():
            yield from _tables(part)
        case Charts(charts):
            drawn = [drawing(chart, _WIDTH / 2 - 6) for chart in charts]
            pairs = list(zip_longest(drawn[::2], drawn[1::2], fillvalue=""))
            yield Table(pairs, _WIDTH / 2, style=[("LEFTPADDING", (0, 0), (-1, -1), 0)], spaceBefore=8)
        case Footnotes(notes):
            yield from (paragraph(line, SMALL, f'<a name="note{n}"/>[{n}] ') for n, line in notes)


def _tables(grid: Tabulation) -> Iterator[Flowable]:
    """A table that is too wide goes on below, with its first column again."""
    yield CondPageBreak(90)
    if grid.title:
        yield paragraph([Span(grid.title)], _CAPTION)
    header = tuple((Span(name, "strong"),) for name in grid.header)
    rows = [(*row, *[()] * len(header))[: len(header)] for row in (header, *grid.rows)]
    for start in range(1, max(2, len(header)), _MOST_COLUMNS - 1):
        shown = [0, *range(start, len(header))][:_MOST_COLUMNS]
        cells = [[paragraph(row[c], _NUMBER if c in grid.numeric else SMALL) for c in shown] for row in rows]
        widths = [min(190, max(_width(row[c]) for row in rows)) + 30 for c in shown]
        style: list[Any] = [
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
            ("LINEBELOW", (0, 0), (-1, 0), 0.7, MUTED),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
            ("LEFTPADDING", (0, 0), (0, -1), 0),
            ("RIGHTPADDING", (0, 0), (-1, -1), 2),
        ]
        shares = [_WIDTH * width / sum(widths) for width in widths]
        yield Table(cells, shares, style=style, repeatRows=1, splitInRow=1, spaceAfter=6)


def _width(line: Line) -> float:
    return stringWidth(drawable("".join(span.text for span in line)), "Sans", SMALL.fontSize)
