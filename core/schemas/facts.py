"""A fact is one number in a source, with what the source says about it. An unknown field stays unknown."""

from datetime import date

from core.schemas.record import Record


class Period(Record):
    year: int | None = None
    """The fiscal year, as the issuer calls it."""
    quarter: int | None = None
    """The fiscal quarter that it is, or that it ends with."""
    months: int | None = None
    """Its length; 0 for an instant, such as the date of a balance sheet."""
    end: date | None = None

    def __str__(self) -> str:
        day = f"{self.end.day} {self.end:%B %Y}" if self.end else ""
        if self.year is None or (day and self.months == 0):
            return f"{self.months} months to {day}" if day and self.months else day
        if self.quarter and self.months in (None, 0, 3):
            return f"Q{self.quarter} {self.year}"
        if self.months in (None, 0, 12):
            return str(self.year)
        return f"{self.months} months to {day}" if day else f"{self.months} months of {self.year}"


class Fact(Record):
    value: float
    """In whole units, with its sign as printed. A percentage is in per cent."""
    step: float = 1
    """What its last printed digit is worth, in the same units."""
    scale: float | None = None
    """What the printed number was multiplied by: 1e6 under "in millions"."""
    unit: str = ""
    """As `core.evidence.units` names it: "$", "EUR", "%", "pp", "x", "km"."""
    upper: float | None = None
    """For a range, its other end."""
    printed: str
    label: str
    """A cell's row, or the sentence that the number stands in."""
    column: str = ""
    """A cell's whole header."""
    headings: tuple[str, ...] = ()
    """Outermost first: the document's headings, the table's caption, the heading inside the table."""
    entity: str | None = None
    scope: str | None = None
    """A segment, product or region. Empty for the whole company."""
    period: Period | None = None
    basis: str = ""
    """Empty when as reported; else "adjusted", "pro forma", "guidance" or "real terms"."""
    concept: str = ""
    """Its XBRL concept."""
    caveat: str = ""
    """Why a reader may not see this number as it was read: it is hidden, struck out, or from OCR."""
    hidden: bool = False
    source_id: str
    passage_id: str
    page: int | None = None
    at: tuple[int, int] | None = None
    """A cell's place in its passage's grid: `grid.rows[at[0]][at[1]]`."""
    cell: str = ""
    """A spreadsheet cell's own address: "B7"."""
    span: tuple[int, int] | None = None
    """Where a number in prose stands in its passage's text."""
