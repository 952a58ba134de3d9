"""The route for a question: researchers find, and writers and the data analyst draft from their findings."""

from collections.abc import Sequence
from dataclasses import replace

from core.agents.crew import Crew
from core.agents.tables import TableDraft, copied
from core.agents.writer import Topic, Written
from core.checking.references import Cited, as_cited
from core.evidence.library import whole
from core.schemas.claims import Metric
from core.schemas.errors import FootnoteError, ModelFailed, NoEvidence
from core.schemas.evidence import Excerpt
from core.schemas.report import Report, Section
from core.workflow.assembly import blank
from core.workflow.concurrency import both, together
from core.workflow.investigation import Investigation
from core.workflow.job import Job
from core.workflow.manuscript import TABLES, Corrections, Manuscript, Version, commission, last_report
from core.workflow.opening import unread_pages
from core.workflow.planning import SHORT_ROUTES
from core.workflow.reflexion import gaps_to_research
from core.workflow.staff import Staff


class ResearchRoute:
    def __init__(
        self, job: Job, crew: Crew, staff: Staff, investigation: Investigation, metrics: Sequence[Metric] = ()
    ) -> None:
        """`metrics` are those that code has worked out already."""
        self._job, self._crew, self._staff = job, crew, staff
        self._investigation, self._metrics = investigation, tuple(metrics)
        self._written: dict[str, Written] = {}
        self._setbacks: list[str] = []

    async def draft(self, corrections: Corrections, latest: Version | None) -> Manuscript:
        investigation, self._setbacks = self._investigation, []
        if latest:
            gaps = gaps_to_research(latest, investigation.plan.tasks, self._crew.settings)
            self._crew.budget.tool_rounds = max(self._crew.budget.tool_rounds, 0) + len(gaps)
            investigation.start(gaps)
        if investigation.plan.route not in SHORT_ROUTES:
            sections = together(self._section(heading, corrections) for heading in investigation.headings)
            await both(sections, self._analysis(corrections))
        if not await investigation.findings():
            raise self.nothing_found()
        return self.so_far()

    def so_far(self) -> Manuscript:
        """A section that is not written yet shows its researchers' findings."""
        investigation, written = self._investigation, self._written
        findings = investigation.found()
        failed = [
            f"A researcher failed, which leaves a gap. {error}" for error in investigation.errors.values()
        ]
        tables = [
            table
            for part in (TABLES, *investigation.headings)
            if part in written
            for table in written[part].tables
        ]
        manuscript = Manuscript(
            self._base(),
            tables=tables or self._results(findings),
            seen=self._read(findings),
            setbacks=[*failed, *unread_pages(self._job, self._crew), *self._setbacks],
        )
        if investigation.plan.route in SHORT_ROUTES:
            return replace(manuscript, notes=findings)
        sections = {
            heading: written[heading].statements if heading in written else investigation.found(heading)
            for heading in investigation.headings
        }
        return replace(manuscript, sections=sections, insights=written.get(TABLES, Written()).statements)

    def nothing_found(self) -> FootnoteError:
        if self._investigation.errors:
            return next(iter(self._investigation.errors.values()))
        library = self._crew.library
        places = [*(file.source.title for file in library.files[:5]), *(["the web"] if library.web else [])]
        if not places:
            return NoEvidence(
                "There was nothing to search: the web is off and no file is attached. Attach a file."
            )
        more = f" and {len(library.files) - 5} more files" if len(library.files) > 5 else ""
        advice = "Try other words, or attach a source" + ("." if library.web else ", or switch the web on.")
        return NoEvidence(
            f"No evidence was found, so no report was written. Searched {', '.join(places)}{more} for: "
            f"{library.searched} {advice}"
        )

    @property
    def _extended(self) -> Report | None:
        return last_report(self._job.earlier) if self._investigation.plan.route == "extend" else None

    def _base(self) -> Report:
        """An extended report keeps all but the sections that have been written again."""
        plan, last = self._investigation.plan, self._extended
        if last is None:
            return blank(plan, metrics=self._metrics)
        sections = [
            s.model_copy(update={"claims": ()}) if s.heading in self._written else s for s in last.sections
        ]
        # A brief answer's summary is all that it has to keep.
        sections = sections or [Section(heading=last.title, claims=last.summary)]
        return blank(
            plan,
            version=last.version + 1,
            sections=sections,
            tables=last.tables,
            rows=last.rows,
            insights=last.insights,
        )

    async def _section(self, heading: str, corrections: Corrections) -> None:
        investigation, plan = self._investigation, self._investigation.plan
        if not (findings := await investigation.findings(heading)):
            return
        sections, tables = (last.sections, last.tables) if (last := self._extended) else ((), ())
        said = [
            as_cited(claim) for section in sections if section.heading == heading for claim in section.claims
        ]
        headings = dict.fromkeys([*(section.heading for section in sections), *investigation.headings])
        topic = Topic(
            investigation.headings.index(heading) + 1,
            heading,
            [*said, *findings],
            [other for other in headings if other != heading],
            [*plan.measures, *(row[0] for table in tables for row in table.rows[:12])],
        )
        brief = commission(plan.question, self._job.query, corrections, heading)
        if said:
            keep = f"The first {len(said)} findings are the section as it stands. Keep each of their points."
            brief = replace(brief, corrections=(keep, *brief.corrections))
        try:
            written = await self._staff.write(self._crew, topic, brief)
        except ModelFailed as error:
            self._setbacks.append(f"“{heading}” shows the researchers' own notes. {error}")
        else:
            self._written[heading] = (
                written if written.statements or written.tables else Written(topic.findings)
            )

    async def _analysis(self, corrections: Corrections) -> None:
        crew, plan = self._crew, self._investigation.plan
        if not (plan.measures and self._staff.analyse and (findings := await self._investigation.findings())):
            return
        brief = commission(plan.question, self._job.query, corrections, TABLES)
        try:
            self._written[TABLES] = await self._staff.analyse(crew, plan, findings, brief)
        except ModelFailed as error:
            self._setbacks.append(f"The table of figures is missing. {error}")

    def _read(self, findings: Sequence[Cited]) -> list[Excerpt]:
        ranked = self._investigation.best_passages
        cited = self._crew.ledger.get(id_ for finding in findings for id_ in finding.passage_ids)
        best = (excerpt for id_ in sorted(ranked) for excerpt in ranked[id_])
        return list({excerpt.passage.id: excerpt for excerpt in (*cited, *best)}.values())

    def _results(self, findings: Sequence[Cited]) -> list[TableDraft]:
        """Where no agent made a table, the results of the queries that findings cite are shown whole."""
        ledger, results = self._crew.ledger, self._crew.library.results
        cited = ledger.get(id_ for finding in findings for id_ in finding.passage_ids)
        tables = []
        for result in (results[id_] for id_ in dict.fromkeys(e.source.id for e in cited) if id_ in results):
            ledger.add(whole(result))
            tables.append(copied(result.source.title, whole(result)))
        return [table for table in tables if len(table.cells) > 1]
