"""Joins the lines outside tables into paragraphs, and tells headings from them by their type."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.schemas.evidence import Block
from core.sources.files.pdf.lines import Line
from core.sources.files.statements import statement_of

_BULLET = re.compile(r"[•●▪◦·■]|[-–*]$|\(?\d{1,2}[.)]$|\([a-z]\)$")
_ITEM = re.compile(r"item \d{1,2}(?:[a-c]|\.\d\d)?\b[.:]?\s*\S+", re.IGNORECASE)
_NOTE = re.compile(r"(?:note \d{1,2}\b|\d{1,2}\.\s+[^\W\d])", re.IGNORECASE)
_NAVIGATION = re.compile(r"table of contents|index|part [iv]+|item [\d, abc]+|page \d+.*", re.IGNORECASE)


@dataclass(frozen=True)
class Type:
    """How a page's ordinary text is set."""

    height: float
    leading: float
    right: float


def ordinary_type(lines: Sequence[Line]) -> Type:
    long = [line for line in lines if len(line.words) > 7] or lines
    height = median(line.height for line in long)
    wraps = [b.y - a.y for a, b in pairwise(lines) if b.words[0].text[0].islower() and b.y - a.y > height / 2]
    leading = min(median(wraps), 2.5 * height) if wraps else 1.15 * height
    return Type(height, leading, max(line.right for line in lines))


def prose_blocks(lines: Sequence[Line], page: int, usual: Type, running: Collection[str]) -> Iterator[Block]:
    """`running` holds the lines that repeat at the top of every page, which open no new section."""
    for paragraph in _paragraphs(lines, usual):
        text = "".join(
            line.text + ("" if re.search(r"\w-$", line.text[-2:]) else " ") for line in paragraph
        ).strip()
        level = 0 if paragraph[0].text in running else _heading_level(text, paragraph, usual)
        yield Block(kind="heading" if level else "text", text=text, page=page, level=level)


def _paragraphs(lines: Sequence[Line], usual: Type) -> Iterator[Sequence[Line]]:
    start = 0
    for n in range(1, len(lines)):
        if _breaks(lines[n - 1], lines[n], usual):
            yield lines[start:n]
            start = n
    if lines:
        yield lines[start:]


def _breaks(above: Line, line: Line, usual: Type) -> bool:
    first = line.words[0]
    step = line.y - above.y
    if abs(step) < line.height / 2:
        return False
    if first.text[0].islower() and not above.words[-1].text.endswith((".", ":", ";")):
        return step > 3 * usual.leading
    if step < 0 or step > 1.25 * usual.leading * max(1, line.height / usual.height):
        return True
    if above.bold != line.bold or abs(above.height - line.height) > 0.15 * line.height:
        return True
    if _BULLET.match(first.text) and (len(first.text) == 1 or above.words[-1].text.endswith((".", ":", ";"))):
        return True
    # A line that had room for the next word was ended on purpose. A narrow column has a margin of its own.
    margin = max(above.right, line.right) if len(above.words) > 5 and not above.bold else usual.right
    return above.right + (first.right - first.left) + 4 * line.height < margin


def _heading_level(text: str, lines: Sequence[Line], usual: Type) -> int:
    words = text.split()
    if len(lines) > 2 or len(words) > 20 or sum(map(str.isalpha, text)) < max(2, len(text) / 3):
        return 0
    if text[0].islower() or text[0] in "(•●▪" or text[-1] in ",;" or _NAVIGATION.fullmatch(text):
        return 0
    bold = all(line.bold for line in lines)
    large = lines[0].height > 1.18 * usual.height
    if _ITEM.match(text) and (bold or large or text.isupper() or len(words) < 7):
        return 1
    if statement_of(text) or (_NOTE.match(text) and (bold or large or text.isupper())):
        return 2
    in_columns = any(
        b.left - a.right > 2 * line.height for line in lines for a, b in pairwise(line.words[1:])
    )
    if in_columns or (text.endswith(".") and not (len(words) < 6 and bold)):
        return 0
    if large or (text.isupper() and (bold or len(words) > 1)):
        return 3
    italic = all(line.italic for line in lines)
    return 4 + italic if bold else 6 if italic and len(words) < 12 else 0
