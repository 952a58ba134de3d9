"""A report as a Word document, with real headings, lists and tables."""

from io import BytesIO

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run

from core.export.layout import Bullets, Footnotes, Heading, Line, Paragraph, Part, Tabulation
from core.export.outline import outline
from core.export.wording import one_line, printable
from core.schemas.report import Report

_LINK_BLUE = RGBColor(0x1F, 0x4E, 0x9E)
_LONGEST_PROPERTY = 255
_TEXT_INCHES = 6.5


def report_word(report: Report) -> bytes:
    document = docx.Document()
    document.styles["Normal"].font.name = "Calibri"
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    properties = document.core_properties
    properties.title = one_line(report.title)[:_LONGEST_PROPERTY]
    properties.author, properties.comments = "Footnote", ""
    properties.created = properties.modified = report.created
    for part in outline(report):
        _add(document, part)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add(document: Document, part: Part) -> None:
    match part:
        case Heading(text, level):
            document.add_heading(one_line(text), level - 1)
        case Paragraph(line, warning):
            _write(document.add_paragraph(style="Intense Quote" if warning else None), line)
        case Bullets(lines):
            for line in lines:
                _write(document.add_paragraph(style="List Bullet"), line)
        case Tabulation():
            _add_table(document, part)
        case Footnotes(notes):
            for number, line in notes:
                _add_note(document.add_paragraph(), number, line)


def _add_table(document: Document, grid: Tabulation) -> None:
    if grid.title:
        document.add_paragraph(one_line(grid.title), style="Caption").paragraph_format.keep_with_next = True
    table = document.add_table(rows=1, cols=len(grid.header), style="Light List Accent 1")
    header = table.rows[0]
    header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # Repeats it on each page.
    for cell, name in zip(header.cells, grid.header, strict=True):
        cell.text = one_line(name)
    for row in grid.rows:
        for cell, line in zip(table.add_row().cells, row, strict=True):
            _write(cell.paragraphs[0], line)
    for index in grid.numeric:
        for cell in table.columns[index].cells:
            cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
    table.autofit = False
    for column, share in zip(table.columns, _shares(grid), strict=True):
        column.width = Inches(_TEXT_INCHES * share)
        for cell in column.cells:
            cell.width = column.width
    document.add_paragraph().paragraph_format.space_after = Pt(0)


def _shares(grid: Tabulation) -> list[float]:
    """Of the page's width, by each column's longest cell."""
    lengths = [
        min(40, max([len(name), *(sum(len(span.text) for span in line) for line in lines)])) + 4
        for name, *lines in zip(grid.header, *grid.rows, strict=True)
    ]
    return [length / sum(lengths) for length in lengths]


def _add_note(paragraph: WordParagraph, number: int, line: Line) -> None:
    mark = {qn("w:id"): str(number)}
    paragraph._p.append(OxmlElement("w:bookmarkStart", mark | {qn("w:name"): f"note{number}"}))
    paragraph.add_run(f"[{number}] ").bold = True
    paragraph._p.append(OxmlElement("w:bookmarkEnd", mark))
    _write(paragraph, line, size=Pt(9))


def _write(paragraph: WordParagraph, line: Line, size: Pt | None = None) -> None:
    for span in line:
        run = paragraph.add_run(f"[{span.text}]" if span.style == "note" else printable(span.text))
        run.font.size = size
        match span.style:
            case "strong":
                run.bold = True
            case "aside":
                run.italic = True
            case "flag":
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            case "note":
                run.font.superscript = True
                _link(paragraph, run, "w:anchor", f"note{span.text}")
            case "link":
                target = paragraph.part.relate_to(span.text, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                _link(paragraph, run, "r:id", target)


def _link(paragraph: WordParagraph, run: Run, attribute: str, target: str) -> None:
    """python-docx reads links but has no call to write one."""
    run.font.color.rgb = _LINK_BLUE
    link = OxmlElement("w:hyperlink", {qn(attribute): target})
    link.append(run._r)
    paragraph._p.append(link)
