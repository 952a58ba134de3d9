"""For a small model: code finds and works out the financial figures that a plain question asks for."""

import asyncio
import re
from collections.abc import Sequence
from itertools import chain, zip_longest

from core.agents.analyst import Analysis
from core.agents.crew import Crew
from core.agents.follow_ups import about_another_figure
from core.agents.statements import Cited
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Task
from core.workflow.analysis import CheckedAnalysis, check_analysis
from core.workflow.routes.small.measures.reckoning import Reckoning, reckon

STATEMENTS_IN_ALL = 4
_AND_WHY = re.compile(r"(?i)[,?]?\s+(?:and )?(?:why|what (?:drove|caused) (?:it|this|that))\W*$")


async def known_measures(crew: Crew, plan: Plan) -> tuple[Plan, list[Cited], CheckedAnalysis] | None:
    """A new plan, the findings of its first task, and their metrics.

    None unless the whole question was understood and every input passed the figure check.
    """
    question, asks_why = _AND_WHY.subn("?", about_another_figure(plan.question))
    reckonings = await asyncio.to_thread(reckon, question, crew.library.files)
    seen = await crew.library.search_held(question) if reckonings else []
    parts = [await asyncio.to_thread(_checked, crew, reckoning, seen) for reckoning in reckonings]
    metrics = list(dict.fromkeys(metric for part in parts for metric in part.metrics))
    if not metrics or any(part.removed for part in parts) or any(m.verdict != "verified" for m in metrics):
        return None
    each = max(1, STATEMENTS_IN_ALL // len(parts))
    in_turn = chain(*zip_longest(*(part.results[:each] for part in parts)))
    findings = list(dict.fromkeys(filter(None, in_turn)))
    lane = crew.lane("Data analyst", "statements")
    lane.emit("tool_call", "read_statements", arguments={"question": question})
    lane.emit("tool_result", "read_statements", result="\n".join(finding.text for finding in findings))
    conflicts = [conflict for part in parts for conflict in part.conflicts]
    return _replanned(plan, question, bool(asks_why), parts), findings, CheckedAnalysis(metrics, conflicts)


def _checked(crew: Crew, reckoning: Reckoning, seen: Sequence[Excerpt]) -> CheckedAnalysis:
    crew.ledger.add(excerpt for _, excerpt in reckoning.inputs)
    inputs = [(metric, (excerpt.passage.id,)) for metric, excerpt in reckoning.inputs]
    return check_analysis(Analysis(inputs, reckoning.formulas), crew.ledger, seen)


def _replanned(plan: Plan, question: str, asks_why: bool, parts: Sequence[CheckedAnalysis]) -> Plan:
    leads = [min(part.metrics, key=lambda metric: not metric.formula) for part in parts]
    entities = tuple(dict.fromkeys(lead.entity for lead in leads))
    tasks = [Task(id=1, question=question, section="The figures")]
    if asks_why:
        reasons = re.sub(r"(?i)^(?:by )?how (?:much )?(?=did|has|have)", "Why ", question)
        tasks.append(Task(id=2, question=reasons if reasons != question else plan.question, section="Why"))
    changes: dict[str, object] = {"route": "files" if asks_why else "lookup", "tasks": tuple(tasks)}
    if len(entities) > 1:
        changes |= {"entities": entities, "measures": tuple(dict.fromkeys(lead.name for lead in leads))}
    return plan.model_copy(update=changes)
