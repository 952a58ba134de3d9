"""A grid as rows, as text and as a workbook."""

from core.export.json import json_file
from core.export.live import LiveTable
from core.export.workbook import Book, Style
from core.schemas.evidence import titled_page
from core.schemas.grid import GridCell, QuestionGrid
from core.schemas.report import Report, ReportTable, TableCell


def grid_rows(report: Report) -> list[dict[str, object]]:
    titles = {source.id: source.title for source in report.sources}
    return [
        {
            "source": cell.source,
            "question": cell.question,
            "answer": cell.answer,
            "verdict": cell.verdict,
            "citations": [
                {"source": titles[c.source_id], "source_id": c.source_id, "quote": c.quote, "page": c.page}
                for claim in cell.claims
                for c in claim.citations
            ],
        }
        for cell in _grid(report).cells
    ]


def grid_json(report: Report) -> bytes:
    return json_file(grid_rows(report))


def grid_text(report: Report) -> str:
    lines = []
    for name, cells in _grid(report).rows.items():
        lines.append(f"## {name}")
        for cell in cells:
            places = _places(cell, report)
            lines.append(f"{cell.question}\n  {_flagged(cell)}{places and f' ({places})'}")
    return "\n\n".join(lines)


def grid_workbook(report: Report) -> bytes:
    """The answers as text, their figures as numbers, and the words that they rest on."""
    grid, book = _grid(report), Book(report.title)
    sheet = book.sheet("Grid", [32, *[48] * len(grid.questions)], frozen=(1, 1))
    sheet.texts(0, ["", *grid.questions], "header")
    for row, (name, cells) in enumerate(grid.rows.items(), 1):
        sheet.text(row, 0, name, "strong")
        for column, cell in enumerate(cells, 1):
            style: Style = "wrapped" if cell.status == "answered" else "note"
            sheet.text(row, column, _flagged(cell), style, cell.failure or _places(cell, report))
    sources = {source.id: source for source in report.sources}
    if (figures := _figures(grid)).rows:
        LiveTable(book.sheet("Figures", [32, 48, 40, 24, 18], frozen=(1, 1)), figures, sources, top=0).write()
    sheet = book.sheet("Citations", [32, 48, 32, 90], frozen=(1, 1))
    sheet.texts(0, ["Row", "Question", "Source", "Quotation"], "header")
    cited = [(cell, c) for cell in grid.cells for claim in cell.claims for c in claim.citations]
    for row, (cell, citation) in enumerate(cited, 1):
        place = titled_page(sources[citation.source_id].title, citation.page)
        sheet.texts(row, [cell.source, cell.question, place, citation.quote], "wrapped")
    return book.content()


def _grid(report: Report) -> QuestionGrid:
    assert report.grid
    return report.grid


def _flagged(cell: GridCell) -> str:
    return cell.answer + " [needs context]" * (cell.verdict == "needs_context")


def _places(cell: GridCell, report: Report) -> str:
    titles = {source.id: source.title for source in report.sources}
    places = (titled_page(titles[c.source_id], c.page) for claim in cell.claims for c in claim.citations)
    return "; ".join(dict.fromkeys(places))


def _figures(grid: QuestionGrid) -> ReportTable:
    """A row for each figure of each answer."""
    rows: list[tuple[str, ...]] = []
    cells = []
    for cell in (cell for cell in grid.cells if cell.status == "answered"):
        for claim, tie in ((c, t) for c in cell.claims for t in c.ties):
            alone = tie.model_copy(update={"start": 0, "end": len(tie.figure)})
            own = claim.model_copy(update={"text": tie.figure, "ties": (alone,)})
            cells.append(TableCell(at=(len(rows), 4), claim=own))
            rows.append((cell.source, cell.question, tie.label, tie.period, tie.figure))
    columns = ("Row", "Question", "Line", "Period", "Figure")
    return ReportTable(title="Figures", columns=columns, rows=tuple(rows), cells=tuple(cells))
