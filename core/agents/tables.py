"""The tables that agents write, and how code takes them in: each cell becomes a statement."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from core.agents.crew import Desk
from core.agents.statements import Statement, at_most, filled, plain, taken
from core.checking.references import Cited, Reference, as_cited, split_references, tie_to
from core.evidence.facts import facts_of, grid_of
from core.evidence.library import whole
from core.schemas.evidence import Excerpt
from core.schemas.report import ReportTable, TableCell

MOST_COPIED_ROWS = 60

TABLE_RULES = """\
A table's first column labels its rows. Its title or labels give units and scale, so a cell is short: \
1,438{P3.r7c1} or 10.1%{P3.r7c1 / P3.r1c1}, with a minus sign if it is negative. A cell of words ends \
with its passage: {P2}. Leave a cell empty if the passages lack it. To show a query's result, put its \
passage's id in `copy_of` and leave `columns` and `rows` empty."""


class TableText(BaseModel):
    title: str = at_most(characters=120)
    copy_of: str = ""
    columns: list[str] = []
    rows: list[list[str]] = []


@dataclass(frozen=True)
class TableDraft:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    cells: Mapping[tuple[int, int], Cited]
    section: str = ""


def take_tables(written: Iterable[TableText], desk: Desk, section: str = "") -> list[TableDraft]:
    tables = []
    for text in written:
        original = desk.crew.ledger.get(desk.handout.resolve([text.copy_of]))
        result = original and desk.crew.library.results.get(original[0].source.id)
        excerpts = whole(result) if result else original
        desk.crew.ledger.add(excerpts)
        table = copied(plain(text.title), excerpts) if excerpts and not text.rows else _written(text, desk)
        tables += [replace(table, section=section)] if table.cells else []
    return tables


def copied(title: str, excerpts: Sequence[Excerpt]) -> TableDraft:
    """The table that these passages are cut from, each number tied to its own cell."""
    columns: tuple[str, ...] = ()
    rows: list[tuple[str, ...]] = []
    cells = {}
    for excerpt in excerpts:
        if not (grid := grid_of(excerpt.passage)):
            continue
        for fact in facts_of(excerpt):
            if fact.at and fact.at[1] and not fact.hidden and len(rows) + fact.at[0] < MOST_COPIED_ROWS:
                row, place = grid.rows[fact.at[0]], (len(rows) + fact.at[0], fact.at[1])
                labels = f"{row[0]}, {grid.columns[fact.at[1]]}: "
                tie = tie_to(fact, row[fact.at[1]], len(labels))
                said = Cited(tie.figure, (fact.passage_id,), (Reference(len(tie.figure), tie.reference),))
                cells[place] = replace(as_cell(said, labels, title), ties=(tie,))
        columns, rows = grid.columns, [*rows, *grid.rows]
    cut = f" (the first {MOST_COPIED_ROWS} of {len(rows)} rows)" * (len(rows) > MOST_COPIED_ROWS)
    return TableDraft(title + cut, columns, tuple(rows[:MOST_COPIED_ROWS]), cells)


def cells_of(table: ReportTable) -> Iterator[tuple[TableCell, Cited]]:
    """A checked table's cells, as material to write from."""
    for cell in table.cells:
        start = len(cell.claim.text) - len(table.rows[cell.at[0]][cell.at[1]])
        yield cell, replace(as_cited(cell.claim), context=table.title, cell_at=start)


def as_cell(said: Cited, labels: str, title: str) -> Cited:
    """What a cell says, with the labels of its row and column before it."""
    references = tuple(Reference(at + len(labels), formula) for at, formula in said.references)
    return Cited(labels + said.text, said.passage_ids, references, context=title, cell_at=len(labels))


def _written(text: TableText, desk: Desk) -> TableDraft:
    title, *columns = (split_references(label, str, plain)[0] for label in (text.title, *text.columns))
    rows, cells = [], {}
    for number, written in enumerate(text.rows if columns else ()):
        row = [taken(Statement(text=cell), desk.handout) for cell in (*written, *[""] * len(columns))]
        row = row[: len(columns)]
        of_row = tuple(dict.fromkeys(id_ for cell in row for id_ in cell.passage_ids))
        for place, cell in enumerate(row):
            if place and any(map(str.isalnum, filled(cell.text))):
                cited = replace(cell, passage_ids=cell.passage_ids or of_row)
                cells[number, place] = as_cell(cited, f"{row[0].text}, {columns[place]}: ", title)
        rows.append(tuple(cell.text for cell in row))
    return TableDraft(title, tuple(columns), tuple(rows), cells)
