"""The files that an analyst keeps, and what a search of them finds."""

from datetime import date, datetime

from core.schemas.evidence import Passage
from core.schemas.record import Record

ANNUAL_FORMS = ("10-K", "20-F", "40-F", "Annual report")
RELEASE = "Earnings release"
FORMS = (*ANNUAL_FORMS, "10-Q", "Interim report", RELEASE, "8-K")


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


class EdgarFiling(Particulars):
    ticker: str
    filed: date
    url: str

    @property
    def name(self) -> str:
        return f"{self.ticker} {self.form} {self.period_end or self.filed}"

    def said_with(self, cover: Particulars) -> Particulars:
        """EDGAR's word holds. It gives no period for a release, so the release's own is taken."""
        return Particulars(
            company=self.company, form=self.form, period_end=self.period_end or cover.period_end
        )


class LibraryMatch(Record):
    file: LibraryFile
    passage: Passage


class CitingReport(Record):
    conversation_id: str
    title: str
