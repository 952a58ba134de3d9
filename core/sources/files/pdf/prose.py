"""Joins the lines outside tables into paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.sources.files.pdf.lines import Line

_BULLET = re.compile(r"[•●▪◦·■]|[-–*]$|\(?\d{1,2}[.)]$|\([a-z]\)$")
_NUMBERED = re.compile(r"(?:Item|ITEM) \d{1,2}[A-C]?[.:] ")


@dataclass(frozen=True)
class Setting:
    """How a page's ordinary text is set."""

    size: float
    height: float
    leading: float
    left: float
    right: float


def usual_setting(lines: Sequence[Line]) -> Setting:
    long = [line for line in lines if len(line.words) > 7] or lines
    height = median(line.height for line in long)
    wraps = [b.y - a.y for a, b in pairwise(lines) if b.words[0].text[0].islower() and b.y - a.y > height / 2]
    return Setting(
        size=median(line.style.size for line in long),
        height=height,
        leading=min(median(wraps), 2.5 * height) if wraps else 1.15 * height,
        left=min(line.left for line in lines),
        right=max(line.right for line in lines),
    )


def paragraph_text(lines: Sequence[Line]) -> str:
    texts = (line.text for line in lines)
    return "".join(text + ("" if re.search(r"\w-$", text[-2:]) else " ") for text in texts).strip()


def paragraphs(lines: Sequence[Line], usual: Setting) -> Iterator[Sequence[Line]]:
    start = 0
    for n in range(1, len(lines)):
        if _breaks(lines[n - 1], lines[n], usual):
            yield lines[start:n]
            start = n
    if lines:
        yield lines[start:]


def _breaks(above: Line, line: Line, usual: Setting) -> bool:
    first = line.words[0]
    step = line.y - above.y
    if abs(step) < line.height / 2:
        return True
    if first.text[0].islower() and not above.words[-1].text.endswith((".", ":", ";")):
        return step > 3 * usual.leading
    if step < 0 or step > 1.25 * usual.leading * max(1, line.height / usual.height):
        return True
    if above.style.bold != line.style.bold or abs(above.height - line.height) > 0.15 * line.height:
        return True
    if line.style.bold and _NUMBERED.match(line.text):
        return True
    if _BULLET.match(first.text) and (len(first.text) == 1 or above.words[-1].text.endswith((".", ":", ";"))):
        return True
    # A line that had room for the next word was ended on purpose. A narrow column has a margin of its own.
    margin = max(above.right, line.right) if len(above.words) > 5 and not above.style.bold else usual.right
    return above.right + (first.right - first.left) + 4 * line.height < margin
