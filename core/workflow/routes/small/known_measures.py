"""Code finds and works out the financial figures that a plain question asks for."""

import asyncio
import re
from collections.abc import Sequence

from core.agents.crew import Crew
from core.checking.quotes import cite
from core.checking.references import Cited
from core.schemas.claims import Metric
from core.schemas.query import Plan, Task
from core.workflow.routes.small.follow_ups import about_another_figure
from core.workflow.routes.small.measures import Answer, answer
from core.workflow.staff import Shortcut

STATEMENTS_IN_ALL = 4
_AND_WHY = re.compile(r"(?i)[,?]?\s+(?:and )?(?:why|what (?:drove|caused) (?:it|this|that))\W*$")


async def known_measures(crew: Crew, plan: Plan) -> Shortcut | None:
    """None unless the whole question was understood."""
    question, asks_why = _AND_WHY.subn("?", about_another_figure(plan.question))
    answers = await asyncio.to_thread(answer, question, crew.library.files)
    if not answers:
        return None
    crew.ledger.add(excerpt for each in answers for excerpt in each.excerpts)
    leads = [each.metric for each in answers if each.leads]
    findings = [
        Cited(each.sentence, tuple(excerpt.passage.id for excerpt in each.excerpts), ties=tuple(each.ties))
        for each in answers[: max(len(leads), STATEMENTS_IN_ALL)]
    ]
    lane = crew.lane("Data analyst", "statements")
    lane.emit("tool_call", "read_statements", arguments={"question": question})
    lane.emit("tool_result", "read_statements", result="\n".join(finding.text for finding in findings))
    return Shortcut(_replanned(plan, question, bool(asks_why), leads), findings, [*map(_cited, answers)])


def _cited(each: Answer) -> Metric:
    return each.metric.model_copy(update={"citations": tuple(cite(each.sentence, e) for e in each.excerpts)})


def _replanned(plan: Plan, question: str, asks_why: bool, leads: Sequence[Metric]) -> Plan:
    entities = tuple(dict.fromkeys(lead.entity for lead in leads))
    tasks = [Task(id=1, question=question, section="The figures")]
    if asks_why:
        reasons = re.sub(r"(?i)^(?:by )?how (?:much )?(?=did|has|have)", "Why ", question)
        tasks.append(Task(id=2, question=reasons if reasons != question else plan.question, section="Why"))
    changes: dict[str, object] = {"route": "files" if asks_why else "lookup", "tasks": tuple(tasks)}
    if len(entities) > 1:
        changes |= {"entities": entities, "measures": tuple(dict.fromkeys(lead.name for lead in leads))}
    return plan.model_copy(update=changes)
