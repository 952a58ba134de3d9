"""HTML tables as plain grids, including those of filings, which spread one figure over several cells."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lxml.html import HtmlElement

from core.schemas.evidence import Cell, Grid, Table, Tag
from core.sources.html import xbrl
from core.sources.reading.statements import SCALE

MAX_COLUMNS = 200
MAX_HEADER_ROWS = 6
PROSE_CELL = 600
CURRENCY = re.compile(r"\(?(?:US|[AC])?[$€£¥]\s*\(?|\(")
CLOSING = re.compile(r"\)?\s*(?:%|pts?|bps|x)?\s*\)?(?:\s*\([a-z]\)|\*+)?")
MARKS = re.compile(r"(?:\(\w{1,2}\),? ?)+|\d")
FIGURE = re.compile(r"[^\w]{0,4}\d[\d.,\s]*(?:[^\w]{0,3}|[a-zA-Z]{1,2})(?: ?\(\w\))*")
YEAR = re.compile(r"(19|20)\d\d\s*(\(\w\)|\*|[AEF])?")
NUMBER = re.compile(r"([-−(]?)[$€£¥]?([-−(]?)((?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)\)?%?\)?")
MISSING = {"", "-", "–", "—", "n/a", "na", "…", "$—"}


# Old filings write dashes and quotes by their Windows codes, and the Symbol font has a minus of its own.
_CHARACTERS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)} | {
    0xF02D: "−",
    0x200B: "",
    0xFEFF: "",
    0xAD: "",
}


@dataclass(eq=False)
class HtmlCell:
    """A cell. One that spans stands in the grid several times, and is told from its equals by identity."""

    text: str
    heads: bool = False
    tag: Tag | None = None
    is_mark: bool = False


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_CHARACTERS)).split())


def grid_text(grid: Grid) -> str:
    rows = (grid.columns, *grid.rows)
    return "\n".join((*grid.caption, *(" | ".join(filter(None, row)) for row in rows if any(row))))


def data_table(grid: Grid, name: str) -> Table:
    """The grid as SQL can query it."""
    names: dict[str, None] = {}
    for number, title in enumerate(grid.columns, 1):
        names[f"{title} ({number})" if title in names else title or f"Column {number}"] = None
    columns = [_typed(column) for column in zip(*grid.rows, strict=True)]
    rows = tuple(zip(*columns, strict=True))
    return Table(name=name, title=" ".join(grid.caption), columns=tuple(names), rows=rows)


def has_figures(grid: Grid) -> bool:
    return sum(any(map(_is_figure, row[1:])) for row in grid.rows) >= max(2, len(grid.rows) / 2)


def read_grid(table: HtmlElement, tags: Mapping[HtmlElement, Tag]) -> Grid | None:
    """The table's data, or None for a table that only lays out a page."""
    if table.get("role") == "presentation" or table.xpath(".//table|.//td//h1|.//td//h2"):
        return None
    boxes = _fold(_boxes(table, tags))
    if len(boxes) < 2 or len(boxes[0]) < 2:
        return None
    if not any(box.heads for row in boxes for box in row if box) and _is_prose(boxes):
        return None
    caption = [_text(element) for element in table.findall("caption")]
    while len(boxes) > 2 and _is_title(boxes[0]):
        caption.append(next(box.text for box in boxes.pop(0) if box))
    depth = _header_depth(boxes)
    header = [
        " ".join(box.text for box in dict.fromkeys(row[column] for row in boxes[:depth]) if box)
        for column in range(len(boxes[0]))
    ]
    rows = [_said_once(row) for row in boxes[depth:]]
    return Grid(
        caption=tuple(filter(None, caption)),
        columns=tuple(header),
        rows=tuple(tuple(box.text if box else "" for box in row) for row in rows),
        tags=tuple(
            _placed(box.tag, box.text, (r, c))
            for r, row in enumerate(rows)
            for c, box in enumerate(row)
            if box and box.tag
        ),
    )


def _said_once(row: list[HtmlCell | None]) -> list[HtmlCell | None]:
    """A cell that spans columns stands in the first, unless the row is a header inside the table."""
    if row[0] is None and not any(box and _is_figure(box.text) for box in row):
        return row
    return [None if at and row[at - 1] is box else box for at, box in enumerate(row)]


def _placed(tag: Tag, printed: str, at: tuple[int, int]) -> Tag:
    value = -tag.value if tag.value and re.match(r"[^\w(]*[A-Z$]*[-−–(]", printed) else tag.value
    return tag.model_copy(update={"at": at, "value": value})


def _text(cell: HtmlElement) -> str:
    if not len(cell):
        return tidy(cell.text or "")
    for inner in list(cell.iterdescendants("br", "p", "div", "li")):
        if inner.get("data-unseen") is not None:
            inner.drop_tree()
        else:
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return tidy(cell.text_content())


def _span(cell: HtmlElement, name: str) -> int:
    """As browsers read it: the digits that it starts with."""
    digits = re.match(r"\s*\+?([0-9]{1,4})", cell.get(name, ""))
    return max(1, min(int(digits[1]), MAX_COLUMNS)) if digits else 1


def _boxes(table: HtmlElement, tags: Mapping[HtmlElement, Tag]) -> list[list[HtmlCell | None]]:
    rows = []
    hanging: dict[int, tuple[HtmlCell | None, int]] = {}
    for number, line in enumerate(table.iter("tr")):
        row = {column: box for column, (box, until) in hanging.items() if until > number}
        in_head = line.getparent().tag == "thead"
        column = 0
        for cell in line.iterchildren("td", "th"):
            while column in row:
                column += 1
            box = _box(cell, in_head, tags)
            width, height = _span(cell, "colspan") if column < MAX_COLUMNS else 1, _span(cell, "rowspan")
            for covered in range(column, column + width):
                row[covered] = box
                if height > 1:
                    hanging[covered] = (box, number + height)
            column += width
        if any(row.values()):
            rows.append(_glued([row.get(column) for column in range(max(row) + 1)]))
    return rows


def _box(cell: HtmlElement, in_head: bool, tags: Mapping[HtmlElement, Tag]) -> HtmlCell | None:
    if not (text := _text(cell)):
        return None
    tag = next((tags.get(number) for number in cell.iter(xbrl.NUMBER)), None) if tags else None
    is_mark = MARKS.fullmatch(text) and any(
        tidy(one.text_content()) == text for one in cell.xpath(".//*[@data-raised]")
    )
    return HtmlCell(text, in_head or cell.tag == "th", tag, bool(is_mark))


def _glued(row: list[HtmlCell | None]) -> list[HtmlCell | None]:
    """Join "$", "(1,200" and ")" into one cell that covers all three."""
    boxes = [box for box in dict.fromkeys(row) if box]
    joined: dict[HtmlCell | None, HtmlCell] = {}
    for before, box in pairwise(boxes):
        first = joined.get(before, before)
        opens = CURRENCY.fullmatch(first.text) and (FIGURE.fullmatch(box.text) or box.text in MISSING)
        if box.is_mark:
            first.text += f" {box.text}" if "(" in box.text else f" ({box.text})"
            joined[box] = first
        elif not box.heads and (
            opens or (CLOSING.fullmatch(box.text) and (FIGURE.fullmatch(first.text) or first.text in MISSING))
        ):
            first.text += box.text
            first.tag = first.tag or box.tag
            joined[box] = first
    return [joined.get(box, box) for box in row]


def _fold(rows: list[list[HtmlCell | None]]) -> list[list[HtmlCell | None]]:
    """Merge neighbouring columns wherever no row has two different cells in them."""
    columns: list[list[HtmlCell | None]] = []
    for at in range(min(max(map(len, rows), default=0), 2 * MAX_COLUMNS)):
        column = [row[at] if at < len(row) else None for row in rows]
        if columns and all(a is b or not (a and b) for a, b in zip(columns[-1], column, strict=True)):
            columns[-1] = [a or b for a, b in zip(columns[-1], column, strict=True)]
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _is_prose(rows: list[list[HtmlCell | None]]) -> bool:
    """Filings set bullets and footnotes as tables, and old sites their columns of text."""
    texts = [box.text for row in rows for box in row if box]
    bullets = len(rows[0]) == 2 and all(not row[0] or re.fullmatch(r"\W|\(\w\)", row[0].text) for row in rows)
    return bullets or sum(len(text) for text in texts if len(text) > PROSE_CELL) > sum(map(len, texts)) / 2


def _is_title(row: list[HtmlCell | None]) -> bool:
    return row[0] is not None and all(box in (row[0], None) for box in row)


def _is_figure(text: str) -> bool:
    return bool(FIGURE.fullmatch(text)) and not YEAR.fullmatch(text)


def _header_depth(rows: list[list[HtmlCell | None]]) -> int:
    leading = rows[: min(MAX_HEADER_ROWS, len(rows) - 1)]
    marked = takewhile(lambda row: all(box.heads for box in row if box) and not _is_title(row), leading)
    if depth := len(list(marked)):
        return depth
    if rows[0][0] and rows[0][0].heads:
        return 0
    # Without <th>, the first row is a header unless it has figures. More follow while the corner is blank.
    depth = 0
    for row in leading:
        corner = row[0] is None or row[0] is rows[0][0] or SCALE.search(row[0].text)
        above = rows[depth - 1]
        divides = depth and any(a and a is b for a, b in pairwise(above))
        if any(_is_figure(box.text) for box in row[1:] if box):
            break
        if not corner and (_is_title(row) or not divides):
            break
        depth += 1
    return depth


def _typed(column: tuple[str, ...]) -> list[Cell]:
    """Numbers if the whole column is numbers, so that SQL can use it. Otherwise the text as it stands."""
    numbers: list[Cell] = []
    for text in column:
        if text.lower() in MISSING:
            numbers.append(None)
        elif len(text) < 30 and (match := NUMBER.fullmatch(text.replace(" ", ""))):
            digits = match[3].replace(",", "")
            numbers.append(
                (-1 if match[1] or match[2] else 1) * (float(digits) if "." in digits else int(digits))
            )
        else:
            return [text or None for text in column]
    return numbers
