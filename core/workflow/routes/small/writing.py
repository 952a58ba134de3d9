"""A small model adds errors when it retypes, so the findings stand unless the analyst wants other words."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import brief, distinct, plain
from core.agents.writer import Commission, Rewritten, Summary, Topic, Written
from core.checking.references import Cited, as_cited
from core.evidence.ledger import Handout
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.schemas.record import content_id
from core.schemas.report import Report
from core.workflow.routes.small.measures import left_out

GROUNDED_SHARE = 0.6
NO_FIGURE = "No checked statement gives the figure that was asked for. A larger model may work it out."


class Advice(BaseModel):
    next_step: str = Field(
        json_schema_extra={"pattern": r"^(Check|Compare|Monitor|Confirm) [A-Za-z ,'-]{20,140}\.$"}
    )


small_writer = Agent(name="writer", instructions="You answer questions from given facts.", deps_type=Desk)
small_analyst = Agent(
    name="analyst",
    instructions="You advise an analyst. Say in one sentence what to look into next, and why. Reply in JSON.",
)


async def write_section(crew: Crew, topic: Topic, commission: Commission) -> Written:
    reworded = commission.house_style and await _write(
        crew, f"Write “{topic.heading}”", topic.findings, commission
    )
    return Written(reworded or topic.findings)


async def write_summary(crew: Crew, claims: Sequence[Cited], commission: Commission, alone: bool) -> Summary:
    said = [cited for cited in claims if not cited.cell_at] or list(claims)
    if commission.house_style:
        said = await _write(crew, "Write the summary", said, commission) or said
    elif not alone:
        written = await _write(crew, "Write the summary", said, commission)
        said = distinct([said[0], *(written[:1] or said[1:3])])
    # It never declines: it offers some other figure, which would pass every check.
    worked_out = (cited for cited in said[:1] if cited.ties is not None and not cited.references)
    opening = next(worked_out, None) or next(
        (c for c in said if not left_out(commission.question, c.text)), None
    )
    if opening is None:
        return Summary(gaps=[NO_FIGURE])
    advice = [] if alone else [await _advice(crew, claims)]
    return Summary([opening, *(cited for cited in said if cited is not opening)], advice)


async def rewrite(crew: Crew, report: Report, commission: Commission) -> Rewritten:
    async def again(heading: str, facts: Sequence[Cited]) -> Sequence[Cited]:
        return await _write(crew, f"Rewrite “{heading}”", facts, commission) or facts[:2]

    sections = {s.heading: await again(s.heading, [*map(as_cited, s.claims)]) for s in report.sections}
    summary = await again("Summary", [*map(as_cited, report.summary)]) if report.summary else ()
    return Rewritten(summary, sections, range(len(report.tables)))


def attribute(text: str, handout: Handout) -> list[Cited]:
    """A small model cannot cite reliably, so code gives each of its sentences the closest passage."""
    parts = sentences(plain(text))
    if len(parts) > 1 and not re.search(r"[.!?。]\W*$", parts[-1]):
        parts.pop()  # Cut off by the length bound.
    return distinct(Cited(re.sub(r'["“”]', "", part), handout.closest(part)) for part in parts)


def _grounded(statements: Iterable[Cited], question: str, handout: Handout) -> list[Cited]:
    """Drops what a small model made up: a number, or many of the words, that its passage lacks."""
    kept = []
    for statement in statements:
        new = set(terms(statement.text)).difference(terms(question))
        held = " ".join(e.passage.content for e in handout.excerpts if e.passage.id in statement.passage_ids)
        unknown = new.difference(terms(held))
        if (
            new
            and len(unknown) <= (1 - GROUNDED_SHARE) * len(new)
            and not any(w[0].isdigit() for w in unknown)
        ):
            kept.append(statement)
    return kept


async def _write(crew: Crew, task: str, facts: Sequence[Cited], commission: Commission) -> list[Cited]:
    desk = Desk.of(crew, "Writer", f"write-{content_id(task, repr(facts), repr(commission))}")

    def prompt(room: int) -> str:
        desk.handout.labels(id_ for fact in facts for id_ in fact.passage_ids)
        return brief(
            facts=" ".join(fact.text for fact in facts)[:room],
            house_style=commission.house_style[:300],
            corrections=commission.corrections[-2:],
            question=f"{commission.question[:600]} Answer in two complete sentences, using only these facts.",
        )

    assignment = Assignment(small_writer, prompt, str, "writer", task, max_tokens=120, room=1500)
    written = attribute(await carry_out(assignment, desk), desk.handout)[:3]
    return _grounded(written, commission.question, desk.handout)


async def _advice(crew: Crew, findings: Sequence[Cited]) -> Cited:
    desk = Desk.of(crew, "Data analyst", f"advice-{content_id(repr(findings))}")

    def prompt(room: int) -> str:
        desk.handout.labels(id_ for finding in findings for id_ in finding.passage_ids)
        return brief(facts=" ".join(finding.text for finding in findings)[:room])

    assignment = Assignment(
        small_analyst, prompt, Advice, "analyst", "Suggest a next step", max_tokens=80, room=700
    )
    advice = plain((await carry_out(assignment, desk)).next_step)
    return Cited(advice, desk.handout.closest(advice) or findings[0].passage_ids, judgement=True)
