"""The page of a PDF as it is printed, with the cell or sentence highlighted."""

from base64 import b64encode
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from core.evidence.facts import grid_of
from core.export.printed import Box, PrintedPage, Sought, printed_page
from core.schemas.errors import NotFound
from core.schemas.evidence import Passage
from core.schemas.facts import Fact
from core.schemas.runs import Upload
from core.service import get_service
from core.ui.focus import Focus
from core.ui.highlight import quoted_rows
from core.ui.markup import scrolling, tag


@dataclass(frozen=True)
class Originals:
    """The files behind a report, as far as its reader may see them."""

    load: Callable[[str, int], Upload]
    """Takes a source's id and a page. Raises NotFound if it is gone, or not for this reader."""
    cited_only: bool = False

    @classmethod
    def owned(cls, owner: str) -> "Originals":
        return cls(lambda source_id, _page: get_service().original(owner, source_id))

    @classmethod
    def shared(cls, token: str) -> "Originals":
        return cls(partial(get_service().shared_original, token), cited_only=True)


def original(
    originals: Originals,
    passage: Passage,
    quotes: Sequence[str],
    facts: Sequence[Fact],
    focus: Focus,
    cited: Collection[int],
) -> list[Markup]:
    """Nothing for a source that is no PDF. `cited` holds the pages of this source that the report cites."""
    if not (number := passage.page and (focus.page or passage.page)):
        return []
    try:
        file = originals.load(passage.source_id, number)
    except NotFound:
        return []
    page = printed_page(file, number, _sought(passage, quotes, facts) if number == passage.page else ())
    if page is None:
        return []
    allowed = sorted(cited) if originals.cited_only else range(1, page.pages + 1)

    def turn(words: str, to: int | None) -> Markup:
        target = to and focus.model_copy(update={"page": to})
        return tag("button.turn", words, data_open=target, disabled=None if to else "")

    bar = tag(
        "div.pager",
        turn("‹ Previous", max((n for n in allowed if n < number), default=None)),
        tag("span", f"Page {number} of {page.pages}, as printed"),
        turn("Next ›", min((n for n in allowed if n > number), default=None)),
    )
    notes = [
        tag("p.note", "A shared link shows only the pages that the report cites.")
    ] * originals.cited_only
    if number != passage.page:
        notes.append(tag("p.note", turn(f"Back to page {passage.page}", passage.page)))
    return [bar, scrolling(_picture(page, number), "sheet"), *notes]


def _sought(passage: Passage, quotes: Sequence[str], facts: Sequence[Fact]) -> list[Sought]:
    grid = grid_of(passage)
    sought = []
    for fact in facts:
        if fact.at and grid:
            row, column = grid.rows[fact.at[0]], fact.at[1]
            sought.append(Sought(row, fact.printed, row[:column].count(row[column])))
        else:
            sought.append(Sought([fact.label], fact.printed))
    rows = [Sought(list(filter(None, grid.rows[n]))) for n in quoted_rows(grid, quotes)] if grid else []
    return sought or rows or [Sought([quote]) for quote in quotes]


def _picture(page: PrintedPage, number: int) -> Markup:
    """The picture travels inside the page, so that it has no address that another could fetch."""
    width, height = page.size

    def over(kind: str, box: Box) -> Markup:
        across = f"left:{box.left / width:.3%};width:{(box.right - box.left) / width:.3%}"
        return tag(
            kind, style=f"{across};top:{box.top / height:.3%};height:{(box.bottom - box.top) / height:.3%}"
        )

    source = f"data:image/webp;base64,{b64encode(page.webp).decode()}"
    return tag(
        "div.paper",
        tag("img", src=source, width=width, height=height, alt=f"Page {number} as printed"),
        *(over("mark", box) for box in page.lines),
        *(over("mark.figure", box) for box in page.numbers),
    )
