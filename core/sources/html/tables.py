"""HTML tables as plain grids, including those of filings, which spread one figure over several cells."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lxml.html import HtmlElement  # type: ignore[import-untyped]

from core.schemas.evidence import Block, Cell, Table
from core.sources.files.markdown import markdown_table

MAX_COLUMNS = 200
MAX_HEADER_ROWS = 4
PROSE_CELL = 600
CURRENCY = re.compile(r"(US|[AC])?[$€£¥]\s*\(?|\(")
CLOSING = re.compile(r"\)?\s*%?\s*\)?")
FIGURE = re.compile(r"[^\w]{0,4}\d[\d.,\s]*(?:[^\w]{0,3}|[a-zA-Z]{1,2})")
YEAR = re.compile(r"(19|20)\d\d\s*(\(\w\)|\*|[AEF])?")
NUMBER = re.compile(r"([-−(]?)[$€£¥]?([-−(]?)((?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)\)?%?\)?")
MISSING = {"", "-", "–", "—", "n/a", "na", "…", "$—"}
SCALE = re.compile(r"\bin (thousands|millions|billions)\b", re.I)


@dataclass(eq=False)
class Box:
    """A cell. One that spans stands in the grid several times, and is told from its equals by identity."""

    text: str
    heads: bool = False


@dataclass(frozen=True)
class Grid:
    caption: tuple[str, ...]
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def block(self, lead_in: tuple[str, ...] = ()) -> Block:
        rows = (self.header, *self.rows)
        lines = (*self.caption, *(" | ".join(filter(None, row)) for row in rows if any(row)))
        return Block(kind="table", text="\n".join(lines), table=markdown_table(rows, lead_in + self.caption))

    def table(self, name: str, lead_in: tuple[str, ...] = ()) -> Table:
        names: dict[str, None] = {}
        for number, title in enumerate(self.header, 1):
            names[f"{title} ({number})" if title in names else title or f"Column {number}"] = None
        columns = [_typed(column) for column in zip(*self.rows, strict=True)]
        rows = tuple(zip(*columns, strict=True))
        return Table(name=name, title=" ".join(lead_in + self.caption), columns=tuple(names), rows=rows)

    @property
    def has_figures(self) -> bool:
        return sum(any(map(_is_figure, row[1:])) for row in self.rows) >= max(2, len(self.rows) / 2)


def read_grid(table: HtmlElement) -> Grid | None:
    """The table's data, or None for a table that only lays out a page."""
    if table.get("role") == "presentation" or table.xpath(".//table|.//td//h1|.//td//h2"):
        return None
    boxes = _fold(_boxes(table))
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
    # A body cell that spans columns is said once.
    rows = [
        tuple(box.text if box and (not at or row[at - 1] is not box) else "" for at, box in enumerate(row))
        for row in boxes[depth:]
    ]
    return Grid(tuple(filter(None, caption)), tuple(header), tuple(rows))


def _text(cell: HtmlElement) -> str:
    if len(cell):
        for inner in cell.iter("br", "p", "div", "li"):
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return " ".join(cell.text_content().replace("\u200b", "").split())


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(1, min(int(value[:4]), MAX_COLUMNS)) if value.isdecimal() else 1


def _boxes(table: HtmlElement) -> list[list[Box | None]]:
    rows = []
    hanging: dict[int, tuple[Box | None, int]] = {}
    for number, line in enumerate(table.iter("tr")):
        row = {column: box for column, (box, until) in hanging.items() if until > number}
        in_head = line.getparent().tag == "thead"
        column = 0
        for cell in line.iterchildren("td", "th"):
            while column in row:
                column += 1
            box = Box(text, in_head or cell.tag == "th") if (text := _text(cell)) else None
            width, height = _span(cell, "colspan") if column < MAX_COLUMNS else 1, _span(cell, "rowspan")
            for covered in range(column, column + width):
                row[covered] = box
                if height > 1:
                    hanging[covered] = (box, number + height)
            column += width
        if any(row.values()):
            rows.append(_glued([row.get(column) for column in range(max(row) + 1)]))
    return rows


def _glued(row: list[Box | None]) -> list[Box | None]:
    """Join "$", "(1,200" and ")" into one cell that covers all three."""
    boxes = [box for box in dict.fromkeys(row) if box]
    joined: dict[Box | None, Box] = {}
    for before, box in pairwise(boxes):
        first = joined.get(before, before)
        opens = CURRENCY.fullmatch(first.text) and (FIGURE.fullmatch(box.text) or box.text in MISSING)
        if not box.heads and (opens or (CLOSING.fullmatch(box.text) and FIGURE.fullmatch(first.text))):
            first.text += box.text
            joined[box] = first
    return [joined.get(box, box) for box in row]


def _fold(rows: list[list[Box | None]]) -> list[list[Box | None]]:
    """Merge neighbouring columns wherever no row has two different cells in them."""
    columns: list[list[Box | None]] = []
    for at in range(min(max(map(len, rows), default=0), 2 * MAX_COLUMNS)):
        column = [row[at] if at < len(row) else None for row in rows]
        if columns and all(a is b or not (a and b) for a, b in zip(columns[-1], column, strict=True)):
            columns[-1] = [a or b for a, b in zip(columns[-1], column, strict=True)]
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _is_prose(rows: list[list[Box | None]]) -> bool:
    """Filings set bullets and footnotes as tables, and old sites their columns of text."""
    texts = [box.text for row in rows for box in row if box]
    bullets = len(rows[0]) == 2 and all(not row[0] or re.fullmatch(r"\W|\(\w\)", row[0].text) for row in rows)
    return bullets or sum(len(text) for text in texts if len(text) > PROSE_CELL) > sum(map(len, texts)) / 2


def _is_title(row: list[Box | None]) -> bool:
    return row[0] is not None and all(box in (row[0], None) for box in row)


def _is_figure(text: str) -> bool:
    return bool(FIGURE.fullmatch(text)) and not YEAR.fullmatch(text)


def _header_depth(rows: list[list[Box | None]]) -> int:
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
