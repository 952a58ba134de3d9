"""A page as words with positions, whether they come from a PDF's text or from a picture of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class PageWord(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Its middle, growing down the page."""
    height: float


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    underlined: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    words: tuple[PageWord, ...]
    y: float
    height: float
    style: Style
    drawn: int
    """Its place in the order in which the file draws the page."""

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


class Rule(NamedTuple):
    y: float
    left: float
    right: float


class Face(NamedTuple):
    """What runs in one direction, placed as a reader sees it who turns the page to read."""

    lines: Sequence[Line]
    rules: Sequence[Rule] = ()


class Page(NamedTuple):
    faces: Sequence[Face] = ()
    """The one with most words first."""
    stamps: Sequence[str] = ()
    """Text laid across the rest, such as a watermark."""
    bookmarks: Sequence[tuple[str, int]] = ()
    """The titles that the file's own outline gives to this page, each with its depth."""
    ocr: bool = False
    unread: bool = False
    """It shows something, but has no text that can be read."""
