"""The outline of a filing, which marks its headings by type alone and repeats some lines on every page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from core.sources.html.blocks import HtmlPart
from core.sources.html.styles import Font
from core.sources.reading.statements import SCALE, statement_of

LONGEST_HEADING = 160
EDGE = 4
"""How many lines at the top or foot of a page may be running ones."""

_NUMBERED = (
    re.compile(r"part [iv]+\b(?!,)", re.IGNORECASE),
    re.compile(r"item \d{1,2}(?:[a-c]|\.\d\d)?\b(?!,)", re.IGNORECASE),
    re.compile(r"(?i:note) \d{1,2}\b(?!,)|\(?\d{1,2}[.)] ?[A-Z]"),
)
_NOTES = re.compile(r"notes to (?:\w+ ){0,4}financial statements\W*(?:unaudited\W*)?", re.IGNORECASE)
_MARKER = re.compile(r"[•●◦▪]|\(\w{1,2}\)|(?:(?i:item|note) )?\d{1,2}[A-C]?\.")
_BY_TYPE = len(_NUMBERED) + 1


def outlined(parts: Sequence[HtmlPart]) -> list[HtmlPart]:
    """Without running lines, and with levels: 1 a Part, 2 an Item, 3 a note or statement, then by type."""
    kept = _with_markers_joined(_without_running_lines(parts))
    sizes: Counter[Font] = Counter()
    for part in kept:
        sizes[part.font] += 0 if part.grid else len(part.text)
    body = max(sizes, key=sizes.__getitem__, default=Font())
    looks = {n: _look(part) for n, part in enumerate(kept) if not part.level and _is_heading(part, body)}
    levels = {look: level for level, look in enumerate(sorted(set(looks.values()), reverse=True), _BY_TYPE)}
    return [
        part._replace(level=_numbered_level(part.text) or levels[looks[n]]) if n in looks else part
        for n, part in enumerate(kept)
    ]


def _look(part: HtmlPart) -> tuple[float | bool, ...]:
    # Capitals set "OVERVIEW" above "Revenue", but "AWS" is in capitals at any level.
    font, capitals = part.font, part.text.isupper() and len(part.text) > 5
    return round(font.size), font.bold, capitals, font.centred, not font.italic, font.underlined


def _is_heading(part: HtmlPart, body: Font) -> bool:
    text, font = part.text, part.font
    if part.grid or len(text) > LONGEST_HEADING or text[0] in "•●◦*" or not re.search(r"[^\W\d]{2}", text):
        return False
    if (
        re.fullmatch(r"\(.*\)", text)
        or text.endswith((",", ";"))
        or (SCALE.search(text) and not statement_of(text))
    ):
        return False
    stands_out = font.bold > body.bold or font.italic or font.underlined or font.size > body.size > 0
    is_sentence = text.endswith((".", ":")) and len(text.split()) > 8
    if statement_of(text) or any(pattern.match(text) for pattern in _NUMBERED[:2]):
        return stands_out or not is_sentence
    return stands_out and not is_sentence


def _numbered_level(text: str) -> int:
    if _NOTES.fullmatch(text) or (statement_of(text) and "consolidated" in text.lower()):
        return len(_NUMBERED)
    return next((level for level, pattern in enumerate(_NUMBERED, 1) if pattern.match(text)), 0)


def _with_markers_joined(parts: Sequence[HtmlPart]) -> list[HtmlPart]:
    """A bullet or a note's number may be set beside its text in a box of its own."""
    joined: list[HtmlPart] = []
    for part in parts:
        if (
            joined
            and not part.grid
            and part.hidden == joined[-1].hidden
            and _MARKER.fullmatch(joined[-1].text)
        ):
            joined[-1] = part._replace(text=f"{joined[-1].text} {part.text}")
        else:
            joined.append(part)
    return joined


def _without_running_lines(parts: Sequence[HtmlPart]) -> list[HtmlPart]:
    """A line runs if it is at the edge of three pages near each other, or next inside a line that runs."""
    pages = [list(page) for _, page in groupby(parts, key=lambda part: part.page)]
    # The title of the notes ends the last statement, and only then becomes a running line.
    title = next((part for part in parts if _NOTES.fullmatch(part.text) and part.font.bold), None)
    for edge in (0, -1) * EDGE:
        lines = [_wording(page[edge]) if page else None for page in pages]
        for n, page in enumerate(pages):
            runs = lines[n] is not None and lines[max(0, n - 4) : n + 5].count(lines[n]) >= 3
            if runs and page[edge] is not title:
                page.pop(edge)
    return [part for page in pages for part in page]


def _wording(part: HtmlPart) -> str | None:
    """A statement's title and scale are wanted on each of its pages."""
    if part.grid or len(part.text) > LONGEST_HEADING or statement_of(part.text) or SCALE.search(part.text):
        return None
    return re.sub(r"^\d+\b|\b\d+$|\W*\(continued\)", "", part.text.lower())
