"""Sources, and the passages cut from them."""

from datetime import date, datetime
from typing import Literal

from core.schemas.facts import Period
from core.schemas.record import Record

SourceKind = Literal["file", "page", "encyclopedia", "filing", "data", "computed"]
Cell = str | float | int | None


class Credibility(Record):
    score: float = 0.5
    """From 0 to 1."""
    reasons: tuple[str, ...] = ()

    @property
    def rating(self) -> Literal["high", "medium", "low"]:
        return "high" if self.score >= 0.7 else "medium" if self.score >= 0.4 else "low"


class Source(Record):
    id: str
    title: str
    """For an upload, its file name."""
    kind: SourceKind
    url: str | None = None
    publisher: str | None = None
    published: date | None = None
    retrieved: datetime | None = None
    entity: str | None = None
    """Whose figures these are, where the document says so: the issuer of a filing."""
    fiscal_year_end: date | None = None
    """The last day of the fiscal year that the document reports on or falls in."""
    fiscal_year: int | None = None
    """What the issuer calls that year. One that ends in January 2023 is 2022 to most retailers."""
    period_end: date | None = None
    """The last day that the document reports on. In an interim report it is before the year's end."""
    period_ends: tuple[date, ...] = ()
    """The days on which its quarters and years end, as far as it prints them."""
    segments: tuple[str, ...] = ()
    """The names of the parts that the issuer reports on: segments, products and regions."""
    credibility: Credibility = Credibility()
    caveats: tuple[str, ...] = ()
    """What could not be read, such as scanned pages."""


def page_word(title: str) -> str:
    """What the pages of the source with this title are called."""
    return "slide" if title.lower().endswith((".pptx", ".pptm", ".ppsx")) else "page"


def page_name(title: str, page: int | None) -> str:
    """Where in the source with this title: "page 4", "slide 4", or "" if it has no pages."""
    return f"{page_word(title)} {page}" if page else ""


def titled_page(title: str, page: int | None) -> str:
    """The title, and the page if there is one: "annual-report.pdf, page 41"."""
    return f"{title}, {page_name(title, page)}" if page else title


class Tag(Record):
    """What a reader knows of one cell besides its text: from an XBRL tag, a cell's format or a query."""

    at: tuple[int, int]
    value: float | None = None
    """In whole units, with its sign."""
    unit: str | None = None
    period: Period | None = None
    scope: str | None = None
    concept: str = ""


class Grid(Record):
    """A table as its reader sees it."""

    caption: tuple[str, ...] = ()
    columns: tuple[str, ...]
    """Each column's whole header, with any that span it. The first column usually holds the rows' labels."""
    rows: tuple[tuple[str, ...], ...]
    tags: tuple[Tag, ...] = ()
    sheet_rows: tuple[int, ...] = ()
    """A spreadsheet's own row numbers. With `sheet_columns` ("A", "C") they give a cell's address."""
    sheet_columns: tuple[str, ...] = ()
    currency: str = ""
    """For a part of a long table: the currency that the table prints, perhaps only in its first row."""


class Block(Record):
    """A heading, paragraph or table, as a reader found it."""

    kind: Literal["heading", "text", "table"] = "text"
    text: str
    page: int | None = None
    level: int = 0
    table: str | None = None
    """See `Passage.table`."""
    grid: Grid | None = None
    hidden: bool = False
    """It is in the file, but a reader does not see it, or sees it struck out."""
    ocr: bool = False


class Table(Record):
    """Data with named columns, which SQL can query."""

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    title: str = ""
    units: tuple[str, ...] = ()
    """One for each column, or none at all. `notes` is the same."""
    notes: tuple[str, ...] = ()


class Link(Record):
    url: str
    text: str = ""


class Reading(Record):
    """What a reader makes of a file, a page or a data service's reply."""

    source: Source
    blocks: tuple[Block, ...]
    tables: tuple[Table, ...] = ()
    links: tuple[Link, ...] = ()


class Passage(Record):
    id: str
    source_id: str
    text: str
    """The source's own words, as read. Quotations are cut from this."""
    page: int | None = None
    start: int = 0
    end: int = 0
    headings: tuple[str, ...] = ()
    table: str | None = None
    """For a passage cut from a table: caption and scale, then header and rows as a Markdown table."""
    grid: Grid | None = None
    """The same as data. Passages stored by release 0.1.0 have none."""
    hidden: bool = False
    ocr: bool = False

    @property
    def content(self) -> str:
        """The form that stands on its own, for models and checks."""
        return self.table or self.text


class Document(Record):
    """A reading cut into passages."""

    source: Source
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...] = ()
    links: tuple[Link, ...] = ()


class Excerpt(Record):
    """A passage together with its source: the unit of evidence."""

    passage: Passage
    source: Source


class Hit(Record):
    """A search result."""

    url: str
    title: str
    snippet: str = ""
    published: date | None = None
    services: tuple[str, ...] = ()


class Failure(Record):
    """A service or page that did not answer, which is not the same as finding nothing."""

    name: str
    reason: str
