"""Spreads a conversation's files, with no model."""

import asyncio
from datetime import UTC, datetime

from core.agents.crew import Crew
from core.analysis.spread import spread_of
from core.schemas.query import Plan
from core.schemas.report import Report
from core.workflow.job import Job


async def run(job: Job, crew: Crew) -> Report:
    lane = crew.lane("Data analyst", "spread")
    lane.emit("tool_call", "spread_statements", arguments={"files": [d.source.title for d in job.documents]})
    spread = await asyncio.to_thread(spread_of, job.documents)
    found = (
        f"{company.entity}: {', '.join(t.title for t in company.tables)}" for company in spread.companies
    )
    lane.emit("tool_result", "spread_statements", result="\n".join(found))
    cited = {fact.passage_id for company in spread.companies for fact in company.facts}
    passages = tuple(p for document in job.documents for p in document.passages if p.id in cited)
    used = {passage.source_id for passage in passages}
    entities = tuple(company.entity for company in spread.companies)
    return Report(
        title=", ".join(entities) if len(entities) < 4 else f"{len(entities)} companies",
        plan=Plan(route="spread", question=job.query.text, entities=entities),
        created=datetime.now(UTC),
        sources=tuple(document.source for document in job.documents if document.source.id in used),
        passages=passages,
        spread=spread,
    )
