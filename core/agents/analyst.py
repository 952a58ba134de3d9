"""The data analyst names metrics, formulas, insights and recommendations. Code does the arithmetic."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.extracts import named_figures
from core.agents.runner import Assignment, carry_out
from core.agents.statements import (
    GROUND_RULES,
    Cited,
    Statement,
    at_most,
    brief,
    filled,
    listed,
    plain,
    take,
)
from core.agents.tools import analysis_tools
from core.agents.writer import Commission
from core.checking.formulas import Formula
from core.schemas.claims import Metric
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan
from core.schemas.record import content_id

INSTRUCTIONS = f"""\
You are the data analyst of a research team.
`metrics`: the figures that matter to the question, exactly as a passage gives them. `unit` includes \
the scale ("USD million", "%"). `basis` is empty unless the figure is adjusted, pro forma, guidance or in \
real terms. Where sources differ, list each. Use the given entity and measure names word for word.
`calculations`: what must be worked out. The formula names your metrics by position, m1, m2 and so on, \
for example "m1 / ((m2 + m3) / 2)". Code handles scales, and the factor 100 when the unit is %. \
Use the question's definition if it gives one. Convert a currency only at a rate among your metrics.
`insights`: up to 3 things that the findings show when taken together. `recommendations`: up to 3 next \
steps for the reader, each citing the passages that it rests on. Follow any house style and corrections.
{GROUND_RULES}"""

AS_REPORTED = ("reported", "as reported", "actual")


class Figure(BaseModel):
    entity: str = at_most(characters=80)
    name: str = at_most(characters=80)
    value: float
    unit: str = at_most(characters=30)
    period: str = at_most(characters=40)
    basis: str = at_most(characters=20)
    passage: str = at_most(characters=6)

    def as_metric(self) -> Metric:
        said = {name: filled(getattr(self, name)) for name in ("entity", "name", "unit", "period")}
        basis = "" if self.basis.casefold() in AS_REPORTED else filled(self.basis)
        return Metric.model_validate(said | {"value": self.value, "basis": basis})


class Calculation(BaseModel):
    entity: str = at_most(characters=80)
    name: str = at_most(characters=80)
    formula: str = at_most(characters=200)
    unit: str = at_most(characters=30)
    period: str = at_most(characters=40)
    defined_in_question: bool

    def as_formula(self) -> Formula:
        whose = (
            "as defined in the question" if self.defined_in_question else "a definition that the model chose"
        )
        return Formula(self.entity, self.name, self.formula, self.unit, self.period, whose)


class Workings(BaseModel):
    metrics: list[Figure] = at_most(items=24)
    calculations: list[Calculation] = at_most(items=8)
    insights: list[Statement] = at_most(items=3)
    recommendations: list[Statement] = at_most(items=3)


class Advice(BaseModel):
    next_step: str = Field(
        json_schema_extra={"pattern": r"^(Check|Compare|Monitor|Confirm) [A-Za-z ,'-]{20,140}\.$"}
    )


@dataclass(frozen=True)
class Analysis:
    """Nothing here is checked yet."""

    metrics: Sequence[tuple[Metric, tuple[str, ...]]] = ()
    """Each with the ids of its passages."""
    formulas: Sequence[Formula] = ()
    insights: Sequence[Cited] = ()
    recommendations: Sequence[Cited] = ()


analyst = Agent(name="analyst", instructions=INSTRUCTIONS, deps_type=Desk)
small_analyst = Agent(
    name="analyst",
    instructions="You advise an analyst. Say in one sentence what to look into next, and why. Reply in JSON.",
)


async def analyse(
    crew: Crew,
    plan: Plan,
    findings: Sequence[Cited],
    background: Sequence[Excerpt],
    commission: Commission,
    on_figures: Callable[[Analysis], None] = lambda _: None,
) -> Analysis:
    """`background` holds passages that ranked well but that no finding cites.

    `on_figures` hears the metrics and formulas while the insights are still being written.
    """
    desk = Desk.of(crew, "Data analyst", f"analysis-{content_id(repr(findings), repr(commission))}")
    cited = crew.ledger.get(id_ for finding in findings for id_ in finding.passage_ids)
    if crew.small("analyst"):
        return await _analyse_simply(desk, plan.question, findings, cited)
    excerpts = {excerpt.passage.id: excerpt for excerpt in (*cited, *background)}.values()

    def prompt(room: int) -> str:
        return brief(
            passages=desk.handout.show(excerpts, room * 3 // 4),
            findings=listed(findings, desk.handout, room // 4),
            question=commission.question,
            entities=plan.entities,
            measures=plan.measures,
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    def watch(text: str) -> None:
        figures, reached, _ = text.partition('"insights"')
        with suppress(ValidationError):  # The finished output is validated anyway.
            if reached:
                early = Workings.model_validate_json(figures + '"insights": [], "recommendations": []}')
                on_figures(_taken(early, desk))

    task = "Find the metrics and what they show"
    assignment = Assignment(analyst, prompt, Workings, "analyst", task, analysis_tools(crew), watch=watch)
    return _taken(await carry_out(assignment, desk), desk)


def _taken(workings: Workings, desk: Desk) -> Analysis:
    return Analysis(
        [(figure.as_metric(), desk.handout.resolve([figure.passage])) for figure in workings.metrics],
        [calculation.as_formula() for calculation in workings.calculations],
        take(workings.insights, desk.handout),
        take(workings.recommendations, desk.handout),
    )


async def _analyse_simply(
    desk: Desk, question: str, findings: Sequence[Cited], cited: Sequence[Excerpt]
) -> Analysis:
    """A small model miscopies figures, so code lists the ones that the question names."""

    def prompt(room: int) -> str:
        desk.handout.labels(excerpt.passage.id for excerpt in cited)
        return brief(facts=" ".join(finding.text for finding in findings)[:room])

    assignment = Assignment(
        small_analyst, prompt, Advice, "analyst", "Suggest a next step", max_tokens=80, room=700
    )
    advice = plain((await carry_out(assignment, desk)).next_step)
    return Analysis(
        named_figures(cited, question), recommendations=[Cited(advice, desk.handout.closest(advice))]
    )
