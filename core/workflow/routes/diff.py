"""Compares a run's first file with its last, with no model."""

import asyncio
from datetime import UTC, datetime

from core.agents.crew import Crew
from core.analysis.redline import redline_of
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Passage
from core.schemas.query import Plan
from core.schemas.record import content_id
from core.schemas.redline import Redline
from core.schemas.report import Report
from core.workflow.job import Job


async def run(job: Job, crew: Crew) -> Report:
    if not job.documents:
        raise FootnoteError("Add the two files to compare.")
    old, new = job.documents[0], job.documents[-1]
    lane = crew.lane("Data analyst", "diff")
    lane.emit("progress", f"Comparing {new.source.title} with {old.source.title}")
    lane.emit("tool_call", "compare_files", arguments={"old": old.source.title, "new": new.source.title})
    redline = await asyncio.to_thread(redline_of, old, new)
    lane.emit("tool_result", "compare_files", result=f"{len(redline.changes):,} changes")
    sources = {document.source.id: document.source for document in (old, new)}.values()
    return Report(
        title=f"Changes in {new.source.title}",
        plan=Plan(route="diff", question=job.query.text),
        created=datetime.now(UTC),
        sources=tuple(sources),
        passages=_one_a_page(redline),
        gaps=tuple(f"{source.title}: {caveat}" for source in sources for caveat in source.caveats),
        redline=redline,
    )


def _one_a_page(redline: Redline) -> tuple[Passage, ...]:
    """A changed sentence of each page that has one. A shared link opens only the pages that are cited."""
    cited = {
        (source_id, wording.page): wording.text
        for change in redline.changes
        for source_id, wording in ((redline.old_id, change.old), (redline.new_id, change.new))
        if wording
    }
    return tuple(
        Passage(id=content_id(source_id, page, text), source_id=source_id, text=text, page=page)
        for (source_id, page), text in cited.items()
    )
