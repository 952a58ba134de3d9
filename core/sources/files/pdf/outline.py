"""Tells headings from other paragraphs by their type, and gives each its depth in the document's outline."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.sources.files.pdf.lines import Line, Page
from core.sources.files.pdf.prose import Setting
from core.sources.reading.statements import statement_of

PART, ITEM, NOTE = 1, 2, 3

_PART = re.compile(r"part (?:[iv]{1,3}|[1-4])\b(?:\W*$|\s*[-–—.:]|\s+(?:financial|other) information)", re.I)
_ITEM = re.compile(r"items? ?\d{1,2} ?(?:[a-c]|\.\d\d)?\b[.:]?\s*\S+", re.IGNORECASE)
_NOTE = re.compile(r"note \d{1,2}\b|\(?\d{1,2}[.)]\s+[^\W\d]", re.IGNORECASE)
_ANNEX = re.compile(r"signatures?|(?:exhibit|ex-) ?\(?\d[\w.()]*", re.IGNORECASE)
_BESIDE_NOTES = re.compile(
    r"notes to (?:the )?.{0,40}statements|report of independent|schedule [iv]+\b", re.I
)
_CONTINUED = re.compile(r"[\s,(–—-]*\b(?:continued|cont(?:’|')?d\.?)\)?$", re.IGNORECASE)
_SUBTITLE = re.compile(
    r"(?:(?:for|as) (?:the|of|at) .*|(?:fiscal )?years? ended .*)\d{4}|\w+ \d\d?, \d{4}|unaudited"
    r"|(?:(?:dollars|amounts|figures|\$)(?: \w+){0,2} )?in (?:thousands|millions|billions)\b.*",
    re.IGNORECASE,
)
_NAVIGATION = re.compile(r"table of contents|index|item [\d, abc]+|page \d+.*", re.IGNORECASE)


class Prominence(NamedTuple):
    """Of two headings, the greater stands over the other."""

    size: float
    capitals: bool
    centred: bool
    bold: bool
    upright: bool
    underlined: bool


class _Open(NamedTuple):
    name: str
    level: int
    prominence: Prominence | None = None
    """None for a Part, an Item or a Note, which type alone does not close."""
    depth: int | None = None
    """Of its bookmark."""


class Outline:
    """The headings that are open at the place where reading has got to."""

    def __init__(self) -> None:
        self._open: list[_Open] = []
        self._depths: dict[str, int] = {}
        self._is_signed = False

    def turn_to(self, page: Page) -> None:
        self._depths = {_name(title): depth for title, depth in page.bookmarks}

    def level(self, text: str, lines: Sequence[Line], usual: Setting, opens_page: bool) -> int:
        """The level of the next paragraph: 0 unless it opens a section."""
        if not _may_be_heading(text, lines):
            return 0
        name, prominence = _name(text), _prominence(text, lines, usual)
        is_set_off = prominence.bold or prominence.size > 1.12 * usual.size or text.isupper()
        level = _fixed_level(text, lines, is_set_off or prominence.underlined)
        if (level or _CONTINUED.search(text)) and any(heading.name == name for heading in self._open):
            return 0
        is_statement = statement_of(text) is not None
        # Some filings put their accounts after the signatures, where each part of them stands on its own.
        if self._is_signed and (level == NOTE or _opens_accounts(text, is_set_off, opens_page)):
            level = PART
        elif level:
            self._is_signed = name.startswith("signature")
        if level:
            outer = [heading for heading in self._open if heading.level < level and not heading.prominence]
            self._open = [*outer, _Open(name, level)]
            return level
        if not (is_statement or _looks_like_heading(text, lines, prominence, usual)):
            return 0
        if is_set_off and _BESIDE_NOTES.match(text):
            self._open = [heading for heading in self._open if heading.level < NOTE]
        new = _Open(name, 0, prominence, self._depths.get(name))
        # The group's own statements belong to no segment, however small their titles are set.
        closes_all = is_statement and (opens_page or "consolidated" in name)
        while self._open and self._open[-1].prominence and (closes_all or _closes(new, self._open[-1])):
            self._open.pop()
        level = max([ITEM, *(heading.level for heading in self._open)]) + 1
        self._open.append(new._replace(level=level))
        return level


def _opens_accounts(text: str, is_set_off: bool, opens_page: bool) -> bool:
    """Further down a page, a statement's name is a sub-heading of some Note."""
    return bool((opens_page and statement_of(text)) or (is_set_off and _BESIDE_NOTES.match(text)))


def _name(text: str) -> str:
    return re.sub(r"\W", "", _CONTINUED.sub("", text.strip()).casefold())


def _closes(new: _Open, last: _Open) -> bool:
    if new.depth is not None and last.depth is not None:
        return new.depth <= last.depth
    if new.name.startswith("consolidated") and last.name.endswith("segment"):
        return True
    return bool(new.prominence and last.prominence and new.prominence >= last.prominence)


def _may_be_heading(text: str, lines: Sequence[Line]) -> bool:
    if len(lines) > 3 or len(text) > 200 or sum(map(str.isalpha, text)) < max(2, len(text) / 3):
        return False
    opens_badly = text[:2].islower() or (text[0] in "(•●▪" and not _NOTE.match(text))
    return not (opens_badly or text[-1] in ",;" or _NAVIGATION.fullmatch(text) or _SUBTITLE.fullmatch(text))


def _prominence(text: str, lines: Sequence[Line], usual: Setting) -> Prominence:
    first = lines[0]
    before, after = first.left - usual.left, usual.right - first.right
    return Prominence(
        size=round(first.style.size * 2) / 2,
        # "EMEA" and "4G LTE" are written in capitals at any level.
        capitals=text.isupper() and max(map(len, text.split())) > 5,
        centred=before > 4 * first.height and abs(before - after) < 2 * first.height,
        bold=all(line.style.bold for line in lines),
        upright=not all(line.style.italic for line in lines),
        underlined=all(line.style.underlined for line in lines),
    )


def _fixed_level(text: str, lines: Sequence[Line], is_set_off: bool) -> int:
    words = lines[-1].words
    if len(words) > 2 and words[-1].text.isdecimal() and words[-1].left - words[-2].right > words[-1].height:
        return 0  # A line in the table of contents.
    if (_PART.match(text) and (is_set_off or len(text) < 9)) or (_ANNEX.fullmatch(text) and is_set_off):
        return PART
    if _ITEM.match(text) and (is_set_off or (len(text.split()) < 7 and len(lines) == 1)):
        return ITEM
    is_note = _NOTE.match(text) and is_set_off and len(text.split()) <= 20
    return NOTE if is_note and (text[0].isalpha() or not text.endswith(".")) else 0


def _looks_like_heading(text: str, lines: Sequence[Line], prominence: Prominence, usual: Setting) -> bool:
    count = len(text.split())
    in_columns = any(
        b.left - a.right > 2 * line.height for line in lines for a, b in pairwise(line.words[1:])
    )
    if (
        len(lines) > 2
        or count > 20
        or in_columns
        or (text.endswith(".") and not (count < 6 and prominence.bold))
    ):
        return False
    if prominence.bold or prominence.size > 1.12 * usual.size or (text.isupper() and count > 1):
        return True
    return (prominence.underlined or not prominence.upright) and count < 12
