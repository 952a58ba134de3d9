"""The files that an analyst keeps, and what a search of them finds."""

from datetime import date, datetime

from core.schemas.evidence import Passage
from core.schemas.record import Record

ANNUAL_FORMS = ("10-K", "20-F", "40-F", "Annual report")
FORMS = (*ANNUAL_FORMS, "10-Q", "Interim report", "Earnings release", "8-K")


class Particulars(Record):
    """Empty where the file does not say."""

    company: str = ""
    form: str = ""
    period_end: date | None = None


class LibraryFile(Particulars):
    id: str
    name: str
    added: datetime
    size: int
    """In bytes, with what was read from it."""
    pages: int | None = None
    url: str | None = None
    """Where it was fetched from."""
    collections: tuple[str, ...] = ()


class LibraryMatch(Record):
    file: LibraryFile
    passage: Passage


class CitingReport(Record):
    conversation_id: str
    title: str
