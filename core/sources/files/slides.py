"""PowerPoint: each slide's title, text, tables, chart data and notes. A block's page is its slide."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import pptx
from pptx.exc import PythonPptxError
from pptx.shapes.group import GroupShape

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block
from core.sources.files.charts import chart_blocks
from core.sources.files.merged import MergedCell, merged_table
from core.sources.files.symbols import from_symbol_font
from core.sources.reading.office import DAMAGE, Element, parsed, transitional
from core.sources.reading.superscripts import superscript

_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_FURNITURE = ("sldNum", "dt", "ftr")
_WHITE = ("FFFFFF", "bg1", "white")
_YES = ("1", "true")
_MOST_PATCHES = 50
_ROW_HEIGHT = 200_000
"""Shapes whose tops are this close, about half a centimetre, are read from left to right."""


def slide_blocks(name: str, content: bytes) -> list[Block]:
    blocks: list[Block] = []
    try:
        deck = pptx.Presentation(transitional(content))
        for number, slide in enumerate(deck.slides, 1):
            place = {"page": number, "hidden": slide.element.get("show") in ("0", "false")}
            own = _slide(slide, number, deck.slide_width or 0, deck.slide_height or 0)
            blocks += (block.model_copy(update=place) for block in own if block.text)
    except (*DAMAGE, PythonPptxError):
        raise UnreadableFile(f"{name} is a damaged PowerPoint file. Open it and save it as .pptx.") from None
    return blocks


def _slide(slide: Any, number: int, width: int, height: int) -> list[Block]:
    title = slide.shapes.title
    on_slide = [shape for shape in slide.shapes if not _is_off(shape, width, height) and shape != title]
    shapes = list(_in_order(on_slide))
    heading = "" if title is None else " ".join(" ".join(_paragraphs(title.element)).split())
    around = " ".join([heading, *(text for shape in shapes for text in _paragraphs(shape.element))])
    blocks = [block for shape in shapes for block in _shape(shape, around, _is_on_white(shape, slide))]
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        blocks += (Block(text=f"Speaker's note: {text}") for text in _paragraphs(notes.element))
    # Every slide has a heading, so that none stands under the title of the one before.
    heading = heading or (f"Slide {number}" if blocks else "")
    return [Block(kind="heading", text=heading, level=1), *blocks]


def _is_off(shape: Any, width: int, height: int) -> bool:
    """Parked beside the slide, where the audience does not see it."""
    left, top, across, down = shape.left, shape.top, shape.width, shape.height
    if None in (left, top, across, down) or not (width and across):
        return False
    return bool(left >= width or top >= height or left + across < 0 or top + down < 0)


def _in_order(shapes: Iterable[Any]) -> Iterator[Any]:
    """The shapes that show, from the top; but a column of them is read down before the next begins."""
    drawn = [shape for shape in shapes if _shows(shape.element)]
    patches = [(n, shape) for n, shape in enumerate(drawn) if _is_opaque_box(shape.element)][-_MOST_PATCHES:]
    seen = [
        shape
        for n, shape in enumerate(drawn)
        if not any(at > n and _covers(patch, shape) for at, patch in patches)
    ]
    waiting = sorted(seen, key=lambda shape: ((shape.top or 0) // _ROW_HEIGHT, shape.left or 0))
    while waiting:
        shape = waiting.pop(0)
        yield from _in_order(shape.shapes) if isinstance(shape, GroupShape) else [shape]
        under = next((other for other in waiting[:50] if _overlap(shape, other) > 0), None)
        if under is not None and _overlap(shape, under) > 0.5 * max(shape.width, under.width):
            waiting.insert(0, waiting.pop(waiting.index(under)))


def _overlap(one: Any, other: Any) -> int:
    """How much of their widths two shapes share."""
    if None in (one.left, one.width, other.left, other.width):
        return 0
    return int(min(one.left + one.width, other.left + other.width) - max(one.left, other.left))


def _shows(shape: Element) -> bool:
    about, role = shape.find("*/{*}cNvPr"), shape.find("*/{*}nvPr/{*}ph")
    is_hidden = about is not None and about.get("hidden") in _YES
    return not is_hidden and (role is None or role.get("type") not in _FURNITURE)


def _is_opaque_box(shape: Element) -> bool:
    fill = shape.find("{*}spPr/{*}solidFill")
    is_box = shape.find("{*}spPr/{*}prstGeom[@prst='rect']") is not None
    return is_box and fill is not None and fill.find(".//{*}alpha") is None


def _covers(upper: Any, shape: Any) -> bool:
    if None in (upper.top, shape.top):
        return False
    is_over = upper.top <= shape.top and upper.top + upper.height >= shape.top + shape.height
    return bool(is_over and _overlap(upper, shape) >= shape.width > 0)


def _is_on_white(shape: Any, slide: Any) -> bool:
    """Whether white text is surely lost here: nothing in the slide's design could lie behind it."""
    if shape.element.find(".//{*}rPr/{*}solidFill") is None:
        return False
    for layer in slide, slide.slide_layout, slide.slide_layout.slide_master:
        grounds = layer.element.xpath(".//p:bg//a:srgbClr | .//p:bg//a:schemeClr | .//p:spPr/a:solidFill/*")
        painted = layer.element.xpath(".//p:pic | .//p:style | .//a:blipFill | .//a:gradFill | .//a:tbl")
        if painted or any(colour.get("val") not in _WHITE or len(colour) for colour in grounds):
            return False
    return bool(slide.slide_layout.slide_master.element.xpath("p:clrMap[@bg1='lt1']"))


def _shape(shape: Any, around: str, is_on_white: bool) -> list[Block]:
    element = shape.element
    if (table := element.find(".//{*}tbl")) is not None:
        return [merged_table([list(_cells(row)) for row in table.iter("{*}tr")])]
    if (chart := element.find(".//{*}chart")) is not None:
        return chart_blocks(shape.part.related_part(chart.get(f"{_LINK}id")).blob, around)
    if (diagram := element.find(".//{*}relIds")) is not None:
        element = parsed(shape.part.related_part(diagram.get(f"{_LINK}dm")).blob)
    texts = _paragraphs(element, is_on_white)
    # A call-out sets its figure and its label as two short paragraphs.
    if len(texts) in (2, 3) and sum(len(text.split()) for text in texts) < 12 and not shape.is_placeholder:
        texts = (
            [" ".join(texts)] if sum(any(map(str.isdecimal, text)) for text in texts) < len(texts) else texts
        )
    return [Block(text=text) for text in texts]


def _cells(row: Element) -> Iterator[MergedCell]:
    for cell in row.iterfind("{*}tc"):
        if cell.get("hMerge") not in _YES:
            continues = cell.get("vMerge") in _YES
            text = "" if continues else " ".join(" ".join(_paragraphs(cell)).split())
            yield MergedCell(text, min(max(int(cell.get("gridSpan", 1)), 1), 100), continues)


def _paragraphs(shape: Element, is_on_white: bool = False) -> list[str]:
    texts = []
    for paragraph in shape.iter("{*}p"):
        text = ""
        runs = (
            run for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br") if _is_seen(run, is_on_white)
        )
        for raised, group in groupby(runs, key=_is_raised):
            written = "".join(from_symbol_font(run.findtext("{*}t", "\n")) for run in group)
            text += superscript(text, written) if raised else written
        texts.append(text.strip())
    return [text for text in texts if text]


def _is_seen(run: Element, is_on_white: bool) -> bool:
    if (settings := run.find("{*}rPr")) is None:
        return True
    colour = settings.find("{*}solidFill/*")
    is_white = colour is not None and colour.get("val") in _WHITE and not len(colour)
    is_clear = settings.find("{*}noFill") is not None or settings.find(".//{*}alpha[@val='0']") is not None
    return settings.get("strike", "noStrike") == "noStrike" and not (is_clear or (is_white and is_on_white))


def _is_raised(run: Element) -> bool:
    settings = run.find("{*}rPr")
    return settings is not None and float(settings.get("baseline", "0").rstrip("%")) > 0
