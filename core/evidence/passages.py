"""Cuts a reading into passages that are short enough to cite.

Offsets count in the reading's text, which is its blocks joined by blank lines. Passages never overlap, and
only white space lies between them.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from core.evidence.captions import caption_above, is_caption, is_furniture, scale_in, standing_scale
from core.evidence.grids import markdown_grid
from core.evidence.issuer_periods import with_calendar
from core.evidence.segments import with_segments
from core.evidence.sentences import sentence_spans
from core.evidence.table_parts import table_parts
from core.schemas.evidence import Block, Document, Excerpt, Grid, Passage, Reading, Source
from core.schemas.record import content_id
from core.sources.reading.statements import SCALE
from core.sources.reading.tables import grid_markdown

# Sizes are in UTF-8 bytes, which follow a model's tokens across scripts better than words or characters do.
LONGEST = 1300
"""About 200 English words."""
LONG_ENOUGH = 500
SECTION = 3
"""The level of a filing's notes and statements."""


@dataclass(frozen=True)
class _BlockPart:
    """A block or a part of one."""

    block: Block
    start: int
    end: int
    size: int
    headings: tuple[str, ...]
    grid: Grid | None = None


def cut(reading: Reading) -> Document:
    source = reading.source
    blocks = [block for block in reading.blocks if block.text.strip()]
    text = "\n\n".join(block.text for block in blocks)
    passages = []
    for group in _groups(_pieces(blocks)):
        start, last = group[0].start, group[-1]
        words = text[start : last.end]
        passages.append(
            Passage(
                id=content_id(source.id, start, words),
                source_id=source.id,
                text=words,
                page=last.block.page,
                start=start,
                end=last.end,
                headings=last.headings,
                table=last.grid and grid_markdown(last.grid),
                grid=last.grid,
                hidden=last.block.hidden,
                ocr=last.block.ocr,
            )
        )
    source = with_segments(with_calendar(source, passages), passages)
    return Document(source=source, passages=tuple(passages), tables=reading.tables, links=reading.links)


def text_excerpt(text: str, title: str = "Evidence") -> Excerpt:
    """A text as one uncut passage."""
    source = Source(id=content_id(title, text), title=title, kind="file")
    passage = Passage(id=content_id(source.id, 0, text), source_id=source.id, text=text, end=len(text))
    return Excerpt(passage=passage, source=source)


def headings_over(blocks: Sequence[Block]) -> Iterator[tuple[str, ...]]:
    """For each block, the headings that it stands under, outermost first. A heading stands under itself."""
    open_headings: list[Block] = []
    stacked = 0
    for block in blocks:
        if block.kind == "heading" and not block.hidden:
            # A PDF's levels are inferred from its type, so the lines of one stacked title all stay.
            # Levels 1 and 2 are a Part and an Item, which are certain.
            kept = len(open_headings) - (stacked if block.page and block.level > 2 and stacked < 4 else 0)
            outer = [heading for heading in open_headings[:kept] if heading.level < block.level]
            stacked = len(open_headings) - kept + 1
            open_headings = [*outer, *open_headings[kept:], block]
        else:
            stacked = 0
        yield tuple(heading.text for heading in open_headings)


def _pieces(blocks: Sequence[Block]) -> Iterator[_BlockPart]:
    starts = accumulate((len(block.text) + 2 for block in blocks), initial=0)
    captions: dict[int, list[str]] = {}
    scale = None
    last_scaled: tuple[str, int | None] = ("", None)
    for n, (block, start, headings) in enumerate(zip(blocks, starts, headings_over(blocks), strict=False)):
        whole = _BlockPart(block, start, start + len(block.text), _size(block.text), headings)
        if grid := block.grid or markdown_grid(block.table or ""):
            captions[n] = caption = _caption(blocks, n, list(grid.caption), captions)
            if stated := scale_in([*caption, *grid.columns, *chain(*grid.rows[:3])]):
                last_scaled = (stated, block.page)
            elif scale or _goes_on(last_scaled[1], block, grid):
                caption = [*caption, scale or last_scaled[0]]
            for first, last, part in table_parts(
                block.text, grid.model_copy(update={"caption": tuple(caption)})
            ):
                yield replace(whole, start=start + first, end=start + last, grid=part)
        else:
            if 0 < block.level <= SECTION:
                last_scaled = ("", None)
            scale = scale if block.hidden else standing_scale(block.text) or scale
            for first, last in _prose_parts(block.text):
                yield replace(
                    whole, start=start + first, end=start + last, size=_size(block.text[first:last])
                )


def _goes_on(page: int | None, block: Block, grid: Grid) -> bool:
    """Accounts state their scale once, then leave it off the next tables. Sums in millions are short."""
    cells = " ".join(chain(*grid.rows))
    in_money = re.search(r"[$€£¥]", cells) and not re.search(r"\d,\d{3},\d{3}", cells)
    return bool(page and block.page and block.page - page <= 1 and in_money)


def _caption(blocks: Sequence[Block], n: int, own: list[str], earlier: dict[int, list[str]]) -> list[str]:
    lines, neighbour = caption_above(blocks, n)
    inherited = earlier.get(neighbour, []) if neighbour is not None else []
    # A table that goes straight on from another shares its caption; one with its own title, only its scale.
    if lines or own or blocks[n].page is None:
        has_scale = any(map(SCALE.search, [*lines, *own]))
        inherited = [] if has_scale or not blocks[n].page else [s for s in inherited if s[0] == "("]
    return list(dict.fromkeys([*inherited, *lines, *own]))


def _prose_parts(text: str) -> Iterator[tuple[int, int]]:
    """Parts of about equal size that end where sentences do."""
    total = _size(text)
    if total <= LONGEST:
        yield 0, len(text)
        return
    target = total / math.ceil(total / (0.85 * LONGEST))
    spans = [span for sentence in sentence_spans(text) for span in _bounded(text, *sentence)]
    start, end = spans[0]
    for first, last in spans[1:]:
        if _size(text[start:end]) >= target or _size(text[start:last]) > LONGEST:
            yield start, end
            start = first
        end = last
    yield start, end


def _bounded(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A sentence whole; but one longer than a passage, word by word."""
    if _size(text[start:end]) <= LONGEST:
        return [(start, end)]
    return [
        word.span() for word in re.compile(r"\S(?:[^\n]{0,200}\S(?!\S)|\S{0,200})").finditer(text, start, end)
    ]


def _groups(pieces: Iterator[_BlockPart]) -> Iterator[list[_BlockPart]]:
    group: list[_BlockPart] = []
    for piece in pieces:
        keep = len(group) - _leading_into(group, piece)
        if keep and not _has_room(group, piece):
            yield group[:keep]
            group = group[keep:]
        group.append(piece)
    if group:
        yield group


def _has_room(group: Sequence[_BlockPart], piece: _BlockPart) -> bool:
    last = group[-1]
    if last.grid or piece.grid or piece.block.kind == "heading" or not _alike(last.block, piece.block):
        return False
    size = sum(earlier.size + 2 for earlier in group)
    return (size < LONG_ENOUGH or piece.size < 100) and size + piece.size <= LONGEST


def _leading_into(group: Sequence[_BlockPart], piece: _BlockPart) -> int:
    """How many pieces at the end of a group belong with the next: its headings, or a table's caption."""
    count = 0
    for earlier in group[:-9:-1]:
        block = earlier.block
        if not _alike(block, piece.block) or earlier.grid:
            break
        in_caption = piece.grid and is_caption(block) and " ".join(block.text.split()) in piece.grid.caption
        if not (in_caption or is_furniture(block) or (block.kind == "heading" and len(group) < 9)):
            break
        count += 1
    return count


def _alike(one: Block, other: Block) -> bool:
    """Whether two blocks may share a passage, which has one page and is hidden or from OCR as a whole."""
    return (one.page, one.hidden, one.ocr) == (other.page, other.hidden, other.ocr)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
