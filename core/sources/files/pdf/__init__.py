"""PDF files and pictures of pages: headings, paragraphs and tables, each with its page."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block
from core.sources.files.extras import OCR_REMEDY, has_ocr
from core.sources.files.pdf.document import pages
from core.sources.files.pdf.lines import Line, Page, Rule
from core.sources.files.pdf.margins import Margins
from core.sources.files.pdf.ocr import MAX_RECOGNISED_PAGES, picture_pages
from core.sources.files.pdf.order import flows
from core.sources.files.pdf.outline import Outline
from core.sources.files.pdf.prose import paragraph_text, paragraphs, usual_setting
from core.sources.files.pdf.rows import PageRow, rows_of
from core.sources.files.pdf.tables import PageTable, find_tables
from core.sources.reading.statements import statement_of
from core.sources.reading.tables import table_block

_FOOT_ROWS = 4
"""How many rows of notes and footers may follow a table that runs on to the next page."""


def read_pdf(name: str, content: bytes) -> tuple[list[Block], tuple[str, ...]]:
    """The blocks, and a caveat if some pages could not be read."""
    return _read_pages(name, pages(name, content))


def read_picture(name: str, content: bytes) -> tuple[list[Block], tuple[str, ...]]:
    """The same for a photograph, a screenshot or a scan."""
    if not has_ocr():
        raise UnreadableFile(f"{name} is a picture. {OCR_REMEDY}")
    return _read_pages(name, picture_pages(name, content))


def _read_pages(name: str, found: Iterable[Page]) -> tuple[list[Block], tuple[str, ...]]:
    blocks: list[Block] = []
    unread: list[int] = []
    reader = _PageReader()
    number = 0
    for number, page in enumerate(found, 1):
        if page.unread:
            unread.append(number)
        own = reader.blocks(page, number)
        blocks += (block.model_copy(update={"ocr": True}) for block in own) if page.ocr else own
    remedy = (
        f"Text recognition reads up to {MAX_RECOGNISED_PAGES} pages of a file." if has_ocr() else OCR_REMEDY
    )
    if unread and (len(unread) == number or not blocks):
        if has_ocr():
            raise UnreadableFile(f"{name} is damaged: none of its pages opens. Download or export it again.")
        raise UnreadableFile(f"{name} is scanned: its pages are pictures. {remedy}")
    which = f"{'page' if len(unread) == 1 else 'pages'} {_ranges(unread)}"
    return blocks, (f"Not read, being scanned or damaged: {which}. {remedy}",) if unread else ()


class _PageReader:
    """Holds what one page leaves to the next: its margins, its open headings and its unfinished table."""

    def __init__(self) -> None:
        self._margins, self._outline = Margins(), Outline()
        self._unfinished: PageTable | None = None

    def blocks(self, page: Page, number: int) -> Iterator[Block]:
        self._outline.turn_to(page)
        faces = [rows_of(face.lines) for face in page.faces]
        running, idle = self._margins.running(faces[0] if faces else [], number)
        for rows, face in zip(faces, page.faces, strict=True):
            for flow in flows([row for row in rows if row not in idle]):
                yield from self._flow_blocks(flow, face.rules, number, running)
        if page.stamps:
            yield Block(text=" ".join(page.stamps), page=number)

    def _flow_blocks(
        self, rows: Sequence[PageRow], rules: Sequence[Rule], page: int, running: Collection[PageRow]
    ) -> Iterator[Block]:
        tables = find_tables(rows, rules)
        body = [row for row in rows if row not in running]
        if tables and self._unfinished and _opens(tables[0], body):
            tables[0] = tables[0].continuing(self._unfinished)
        if body:
            closes = tables and sum(row.y > tables[-1].rows[-1].y for row in body) < _FOOT_ROWS
            self._unfinished = tables[-1] if closes else None
        owner = {row: n for n, table in enumerate(tables) for row in table.rows}
        usual = usual_setting([row.line for row in rows])
        # A Part named over a bare "Item 7" is a running header, even where it changes.
        is_marked = any(row in running and row.text.startswith("Item") for row in rows[:3])
        for (n, repeats), run in groupby(
            rows, key=lambda row: (owner.get(row), row in running and row not in owner)
        ):
            if n is not None:
                yield table_block(tables[n].grid, tables[n].text, page)
                continue
            for lines in paragraphs([line for row in run for line in _parted(row)], usual):
                text = paragraph_text(lines)
                at_top = any(lines[0].y == row.y for row in body[:3])
                is_running = repeats or (is_marked and lines[0] is rows[0].line)
                level = 0 if is_running else self._outline.level(text, lines, usual, at_top)
                yield Block(kind="heading" if level else "text", text=text, page=page, level=level)


def _parted(row: PageRow) -> list[Line]:
    """A statement's title may share its row with the company's name."""
    if len(row.cells) != 2 or not statement_of(row.cells[0].text):
        return [row.line]
    count = sum(word.left < row.cells[0].right for word in row.line.words)
    return [replace(row.line, words=row.line.words[:count]), replace(row.line, words=row.line.words[count:])]


def _opens(table: PageTable, rows: Sequence[PageRow]) -> bool:
    above = (row.text for row in rows if row.y < table.rows[0].y)
    return all("continued" in text.lower() or not any(map(str.isalpha, text)) for text in above)


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
