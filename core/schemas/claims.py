"""Claims, their citations, and what checking them found."""

from typing import Literal

from core.schemas.record import Record

Verdict = Literal["verified", "needs_context", "unverified"]
Confidence = Literal["high", "medium", "low"]
FigureStatus = Literal["match", "mismatch", "unconfirmed", "none"]


class Figure(Record):
    """One quantity of a claim, and where it was found."""

    text: str
    status: FigureStatus
    reason: str = ""
    passage_id: str | None = None
    support: str = ""
    """The sentence, or the table's row, that it was bound to, as it stands in `Passage.content`."""
    printed: str = ""
    """The number as the source prints it, within `support`."""
    calculation: str = ""
    """For a derived figure: the formula with its inputs and result."""


class FigureCheck(Record):
    status: FigureStatus
    reason: str = ""
    figures: tuple[Figure, ...] = ()


class Citation(Record):
    passage_id: str
    source_id: str
    quote: str
    """A verbatim part of the passage's text."""
    page: int | None = None
    number: int = 0
    """The footnote number, one for each passage, in reading order. Set when the report is assembled."""


class Claim(Record):
    id: str
    text: str
    citations: tuple[Citation, ...] = ()
    verdict: Verdict | None = None
    """None for a judgement, which takes no verdict."""
    confidence: Confidence = "low"
    reason: str = ""
    figures: FigureStatus = "none"
    figure_details: tuple[Figure, ...] = ()
    rests_on: tuple[str, ...] = ()
    """For a judgement, the ids of the claims behind it."""


class Metric(Record):
    entity: str
    name: str
    value: float
    unit: str
    """With its scale: "USD million", "%", "employees"."""
    period: str
    basis: str = ""
    """Empty when as reported; else "adjusted", "pro forma", "guidance", "real terms" and so on."""
    formula: str = ""
    """For a calculated metric: the formula with its inputs, and whose definition it is."""
    citations: tuple[Citation, ...] = ()
    verdict: Verdict = "unverified"
    figures: FigureStatus = "unconfirmed"
    reason: str = ""


class Conflict(Record):
    """Sources that give different values for the same entity, measure, period and basis."""

    subject: str
    sides: tuple[Metric, ...]
