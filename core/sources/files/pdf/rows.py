"""Groups a page's words into rows by height, and into cells by the gaps between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from core.sources.files.pdf.lines import Line, Word

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹])"
_SIGN = re.compile(rf"\(?{_CURRENCY}\(?|\(")
_SUFFIX = re.compile(r"\)?%\)?|\)|pts?\.?|bps|x")
_NUMBER = re.compile(
    rf"[(+\-−–~<>]?{_CURRENCY}? ?[(\-−–]?\.?\d(?:[\d.,'’]*\d)?(?: \d{{3}}(?:[.,]\d+)?)*\)? ?"
    r"(?:%|pts?\.?|bps|pp|x|[kKmMB]|bn|[bm]illion|[€¢])?\)?(?: ?\([a-z\d]\)|\*+)*"
)
_NIL = re.compile(rf"{_CURRENCY}? ?(?:[-–—−]+|n/?[am]|n\.[am]\.|\*+) ?%?", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\([a-z\d]\)|\*+)*|\d\d?\.\d\d?\.\d{4}")
_LEADER = re.compile(r"\.{3,}|…+|_{3,}|={3,}|-{4,}")


@dataclass(frozen=True)
class Cell:
    text: str
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_figure(self) -> bool:
        """A number, or the dash that stands for none. A bare year is taken for a heading."""
        return bool(_NUMBER.fullmatch(self.text) or _NIL.fullmatch(self.text)) and not _YEAR.fullmatch(
            self.text
        )


@dataclass(frozen=True)
class Row:
    lines: tuple[Line, ...]
    cells: tuple[Cell, ...]
    y: float
    height: float

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def has_figures(self) -> bool:
        return any(cell.is_figure for cell in self.cells[1:])


def rows_of(lines: Sequence[Line]) -> list[Row]:
    """From the top of the page down, whatever the order in which the cells were drawn."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if groups and _level(groups[-1][0], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    rows = []
    for group in groups:
        height = max(line.height for line in group)
        cells = _cells(sorted((word for line in group for word in line.words), key=lambda w: w.left), height)
        if cells:
            group.sort(key=lambda line: line.left)
            rows.append(Row(tuple(group), cells, fmean(line.y for line in group), height))
    return rows


def _level(upper: Line, lower: Line) -> bool:
    is_superscript = upper.height < 0.85 * lower.height and len(upper.words) < 3
    return lower.y - upper.y < (0.6 if is_superscript else 0.35) * max(upper.height, lower.height)


def _cells(words: Sequence[Word], height: float) -> tuple[Cell, ...]:
    groups: list[list[Word]] = []
    for word in words:
        if word.text[-1] in ".…_=-" and (word.text == "." or _LEADER.search(word.text)):
            word = _without_leader(word)
            if not word.text:
                continue
        if groups and (
            word.left - groups[-1][-1].right < 0.3 * height or _joins(groups[-1][-1], word, height)
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return tuple(map(_cell, groups))


def _without_leader(word: Word) -> Word:
    text = word.text.rstrip(".…_=-")
    return Word(text, word.left, word.left + (word.right - word.left) * len(text) / len(word.text))


def _joins(before: Word, word: Word, height: float) -> bool:
    gap = (word.left - before.right) / height
    if _SIGN.fullmatch(before.text):
        return bool(_NUMBER.fullmatch(word.text) or _NIL.fullmatch(word.text))
    ends_a_number = bool(_NUMBER.fullmatch(before.text) or _NIL.fullmatch(before.text))
    if ends_a_number and _SUFFIX.fullmatch(word.text):
        return gap < 1.5
    if _SIGN.fullmatch(word.text) or (ends_a_number and _NUMBER.fullmatch(word.text)):
        return False
    return gap < 0.55


def _cell(words: list[Word]) -> Cell:
    text = " ".join(word.text for word in words)
    # A currency sign stands at the far left of its column, and says little about where the column is.
    signed = len(words) > 1 and bool(_SIGN.fullmatch(words[0].text))
    if len(words) < 5:
        text = re.sub(r"(?<=[$€£¥₹(]) (?=[\d(.—–-])|(?<=[\d)—–]) (?=\)|%\)?$)", "", text)
    return Cell(text, words[signed].left, words[-1].right)
