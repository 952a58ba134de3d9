"""Word documents: headings, paragraphs, lists, tables, text boxes, charts and notes."""

import re
from collections.abc import Iterator

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block
from core.sources.files.charts import chart_blocks
from core.sources.files.merged import MergedCell, merged_table
from core.sources.files.word.runs import CELL, PARAGRAPH, TABLE, TEXT_BOX, Styles, setting, within
from core.sources.reading.office import DAMAGE, Element, parsed, transitional

MAX_COLUMNS = 63
"""Word's own limit."""

_ROW, _CHART = qn("w:tr"), qn("c:chart")
_NOTE_PARTS = {RELATIONSHIP_TYPE.FOOTNOTES: "footnote", RELATIONSHIP_TYPE.ENDNOTES: "endnote"}
_NOTE_MARKS = tuple(qn(f"w:{kind}Reference") for kind in _NOTE_PARTS.values())


def word_blocks(name: str, content: bytes) -> list[Block]:
    try:
        return [block for block in _WordReader(docx.Document(transitional(content))).blocks() if block.text]
    except DAMAGE:
        raise UnreadableFile(
            f"{name} is a damaged Word file. Open it in Word and save it as .docx."
        ) from None


class _WordReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = Styles(document.styles.element)

    def blocks(self) -> Iterator[Block]:
        notes = self._notes()
        # Notes wait for the end of their section, so that none comes between a caption and its table.
        waiting: list[Block] = []
        for element in within(self._document.element.body, PARAGRAPH, TABLE):
            for block in self._blocks_of(element):
                if block.kind == "heading":
                    yield from waiting
                    waiting = []
                yield block
            marks = ((mark.tag, mark.get(qn("w:id"))) for mark in within(element, *_NOTE_MARKS))
            waiting += [Block(text=f"Note: {text}") for mark in marks if (text := notes.pop(mark, ""))]
        yield from waiting

    def _notes(self) -> dict[tuple[str, str], str]:
        """Footnotes and endnotes, by the tag and the id of the mark that calls them."""
        return {
            (qn(f"w:{kind}Reference"), note.get(qn("w:id"))): self._words_in(note)
            for link in self._document.part.rels.values()
            if (kind := _NOTE_PARTS.get(link.reltype)) and not link.is_external
            for note in within(parsed(link.target_part.blob), qn(f"w:{kind}"))
        }

    def _words_in(self, element: Element) -> str:
        return " ".join(" ".join(map(self._styles.text, within(element, PARAGRAPH))).split())

    def _blocks_in(self, parent: Element) -> Iterator[Block]:
        for element in within(parent, PARAGRAPH, TABLE):
            yield from self._blocks_of(element)

    def _blocks_of(self, element: Element) -> Iterator[Block]:
        """A paragraph or table, then the text boxes and charts that are anchored in it."""
        if element.tag == TABLE and _is_layout(element):
            for cell in within(element, CELL):
                yield from self._blocks_in(cell)
            return
        yield self._table(element) if element.tag == TABLE else self._paragraph(element)
        for floating in within(element, TEXT_BOX, _CHART):
            if floating.tag == TEXT_BOX:
                # A box stands aside from the text, and its title heads none of what follows it.
                blocks = self._blocks_in(floating)
                yield from (Block(text=block.text) if block.kind == "heading" else block for block in blocks)
            elif part := self._document.part.related_parts.get(floating.get(qn("r:id"))):
                yield from chart_blocks(part.blob)

    def _paragraph(self, element: Element) -> Block:
        text, style = self._styles.text(element), self._styles.name(element)
        if heading := re.fullmatch(r"heading (\d)|title", style):
            return Block(kind="heading", text=text, level=int(heading[1] or 0))
        outline = self._styles.of_paragraph(element).get("outlineLvl", "9")
        if outline.isdecimal() and int(outline) < 9:
            return Block(kind="heading", text=text, level=int(outline) + 1)
        if text and (style.startswith(("list bullet", "list number")) or _number(element, "pPr/numPr/numId")):
            return Block(text=f"• {text}")
        # Many authors make a heading by setting a short line in bold. A caption is bold by its style.
        is_short = len(text.split()) <= 12 and not text.endswith(".") and style != "caption"
        if is_short and self._styles.is_bold(element):
            return Block(kind="heading", text=text, level=7)
        return Block(text=text)

    def _table(self, element: Element) -> Block:
        rows = []
        for row in within(element, _ROW):
            cells = [MergedCell("")] * _number(row, "trPr/gridBefore")
            for cell in within(row, CELL):
                across = max(_number(cell, "tcPr/gridSpan"), 1)
                if cells and setting(cell, "tcPr/hMerge") in ("", "continue"):
                    cells[-1] = cells[-1]._replace(across=cells[-1].across + across)
                else:
                    continues = setting(cell, "tcPr/vMerge") in ("", "continue")
                    cells.append(MergedCell(self._words_in(cell), across, continues))
            rows.append(cells)
        return merged_table(rows)


def _is_layout(table: Element) -> bool:
    """A table that holds others only places them on the page."""
    return next(within(table, TABLE), None) is not None


def _number(element: Element, path: str) -> int:
    value = setting(element, path) or ""
    return min(int(value), MAX_COLUMNS) if value.isdecimal() else 0
