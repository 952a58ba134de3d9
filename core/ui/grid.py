"""A grid on the page, finished or filling."""

from markupsafe import Markup

from core.schemas.grid import CellStatus, GridCell, QuestionGrid
from core.ui.focus import Focus
from core.ui.markup import scrolling, tag
from core.ui.prose import sentence
from core.ui.wording import Label

_UNANSWERED: dict[CellStatus, Markup] = {
    "waiting": tag("span.note", "…"),
    "checking": Label("Checking", "blue").chip,
    "not stated": tag("span.note", "Not stated"),
}


def grid_table(grid: QuestionGrid) -> Markup:
    head = tag(
        "tr", tag("th"), *(tag("th", question, scope="col", dir="auto") for question in grid.questions)
    )
    rows = (
        tag("tr", tag("th", name, scope="row", dir="auto"), *map(_cell, cells))
        for name, cells in grid.rows.items()
    )
    return tag("figure.exhibit.answers", scrolling(tag("table", tag("thead", head), tag("tbody", *rows))))


def grid_blocks(grid: QuestionGrid) -> list[Markup]:
    notes = ["Click a figure or a note mark for its page."]
    statuses = {cell.status for cell in grid.cells}
    notes += ["“Not stated” means that no answer was found in the files."] * ("not stated" in statuses)
    notes += ["Resume asks again for the failed cells alone."] * ("failed" in statuses)
    return [grid_table(grid), tag("p.note", " ".join(notes))]


def _cell(cell: GridCell) -> Markup:
    if cell.status == "answered":
        shown = Markup().join(map(sentence, cell.claims))
    elif cell.status == "not verified":
        shown = tag("button.chip.red", "Not verified", data_open=Focus(claim=cell.claims[0].id))
    elif cell.status == "failed":
        shown = tag("span.chip.red", "Failed", title=cell.failure)
    else:
        shown = _UNANSWERED[cell.status]
    return tag("td", shown, data_question=cell.question, dir="auto")
