"""PDF files: headings, paragraphs and tables, each with its page."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block
from core.sources.files.pdf.lines import Line, pages
from core.sources.files.pdf.prose import ordinary_type, prose_blocks
from core.sources.files.pdf.rows import rows_of
from core.sources.files.pdf.tables import PageTable, find_tables
from core.sources.files.tables import table_block

_MARGIN_LINES = 4
"""How many lines a running header or footer may take."""


def read_pdf(name: str, content: bytes) -> tuple[list[Block], tuple[str, ...]]:
    """The blocks, and a caveat if some pages could not be read."""
    blocks: list[Block] = []
    unread: list[int] = []
    tops: deque[set[str]] = deque(maxlen=2)
    unfinished: PageTable | None = None
    number = 0
    for number, page in enumerate(pages(name, content), 1):
        if page.unread:
            unread.append(number)
        running = set().union(*tops)
        tables = [table for column in _text_columns(page.lines) for table in find_tables(rows_of(column))]
        if tables and unfinished and _opens_page(tables[0], page.lines, running):
            tables[0] = tables[0].continuing(unfinished)
        unfinished = tables[-1] if tables and _closes_page(tables[-1], page.lines) else None
        blocks += _page_blocks(page.lines, tables, number, running)
        tops.append({line.text for line in page.lines[:_MARGIN_LINES]})
    if unread and (len(unread) == number or not blocks):
        raise UnreadableFile(
            f"{name} is scanned: its pages are pictures, with no text to read. Run it through text "
            "recognition (OCR) first, or use the original file."
        )
    caveat = (
        f"Not read, being scanned or damaged: {'page' if len(unread) == 1 else 'pages'} {_ranges(unread)}."
    )
    return blocks, (caveat,) if unread else ()


def _text_columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Parts a page set in columns, so that a table's rows are not joined to the prose beside them."""
    start = 0
    for n in range(1, len(lines)):
        climbs = lines[n - 1].y - lines[n].y > 12 * lines[n].height
        if (
            climbs
            and sum(sum(word.text.isalpha() for word in line.words) > 3 for line in lines[n : n + 12]) > 3
        ):
            yield lines[start:n]
            start = n
    yield lines[start:]


def _opens_page(table: PageTable, lines: Sequence[Line], running: Collection[str]) -> bool:
    top = min(line.y for line in table.lines)
    above = [line for line in lines if line.y < top and line.text not in running]
    return all("continued" in line.text.lower() or not any(map(str.isalpha, line.text)) for line in above)


def _closes_page(table: PageTable, lines: Sequence[Line]) -> bool:
    bottom = max(line.y for line in table.lines)
    return sum(line.y > bottom for line in lines) < _MARGIN_LINES


def _page_blocks(
    lines: Sequence[Line], tables: Sequence[PageTable], page: int, running: Collection[str]
) -> Iterator[Block]:
    if not lines:
        return
    usual = ordinary_type(lines)
    owner = {line: n for n, table in enumerate(tables) for line in table.lines}
    given: set[int] = set()
    for n, run in groupby(lines, key=owner.get):
        if n is None:
            yield from prose_blocks(list(run), page, usual, running)
        elif n not in given:
            given.add(n)
            yield table_block(tables[n].grid, tables[n].text, page)


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
