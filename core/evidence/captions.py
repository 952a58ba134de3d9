"""Finds what a table needs in order to stand on its own: its title, its introduction and its scale."""

import re
from collections.abc import Iterable, Sequence

from core.evidence.sentences import sentences
from core.schemas.evidence import Block
from core.sources.reading.statements import SCALE

_LONGEST_LINE = 300
_INTRODUCES = re.compile(r":\s*$|\bfollowing\b|\bas follows\b|\btables?\b|\b(?:shown|set out) below\b", re.I)
_FURNITURE = re.compile(
    r"(?:page )?[-– ]*(?:[a-z]-)?\d{1,3}[-– ]*|table of contents|part [iv]+|item \d+", re.I
)
_STANDING = re.compile(r"\btabular\b|\bin (?:the |all )?tables\b|\bunless otherwise\b", re.I)


def is_furniture(block: Block) -> bool:
    """A page number or a navigation link."""
    return block.page is not None and bool(_FURNITURE.fullmatch(block.text))


def is_caption(block: Block) -> bool:
    if block.kind != "text":
        return block.kind == "heading"
    if len(block.text) > _LONGEST_LINE or re.match(r"[-*•]\s|\(\w\)\s", block.text):
        return False
    return _introduces(block.text) or not block.text.endswith((".", "。"))


def caption_above(blocks: Sequence[Block], position: int) -> tuple[list[str], int | None]:
    """The lines that introduce a table, and the position of a table that comes straight before them."""
    lines: list[str] = []
    under_heading = False
    for n in range(position - 1, max(-1, position - 12), -1):
        block = blocks[n]
        if block.kind == "table":
            return lines, n
        if is_furniture(block) or (block.hidden and not blocks[position].hidden):
            continue
        on_earlier_page = block.page != blocks[position].page
        if (under_heading or on_earlier_page) and block.kind == "text" and not _introduces(block.text):
            if is_caption(block):
                continue
            break
        if not is_caption(block):
            if not under_heading or block.text.endswith(":"):
                lines[:0] = [s for s in sentences(block.text)[-3:] if _introduces(s) and len(s) < 600]
            break
        lines.insert(0, block.text)
        under_heading |= block.kind == "heading"
    return [" ".join(line.split()) for line in lines], None


def standing_scale(text: str) -> str | None:
    """A sentence that sets the scale of all later tables, such as "Tabular dollars are in millions"."""
    if not _STANDING.search(text):
        return None
    return next(
        (s for s in sentences(text) if _STANDING.search(s) and SCALE.search(s) and len(s) < 200), None
    )


def scale_in(texts: Iterable[str]) -> str | None:
    """The first statement of scale among the texts, in brackets: "(in millions, except per share data)"."""
    for text in texts:
        if found := SCALE.search(text):
            return f"({found[0].lstrip('(')}{re.split(r'[):]', text[found.end() :])[0][:80]})"
    return None


def _introduces(text: str) -> bool:
    return bool(_INTRODUCES.search(text) or SCALE.search(text))
