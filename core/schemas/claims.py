"""Claims, their citations, and what checking them found."""

from typing import Literal

from core.schemas.facts import Fact
from core.schemas.record import Record, content_id

Verdict = Literal["verified", "needs_context", "unverified"]
Confidence = Literal["high", "medium", "low"]
FigureStatus = Literal["match", "mismatch", "unconfirmed", "none"]
Outcome = Literal["tied", "doubtful", "wrong", "not_found"]
Layout = Literal["sentence", "paragraph", "item"]
Ruling = Literal["upheld", "rejected", "open"]


class Tie(Record):
    """Joins one figure of a claim to a fact, or to a formula over facts."""

    figure: str
    """As the claim writes it, at `start` to `end` of its text."""
    start: int = 0
    end: int = 0
    outcome: Outcome
    reason: str = ""
    """One plain sentence."""
    value: float | None = None
    """What the fact or formula gives, in whole units or per cent."""
    right: str = ""
    """For a wrong figure, that value written as the claim would write it."""
    label: str = ""
    """The fact's label, or the measure's name."""
    period: str = ""
    formula: str = ""
    """With its inputs as printed: "1,438 / 14,189"."""
    reference: str = ""
    """The same over addresses, as `core.checking.references` keeps them, so that it can be used again."""
    source_id: str | None = None
    page: int | None = None
    facts: tuple[Fact, ...] = ()
    """The fact, or the formula's inputs in order."""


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


class Citation(Record):
    passage_id: str
    source_id: str
    quote: str
    """A verbatim part of the passage's text."""
    page: int | None = None
    number: int = 0
    """The footnote number, one for each passage, in reading order. Set when the report is assembled."""


class Challenge(Record):
    """A debate's ruling on a claim, with the verdict and reason that the claim had before."""

    ruling: Ruling
    verdict: Verdict | None
    reason: str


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
    ties: tuple[Tie, ...] = ()
    layout: Layout = "sentence"
    """It goes on from the claim before it, opens a paragraph, or is an item of a list."""
    line: int | None = None
    """In a draft that was typed as text, the line on which it starts, from 1."""
    reads: str = ""
    """For a cell of a draft's table, the sentence that it was checked as."""
    challenge: Challenge | None = None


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
    ties: tuple[Tie, ...] = ()
    challenge: Challenge | None = None

    @property
    def id(self) -> str:
        sources = (citation.passage_id for citation in self.citations)
        return content_id(self.entity, self.name, str(self.value), self.unit, self.period, *sources)


class Conflict(Record):
    """Sources that give different values for the same entity, measure, period and basis."""

    subject: str
    sides: tuple[Metric, ...]
