"""Word documents: headings, paragraphs, lists, tables and footnotes."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from zipfile import BadZipFile

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element
from lxml.etree import XMLSyntaxError  # type: ignore[import-untyped]

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block
from core.sources.files.superscripts import superscript
from core.sources.files.tables import table_block, table_grid

MAX_COLUMNS = 63
"""Word's own limit."""

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _VALUE = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:val"))
_MARKS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Text that tracked changes removed, a paragraph's tab stops, and Word's second copy of a text box.
_HIDDEN = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_SETTINGS = f"{qn('w:rPr')}/*"
_WITHDRAWN = set(map(qn, ("w:vanish", "w:strike", "w:dstrike")))
_ON = ("", "1", "true", "on")
_NOTE_PARTS = {RELATIONSHIP_TYPE.FOOTNOTES: "footnote", RELATIONSHIP_TYPE.ENDNOTES: "endnote"}
_NOTE_MARKS = tuple(qn(f"w:{kind}Reference") for kind in _NOTE_PARTS.values())
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-−(+$€£¥ ]*\d[\d.,\s]*[%)kmbnx ]*")


def word_blocks(name: str, content: bytes) -> list[Block]:
    try:
        document = docx.Document(io.BytesIO(content))
        notes = _notes(document)
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, XMLSyntaxError, zlib.error):
        raise UnreadableFile(
            f"{name} is a damaged Word file. Open it in Word and save it as .docx."
        ) from None
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    blocks: list[Block] = []
    # Notes wait for the end of their section, so that none comes between a caption and its table.
    waiting: list[Block] = []
    for element in _within(document.element.body, _PARAGRAPH, _TABLE):
        block = _table(element) if element.tag == _TABLE else _paragraph(element, styles)
        if block.kind == "heading":
            blocks += waiting
            waiting = []
        blocks.append(block)
        marks = ((mark.tag, mark.get(qn("w:id"))) for mark in _within(element, *_NOTE_MARKS))
        waiting += [Block(text=f"Note: {text}") for mark in marks if (text := notes.pop(mark, ""))]
    return [block for block in blocks + waiting if block.text]


def _notes(document: Document) -> dict[tuple[str, str], str]:
    """Footnotes and endnotes, by the tag and the id of the mark that calls them."""
    return {
        (qn(f"w:{kind}Reference"), note.get(qn("w:id"))): " ".join(
            map(_text, _within(note, _PARAGRAPH))
        ).strip()
        for link in document.part.rels.values()
        if (kind := _NOTE_PARTS.get(link.reltype)) and not link.is_external
        for note in _within(parse_xml(link.target_part.blob), qn(f"w:{kind}"))
    }


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks inside content controls and tracked insertions, which python-docx's own lists leave out."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _HIDDEN:
            yield from _within(child, *tags)


def _text(element: Element) -> str:
    text = ""
    parts = (part for part in _within(element, _TEXT, *_MARKS) if not _is_withdrawn(part.getparent()))
    for raised, run in groupby(parts, key=lambda part: _is_raised(part.getparent())):
        written = "".join(_MARKS.get(part.tag, part.text or "") for part in run)
        text += superscript(text, written) if raised else written
    return text.strip()


def _is_withdrawn(run: Element) -> bool:
    """Hidden, or struck out by hand: "$9" struck out before "7 million" is not $97 million."""
    return any(
        setting.get(_VALUE, "") in _ON for setting in run.iterfind(_SETTINGS) if setting.tag in _WITHDRAWN
    )


def _is_raised(run: Element) -> bool:
    return _setting(run, "rPr/vertAlign") == "superscript"


def _setting(element: Element, path: str) -> str | None:
    """None where the setting is absent, and empty where it is present with no value."""
    found = element.find("/".join(qn(f"w:{step}") for step in path.split("/")))
    return None if found is None else str(found.get(_VALUE, ""))


def _number(element: Element, path: str) -> int:
    value = _setting(element, path) or ""
    return min(int(value), MAX_COLUMNS) if value.isdecimal() else 0


def _paragraph(element: Element, styles: dict[str, str]) -> Block:
    text = _text(element)
    style = styles.get(_setting(element, "pPr/pStyle") or "", "")
    if heading := re.fullmatch(r"heading (\d)|title", style):
        return Block(kind="heading", text=text, level=int(heading[1] or 0))
    if _setting(element, "pPr/outlineLvl") not in (None, "9"):
        return Block(kind="heading", text=text, level=_number(element, "pPr/outlineLvl") + 1)
    if text and (style.startswith(("list bullet", "list number")) or _number(element, "pPr/numPr/numId")):
        return Block(text=f"• {text}")
    # Many authors make a heading by setting a short line in bold.
    runs = [run for run in _within(element, qn("w:r")) if _text(run)]
    is_bold = all(_setting(run, "rPr/b") in _ON for run in runs)
    if is_bold and len(text.split()) <= 12 and not text.endswith("."):
        return Block(kind="heading", text=text, level=7)
    return Block(text=text)


def _table(element: Element) -> Block:
    """A merged cell's text stands once in the block's text, and in every cell it covers that it labels."""
    grid: list[list[str]] = []
    lines = []
    spanned = False
    header_rows = 0
    for row in _within(element, _ROW):
        cells = [""] * _number(row, "trPr/gridBefore")
        written = [
            " ".join(" ".join(map(_text, _within(c, _PARAGRAPH))).split()) for c in _within(row, _CELL)
        ]
        if not any(written):
            continue
        is_first = not any(grid[n][1:] != [""] * len(grid[n][1:]) for n in range(header_rows))
        in_header = header_rows == len(grid) < 5 and (is_first or spanned) and not _has_figures(written)
        spanned = False
        for cell, text in zip(_within(row, _CELL), written, strict=True):
            if _setting(cell, "tcPr/vMerge") in ("", "continue") and grid and not in_header:
                above = "".join(grid[-1][len(cells) : len(cells) + 1])
                text = "" if _FIGURE.fullmatch(above) else above
            extra = max(_number(cell, "tcPr/gridSpan") - 1, 0)
            spanned |= bool(extra)
            cells += [text, *[text if in_header and cells else ""] * extra]
        header_rows += in_header
        grid.append(cells)
        lines.append(" | ".join(filter(None, written)))
    width = max(map(len, grid), default=0)
    if width < 2:
        return Block(text="\n\n".join(lines))
    padded = [row + [""] * (width - len(row)) for row in grid[:header_rows]]
    header = [" ".join(filter(None, parts)) for parts in zip(*padded, strict=True)]
    return table_block(table_grid(header, grid[header_rows:]), "\n".join(lines))


def _has_figures(cells: Sequence[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) for cell in cells[1:])
