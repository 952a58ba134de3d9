"""A spread as a workbook: a sheet for each table, with totals and measures as live formulas."""

from dataclasses import dataclass, field

from core.analysis.measures import MEASURES
from core.export.spread import Exhibit, SpreadColumn, exhibit, side_by_side
from core.export.workbook import Book, Sheet, number_format
from core.schemas.evidence import titled_page
from core.schemas.spread import Spread, SpreadCell, SpreadLine

_FIRST_ROW = 4
_Place = tuple[Sheet, int, int]


def spread_workbook(spread: Spread, titles: dict[str, str]) -> bytes:
    """`titles` names each source by its id."""
    book = Book(f"Spread of {', '.join(company.entity for company in spread.companies)}")
    writer = _Writer(titles)
    shown = [(compared.title, compared.title, compared) for compared in side_by_side(spread)]
    for company in spread.companies:
        short = f"{company.entity.split()[0][:11].rstrip(',')} " if len(spread.companies) > 1 else ""
        shown += [
            (short + t.title, f"{company.entity}: {t.title}", exhibit(company, t)) for t in company.tables
        ]
    sheets = [
        book.sheet(name, [58, *[17] * len(table.columns), 60], (_FIRST_ROW, 1)) for name, _, table in shown
    ]
    for sheet, (_, _, table) in zip(sheets, shown, strict=True):
        writer.place(sheet, table)
    for sheet, (_, title, table) in zip(sheets, shown, strict=True):
        writer.write(sheet, title, table)
    return book.content()


@dataclass
class _Writer:
    titles: dict[str, str]
    places: dict[tuple[int, int], _Place] = field(default_factory=dict)
    """Where each printed number goes, by its company and its fact."""

    def place(self, sheet: Sheet, table: Exhibit) -> None:
        for row, line in enumerate(table.lines, _FIRST_ROW):
            for n, cell in enumerate(line.cells):
                if cell and cell.fact is not None:
                    self.places[id(table.columns[n].company), cell.fact] = sheet, row, n + 1

    def write(self, sheet: Sheet, title: str, table: Exhibit) -> None:
        sheet.text(0, 0, title, "title")
        sheet.text(1, 0, table.caption, "note")
        sheet.text(_FIRST_ROW - 1, 0, "", "header")
        headings = [(", " if table.compares else " ").join(table.heading(column)) for column in table.columns]
        sheet.texts(_FIRST_ROW - 1, headings, "header_right", 1)
        for row, line in enumerate(table.lines, _FIRST_ROW):
            sheet.text(row, 0, line.name, "strong" if line.is_total or not line.cells else "plain")
            for n, cell in enumerate(line.cells):
                if cell:
                    self._cell((sheet, row, n + 1), table.columns[n], line, cell)
            if line.key in MEASURES:
                sheet.text(row, len(table.columns) + 1, f"  {MEASURES[line.key].definition}", "note")
        notes = (
            "Blue: as printed, with its file and page in the cell's note. Black: a formula.",
            "Shaded: restated, or does not foot.",
        )
        sheet.text(_FIRST_ROW + len(table.lines) + 1, 0, " ".join(notes), "note")

    def _cell(self, place: _Place, column: SpreadColumn, line: SpreadLine, cell: SpreadCell) -> None:
        sheet, row, at = place
        value, decimals = column.number(line, cell)
        code = number_format(decimals, line.unit if line.unit in ("%", "x") else "")
        printed = column.facts([] if cell.fact is None else [cell.fact])
        sources = [f"{titled_page(self.titles[fact.source_id], fact.page)}." for fact in printed]
        note, marked = " ".join([*sources, cell.note]), bool(cell.mark)
        if not cell.expression:
            sheet.input(row, at, value, code, note, doubtful=marked)
            return
        formula = self._formula(sheet, column, cell)
        if line.unit == "money" and column.scale != column.company.scale:
            formula = f"({formula})/{column.scale / column.company.scale:.0f}"
        value /= 100 if line.unit == "%" else 1
        sheet.formula(row, at, f"={formula}", value, code, note, total=line.is_total, doubtful=marked)

    def _formula(self, sheet: Sheet, column: SpreadColumn, cell: SpreadCell) -> str:
        places = [self.places[id(column.company), fact] for fact in cell.inputs]
        addresses = [own.address(row, at, sheet) for own, row, at in places]
        in_a_run = all(place == (sheet, places[0][1] + n, places[0][2]) for n, place in enumerate(places))
        if len(places) > 1 and in_a_run and "-" not in cell.expression and cell.fact is not None:
            return f"SUM({addresses[0]}:{addresses[-1]})"
        return cell.expression.replace(" ", "").format(*addresses)
