"""The route for "make it shorter": the last report is written again from its own claims."""

from core.agents.crew import Crew
from core.agents.writer import Commission, Summary
from core.schemas.errors import FootnoteError, NoEvidence
from core.schemas.query import Query
from core.schemas.report import Report
from core.workflow.assembly import blank
from core.workflow.manuscript import Corrections, Manuscript, Version
from core.workflow.staff import Staff


class ReviseRoute:
    def __init__(self, query: Query, crew: Crew, staff: Staff, last: Report) -> None:
        self._query, self._crew, self._staff, self._last = query, crew, staff, last
        self._manuscript: Manuscript | None = None

    async def draft(self, corrections: Corrections, latest: Version | None) -> Manuscript:
        last, query = self._last, self._query
        notes = sorted({note for part in corrections.values() for note in part})
        brief = Commission(last.plan.question, query.house_style, (query.text, *notes))
        written = await self._staff.rewrite(self._crew, last, brief)
        tables = [table for place, table in enumerate(last.tables) if place in written.tables]
        kept = {name: getattr(last, name) for name in ("rows", "debates", "conflicts", "gaps")}
        base = blank(
            last.plan.model_copy(update={"route": "revise"}),
            version=last.version + 1,
            tables=tables,
            insights=last.insights if tables else (),
            recommendations=last.recommendations if written.keeps_recommendations else (),
            metrics=() if last.tables else last.metrics,
            **kept,
        )
        summary = Summary(written.summary, next_questions=last.next_questions)
        self._manuscript = Manuscript(base, written.sections, summary=summary)
        return self._manuscript

    def so_far(self) -> Manuscript | None:
        return self._manuscript

    def nothing_found(self) -> FootnoteError:
        return NoEvidence("Nothing in the rewritten report passed the check. The last report stands.")
