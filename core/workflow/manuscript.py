"""What a route drafts, and what `finish` makes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from core.agents.critic import Critique
from core.agents.style_editor import Fix
from core.agents.tables import TableDraft
from core.agents.writer import Commission, Summary
from core.checking.references import Cited
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Excerpt
from core.schemas.query import Query
from core.schemas.report import Report

SUMMARY, TABLES, RECOMMENDATIONS = "Summary", "Key figures", "Recommendations"

Corrections = Mapping[str, Sequence[str]]
"""What to change, by section heading, SUMMARY or TABLES."""


@dataclass(frozen=True)
class Manuscript:
    """Nothing here is checked yet, but for `base`."""

    base: Report
    """The plan, and whatever needs no check: the parts kept from an earlier report, a team's path."""
    sections: Mapping[str, Sequence[Cited]] = field(default_factory=dict)
    tables: Sequence[TableDraft] = ()
    insights: Sequence[Cited] = ()
    rows: Sequence[tuple[tuple[str, ...], Cited]] = ()
    """A site's items."""
    notes: Sequence[Cited] = ()
    """Findings that stand in no section, for the summary to draw on."""
    summary: Summary | None = None
    """None if it is still to be written."""
    seen: Sequence[Excerpt] = ()
    """Passages that were read, in which another source may give another figure."""
    setbacks: Sequence[str] = ()
    """Agents that failed, whose absence makes the report partial."""
    reviewed: bool = True
    """A plain answer has no review to pass, and a debate is meant to show claims that fail."""

    @property
    def prose(self) -> list[Cited]:
        """The statements that a writer could mend."""
        cells = (cell for table in self.tables for cell in table.cells.values())
        return [*cells, *(cited for part in self.sections.values() for cited in part), *self.insights]

    @property
    def is_brief(self) -> bool:
        return not (self.sections or self.base.sections)


@dataclass(frozen=True)
class Version:
    report: Report
    critique: Critique | None = None
    fixes: Sequence[Fix] = ()
    setbacks: Sequence[str] = ()
    reviewed: bool = True


class Route(Protocol):
    async def draft(self, corrections: Corrections, latest: Version | None) -> Manuscript:
        """The first manuscript or, given the latest version, the next. Only the parts named are redone."""

    def so_far(self) -> Manuscript | None:
        """What an interrupted run can still show."""

    def nothing_found(self) -> FootnoteError: ...


def commission(question: str, query: Query, corrections: Corrections, part: str) -> Commission:
    return Commission(question, query.house_style, tuple(corrections.get(part, ())))


def last_report(earlier: Sequence[Report]) -> Report | None:
    """The one that a follow-up works on. A debate is about a report, and is not one."""
    return next((report for report in reversed(earlier) if report.plan.route != "debate"), None)
