"""Sources, and the passages cut from them."""

from datetime import date, datetime
from typing import Literal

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
    credibility: Credibility = Credibility()
    caveats: tuple[str, ...] = ()
    """What could not be read, such as scanned pages."""


class Block(Record):
    """A heading, paragraph or table, as a reader found it."""

    kind: Literal["heading", "text", "table"] = "text"
    text: str
    page: int | None = None
    level: int = 0
    table: str | None = None
    """See `Passage.table`."""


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
