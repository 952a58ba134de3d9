"""The parts of a written document, before they become Markdown, Word or PDF. All text in them is plain."""

from dataclasses import dataclass
from typing import Literal

from core.export.series import Chart


@dataclass(frozen=True)
class Span:
    text: str
    style: Literal["plain", "strong", "aside", "flag", "link", "note"] = "plain"
    """A flag warns of a claim that is not verified. A link's text is its address, a note's its number."""


Line = tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    line: Line
    warning: bool = False
    small: bool = False


@dataclass(frozen=True)
class Bullets:
    lines: tuple[Line, ...]
    small: bool = False
    """They belong to the back matter, where a format may set them smaller."""


@dataclass(frozen=True)
class Tabulation:
    header: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]
    numeric: tuple[int, ...] = ()
    """The columns to align right."""
    title: str = ""


@dataclass(frozen=True)
class Charts:
    """Only a PDF draws them."""

    charts: tuple[Chart, ...]


@dataclass(frozen=True)
class Footnotes:
    notes: tuple[tuple[int, Line], ...]


Part = Heading | Paragraph | Bullets | Tabulation | Charts | Footnotes
