"""Groups a page's words into rows by height, and into cells by the gaps between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple

from core.sources.files.pdf.lines import Line, PageWord
from core.sources.files.pdf.spelling import spelled_out

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩])"
_SIGN = re.compile(rf"\(?{_CURRENCY}\(?|\(")
_SUFFIX = re.compile(r"\)?%\)?|\)|pts?\.?|bps|x")
_NUMBER = re.compile(
    rf"[(+\-−–~<>]? ?{_CURRENCY}? ?[(+\-−–]?\.?\d(?:[\d.,'’]*\d)?(?: \d{{3}}(?:[.,]\d+)?)*\)? ?"
    r"(?:%|pts?\.?|ppts?|bps?|pp|x|[kKmMB]|bn|[bm]illion|[€¢]|: ?1)?\)?"
    r"(?: ?\([a-z\d]\d?\)| ?[*†‡^]+)*"
)
_BOUND = rf"[(\-−]?{_CURRENCY}?\(?\d[\d.,]*\)?(?: ?(?:%|[bm]illion|[MB]|bn|m))?\)?"
# Without a sign or a decimal point, "1-3" and "2024 to 2026" head columns.
_ESTIMATE = re.compile(
    rf"(?=.*(?:[$€£¥%]|\d\.\d))"
    rf"(?:(?:approx(?:imately|\.)|about|~) ?{_BOUND}|~?{_BOUND} ?(?:to|[-–]) ?{_BOUND})[*^]*",
    re.IGNORECASE,
)
_DURATION = re.compile(r"\d[\d.]* (?:years?|months?|days?)")
_NIL = re.compile(rf"{_CURRENCY}? ?(?:[-–—−]+|n/?[am]|n\.[am]\.|\*+) ?%?", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\([a-z\d]\)|\*+)*|\d\d?\.\d\d?\.\d{4}")
_SPACED_SIGN = re.compile(rf"^((?:{_CURRENCY} ?)?[-−–+]) (?={_CURRENCY}? ?\d[\d.,]* ?\S{{0,3}}$)")
_LEFT = attrgetter("left")
# Plain literals are searched for much faster than counted repeats.
_LEADER = re.compile(r"\.\.\.|…|___|===|----")


class Cell(NamedTuple):
    text: str
    left: float
    right: float
    is_figure: bool
    """A number, or the dash that stands for none. A bare year is taken for a heading."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(frozen=True, eq=False)
class PageRow:
    lines: tuple[Line, ...]
    """As the file draws them."""
    line: Line
    """The same as one, with its words as they are read."""
    text: str
    cells: tuple[Cell, ...]
    y: float
    height: float

    @cached_property
    def has_figures(self) -> bool:
        return any(cell.is_figure for cell in self.cells[1:])

    @property
    def is_scale_words(self) -> bool:
        """In a narrow column, "$8.7 billion" wraps before its scale."""
        return all(cell.text.lower() in ("million", "billion") for cell in self.cells)


def rows_of(lines: Sequence[Line]) -> list[PageRow]:
    """From the top of the page down, whatever the order in which the cells were drawn."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if groups and _level(max(groups[-1], key=lambda line: round(line.height)), line):
            groups[-1].append(line)
        else:
            groups.append([line])
    rows = []
    for group in groups:
        line = _as_one(sorted(group, key=lambda line: line.left))
        text = line.text
        if cells := _cells(line.words, text, line.height):
            rows.append(PageRow(tuple(group), line, text, cells, line.y, line.height))
    return rows


def _level(upper: Line, lower: Line) -> bool:
    is_superscript = upper.height < 0.85 * lower.height and len(upper.words) < 3
    if not 0.3 * upper.height < lower.y - upper.y < 0.6 * max(upper.height, lower.height):
        return lower.y - upper.y <= 0.3 * upper.height
    is_sign = any(all(word.text == "$" for word in line.words) for line in (upper, lower))
    return lower.y - upper.y < (0.6 if is_superscript or is_sign else 0.35) * max(upper.height, lower.height)


def _as_one(lines: Sequence[Line]) -> Line:
    main, words = lines[0], lines[0].words
    if lines[1:]:
        main = max(lines, key=lambda line: sum([len(word.text) for word in line.words]))
        words = tuple(chain.from_iterable(line.words for line in lines))
    return Line(tuple(spelled_out(sorted(words, key=_LEFT))), main.y, main.height, main.style, main.drawn)


def _cells(words: Sequence[PageWord], text: str, height: float) -> tuple[Cell, ...]:
    if _LEADER.search(text) or "." in text.split(" "):
        words = [kept for word in words if (kept := _without_leader(word)).text]
    space = 0.3 * height
    gaps = [
        n
        for n, (a, b) in enumerate(pairwise(words), 1)
        if b.left - a.right >= space and not _joins(a, b, height)
    ]
    gaps = [] if gaps and _is_justified(words, height) else gaps
    cells = [cell_of(words[start:end]) for start, end in pairwise([0, *gaps, len(words)]) if words]
    # Among other words, "1 year" heads a column.
    if cells[1:] and all(_DURATION.fullmatch(cell.text) for cell in cells[1:]) and not text[0].isdecimal():
        cells[1:] = (cell._replace(is_figure=True) for cell in cells[1:])
    return tuple(cells)


def _is_justified(words: Sequence[PageWord], height: float) -> bool:
    """Prose in a narrow column is stretched to fill it, by spaces that are all alike."""
    gaps = [b.left - a.right for a, b in pairwise(words)]
    is_prose = sum(word.text[0].islower() for word in words) > len(words) / 2 > 1
    return is_prose and max(gaps) < min(2 * height, min(gaps) + 0.25 * height)


def _without_leader(word: PageWord) -> PageWord:
    if not (word.text == "." or _LEADER.search(word.text)):
        return word
    text = word.text.rstrip(".…_=-")
    return word._replace(text=text, right=word.left + (word.right - word.left) * len(text) / len(word.text))


def _joins(before: PageWord, word: PageWord, height: float) -> bool:
    gap = (word.left - before.right) / height
    if before.text.isalpha() and word.text.isalpha() and len(before.text) > 2:
        return gap < 0.55
    if _SIGN.fullmatch(before.text):
        return gap < 0.55 or bool(_NUMBER.fullmatch(word.text) or _NIL.fullmatch(word.text))
    if before.text == "−" and _NUMBER.fullmatch(word.text):
        return gap < 1.2  # A true minus. A dash this far from a figure may be the nil of the column before.
    ends_a_number = bool(_NUMBER.fullmatch(before.text) or _NIL.fullmatch(before.text))
    if ends_a_number and _SUFFIX.fullmatch(word.text):
        return gap < 1.5
    if before.text in "-–+" and _NUMBER.fullmatch(word.text):
        return gap < 0.55
    if _SIGN.fullmatch(word.text) or (ends_a_number and _NUMBER.fullmatch(word.text)):
        return False
    return gap < 0.55


def cell_of(words: Sequence[PageWord]) -> Cell:
    text = " ".join([word.text for word in words])
    if len(words) > 6 and text[0].isalpha():
        return Cell(text, words[0].left, words[-1].right, False)
    # A currency sign stands at the far left of its column, and says little about where the column is.
    signed = len(words) > 1 and bool(_SIGN.fullmatch(words[0].text))
    if 1 < len(words) < 5:
        text = _SPACED_SIGN.sub(r"\1", text)
        text = re.sub(r"(?<=[$€£¥₹(]) (?=[\d(.—–-])|(?<=[\d)—–]) (?=\)|%\)?$)", "", text)
    is_figure = bool(
        _NUMBER.fullmatch(text) or _NIL.fullmatch(text) or _ESTIMATE.fullmatch(text)
    ) and not _YEAR.fullmatch(text)
    return Cell(text, words[signed].left, words[-1].right, is_figure)
