"""A small model's answer to a plain question about a financial figure: code finds it and works it out."""

import asyncio
from collections.abc import Sequence
from itertools import chain, zip_longest

from core.agents.analyst import Analysis
from core.agents.crew import Crew
from core.agents.statements import Cited
from core.checking.measures.reckoning import Reckoning, reckon
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Task
from core.schemas.report import Report
from core.workflow.analysis import CheckedAnalysis, check_analysis
from core.workflow.assembly import assemble, blank
from core.workflow.composition import check

SENTENCES = 4


async def figure_report(crew: Crew, plan: Plan) -> Report | None:
    """None unless the whole question was understood and every input passed the figure check."""
    reckonings = await asyncio.to_thread(reckon, plan.question, crew.library.files)
    seen = await crew.library.search_held(plan.question) if reckonings else []
    analyses = [await asyncio.to_thread(_checked, crew, reckoning, seen) for reckoning in reckonings]
    metrics = [metric for analysis in analyses for metric in analysis.metrics]
    if not metrics or any(a.removed for a in analyses) or any(m.verdict != "verified" for m in metrics):
        return None
    task = Task(id=1, question=plan.question, status="done")
    crew.lane("Orchestrator", "task-1").emit(
        "task", task.question, key="done", **task.model_dump(mode="json")
    )
    lane = crew.lane("Data analyst", "statements")
    lane.emit("tool_call", "read_statements", arguments={"question": plan.question})
    results: list[Cited] = [*filter(None, chain(*zip_longest(*(analysis.results for analysis in analyses))))]
    lane.emit("tool_result", "read_statements", result="\n".join(result.text for result in results))
    summary = await check(crew, results[: max(SENTENCES, len(analyses))], "Fact-checker", with_model=False)
    plan = plan.model_copy(update={"route": "lookup", "tasks": (task,)})
    conflicts = [conflict for analysis in analyses for conflict in analysis.conflicts]
    return assemble(blank(plan, summary=summary, metrics=metrics, conflicts=conflicts), crew)


def _checked(crew: Crew, reckoning: Reckoning, seen: Sequence[Excerpt]) -> CheckedAnalysis:
    crew.ledger.add(excerpt for _, excerpt in reckoning.inputs)
    inputs = [(metric, (excerpt.passage.id,)) for metric, excerpt in reckoning.inputs]
    return check_analysis(Analysis(inputs, reckoning.formulas), crew.ledger, seen)
