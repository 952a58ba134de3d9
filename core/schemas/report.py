"""A report is data; pages and exports render it."""

from collections import Counter
from datetime import datetime
from typing import Literal

from core.schemas.claims import Claim, Conflict, Metric, Verdict
from core.schemas.events import Usage
from core.schemas.evidence import Excerpt, Failure, Passage, Source
from core.schemas.grid import QuestionGrid
from core.schemas.query import Plan
from core.schemas.record import Record
from core.schemas.redline import Redline
from core.schemas.spread import Spread


class Section(Record):
    heading: str
    claims: tuple[Claim, ...]


class Row(Record):
    """A row of a table taken from a site. Its claim holds the citation and verdict."""

    cells: tuple[str, ...]
    claim: Claim


class TableCell(Record):
    at: tuple[int, int]
    """Its place: `rows[at[0]][at[1]]`."""
    claim: Claim
    """Its text is the row's label, the column's, and last the cell's own."""


class ReportTable(Record):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """As they are shown. A cell that failed its check is empty."""
    cells: tuple[TableCell, ...] = ()
    """One for each cell that asserts something."""
    section: str = ""
    """The heading under which it stands, after the first paragraph. With none, it follows the summary."""


class Correction(Record):
    """A claim that failed its check and was mended."""

    first: Claim
    """As first written, with the reason."""
    text: str


class Scores(Record):
    completeness: float
    accuracy: float
    coherence: float
    actionability: float
    weak_areas: tuple[str, ...] = ()

    @property
    def overall(self) -> float:
        return round((self.completeness + self.accuracy + self.coherence + self.actionability) / 4, 2)


class Round(Record):
    """One revision: why it was made and what it changed."""

    number: int
    reasons: tuple[str, ...]
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    score_before: float | None = None
    score_after: float | None = None
    kept: bool = True


class Debate(Record):
    motion: str
    case_for: tuple[Claim, ...]
    case_against: tuple[Claim, ...]
    ruling: Literal["upheld", "rejected", "open"]
    reasoning: str
    """The judge's own words: judgement, not a checked claim."""


class Quality(Record):
    words: int
    sections: int
    citations: int
    sub_questions: int
    verified: int
    needs_context: int
    unverified: int
    verification_rate: float


class DraftBlock(Record):
    """A heading, a paragraph, an item of a list, or a row of a table with a part for each cell."""

    kind: Literal["heading", "text", "item", "header", "row"] = "text"
    parts: tuple[int, ...]
    """Indexes into `DraftCheck.parts`."""
    level: int = 0
    marker: str = ""
    """An item's bullet or number."""


class DraftCheck(Record):
    """An analyst's own draft, claim by claim."""

    parts: tuple[Claim, ...]
    """The whole draft in order. Headings and other text that asserts nothing have no verdict."""
    blocks: tuple[DraftBlock, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    """In a stored run, the report holds these as its passages and sources."""
    model: str | None = None
    source_id: str = ""
    """In a stored run, the id of the draft's own file."""


class Report(Record):
    title: str
    plan: Plan
    created: datetime
    models: tuple[str, ...] = ()
    """The writer's model first."""
    version: int = 1
    summary: tuple[Claim, ...] = ()
    sections: tuple[Section, ...] = ()
    tables: tuple[ReportTable, ...] = ()
    rows: tuple[Row, ...] = ()
    """Their columns are `plan.measures`."""
    metrics: tuple[Metric, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    debates: tuple[Debate, ...] = ()
    insights: tuple[Claim, ...] = ()
    recommendations: tuple[Claim, ...] = ()
    conclusion: tuple[Claim, ...] = ()
    unchecked_answer: str = ""
    """A team's plain answer, which no check has seen."""
    gaps: tuple[str, ...] = ()
    next_questions: tuple[str, ...] = ()
    removed: tuple[Claim, ...] = ()
    corrections: tuple[Correction, ...] = ()
    failures: tuple[Failure, ...] = ()
    warnings: tuple[str, ...] = ()
    """Shown at the top: the report is partial, or failed the critic or a guardrail."""
    sources: tuple[Source, ...] = ()
    passages: tuple[Passage, ...] = ()
    """Only the cited ones, in footnote order, so a report can be shared without its uploads."""
    scores: Scores | None = None
    rounds: tuple[Round, ...] = ()
    confidence: float = 0
    path: tuple[str, ...] = ()
    """For a team's run, the agents in the order they acted."""
    usage: Usage = Usage()
    spread: Spread | None = None
    check: DraftCheck | None = None
    redline: Redline | None = None
    grid: QuestionGrid | None = None

    @property
    def claims(self) -> list[Claim]:
        """Every claim that takes a verdict, in reading order."""
        parts = [
            self.summary,
            *(section.claims for section in self.sections),
            [cell.claim for table in self.tables for cell in table.cells],
            [row.claim for row in self.rows],
            *((*debate.case_for, *debate.case_against) for debate in self.debates),
            self.insights,
            self.conclusion,
            self.check.parts if self.check else (),
            self.grid.claims if self.grid else (),
        ]
        return [claim for part in parts for claim in part if claim.verdict]

    @property
    def quality(self) -> Quality:
        claims = self.claims
        counts: Counter[Verdict | None] = Counter(claim.verdict for claim in claims)
        return Quality(
            words=sum(len(claim.text.split()) for claim in (*claims, *self.recommendations)),
            sections=len(self.sections),
            citations=sum(len(claim.citations) for claim in claims),
            sub_questions=len(self.plan.tasks),
            verified=counts["verified"],
            needs_context=counts["needs_context"],
            unverified=counts["unverified"],
            verification_rate=round(counts["verified"] / len(claims), 3) if claims else 0,
        )

    @property
    def excerpts(self) -> dict[str, Excerpt]:
        """The cited evidence, by passage id."""
        sources = {source.id: source for source in self.sources}
        return {p.id: Excerpt(passage=p, source=sources[p.source_id]) for p in self.passages}
