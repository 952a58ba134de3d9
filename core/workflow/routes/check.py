"""Checks an analyst's draft against the files that came with it."""

from datetime import UTC, datetime
from textwrap import shorten

from core.agents.crew import Crew
from core.checking.draft import check_draft
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Document
from core.schemas.query import Plan
from core.schemas.report import DraftCheck, Report
from core.sources.files import read_file
from core.threads import in_thread
from core.workflow.job import Job
from core.workflow.routes.small.staff import reviewer_for


async def run(job: Job, crew: Crew) -> Report:
    if job.first_upload is None or len(job.documents) < 2:
        raise FootnoteError("Add the source files that the draft should be checked against.")
    draft, *sources = job.documents
    lane = crew.lane("Fact-checker", "draft")
    lane.emit("progress", f"Checking {draft.source.title} against its sources")
    lane.emit("tool_call", "check_draft", arguments={"files": [d.source.title for d in job.documents]})
    reading = await in_thread(read_file, job.first_upload.name, job.first_upload.content)
    reviewer = reviewer_for(crew) if job.query.use_model else None
    check = await check_draft(reading, job.first_upload.content, sources, reviewer)
    report = _as_report(check, draft, job.query.text)
    lane.emit(
        "tool_result", "check_draft", result=f"{report.quality.verified} of {len(report.claims)} verified"
    )
    return report.model_copy(update={"usage": crew.usage})


def _as_report(check: DraftCheck, draft: Document, request: str) -> Report:
    """Each part gets its place as its id, since a draft may say the same thing twice."""
    excerpts = {excerpt.passage.id: excerpt for excerpt in check.excerpts}
    numbers: dict[str, int] = {}

    def numbered(place: int, claim: Claim) -> Claim:
        citations = tuple(
            c.model_copy(update={"number": numbers.setdefault(c.passage_id, len(numbers) + 1)})
            for c in claim.citations
        )
        return claim.model_copy(update={"id": f"draft-{place}", "citations": citations})

    parts = tuple(numbered(place, claim) for place, claim in enumerate(check.parts))
    named = (fact.passage_id for claim in parts for tie in claim.ties for fact in tie.facts)
    cited = [excerpts[id_] for id_ in dict.fromkeys((*numbers, *named)) if id_ in excerpts]
    heading = next((check.parts[b.parts[0]].text for b in check.blocks[:1] if b.kind == "heading"), "")
    return Report(
        title=f"Check of “{shorten(heading, 90, placeholder='…')}”" if heading else request,
        plan=Plan(route="check", question=request),
        created=datetime.now(UTC),
        models=(check.model,) if check.model else (),
        sources=tuple({excerpt.source.id: excerpt.source for excerpt in cited}.values()),
        passages=tuple(excerpt.passage for excerpt in cited),
        check=check.model_copy(update={"parts": parts, "excerpts": (), "source_id": draft.source.id}),
    )
