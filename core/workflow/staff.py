"""Who does each job of a run. The small model's route puts its own in, and nothing else need know."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from core.agents import (
    analyst,
    critic,
    fact_checker,
    orchestrator,
    repairer,
    researcher,
    table_analyst,
    writer,
)
from core.agents.crew import Crew, Desk
from core.agents.critic import Critique
from core.agents.orchestrator import Routing, SubQuestion
from core.agents.researcher import Research
from core.agents.writer import Commission, Rewritten, Summary, Topic, Written
from core.checking.references import Cited
from core.checking.wording import Draft, Opinion
from core.evidence.library import Found
from core.models.choice import Choice
from core.schemas.claims import Claim, Metric
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.teams.briefing import Briefing


@dataclass(frozen=True)
class Shortcut:
    """A plan whose first task code has answered by itself."""

    plan: Plan
    findings: Sequence[Cited]
    metrics: Sequence[Metric]


async def _no_shortcut(crew: Crew, plan: Plan) -> Shortcut | None:
    return None


Listener = Callable[[Sequence[SubQuestion]], None]
Router = Callable[[Crew, Query, Sequence[Report], Sequence[str], Listener], Awaitable[Routing]]
Researcher = Callable[[Desk, str, Plan, Found, Sequence[Cited], bool], Awaitable[Research]]
Querier = Callable[[Crew, str], Awaitable[tuple[list[Excerpt], list[str]]]]
Analyst = Callable[[Crew, Plan, Sequence[Cited], Commission], Awaitable[Written]]
Repairer = Callable[[Crew, Mapping[Cited, Claim], Sequence[Cited], str], Awaitable[dict[Cited, Cited]]]


@dataclass(frozen=True)
class Staff:
    route: Router = orchestrator.route
    shortcut: Callable[[Crew, Plan], Awaitable[Shortcut | None]] = _no_shortcut
    research: Researcher = researcher.research
    query: Querier = table_analyst.query_spreadsheets
    analyse: Analyst | None = analyst.analyse
    write: Callable[[Crew, Topic, Commission], Awaitable[Written]] = writer.write_section
    summarise: Callable[[Crew, Sequence[Cited], Commission, bool], Awaitable[Summary]] = writer.write_summary
    rewrite: Callable[[Crew, Report, Commission], Awaitable[Rewritten]] = writer.rewrite
    judge: Callable[[Crew, Sequence[Draft]], Awaitable[list[Opinion | None]]] = fact_checker.judge
    repair: Repairer | None = repairer.repair
    critique: Callable[[Crew, str, Sequence[str], str], Awaitable[Critique]] = critic.critique
    briefing: Callable[[Choice], type[Briefing]] = lambda _: Briefing
    """How a team's agent is briefed, by its model."""
    weighs_sources: bool = True
    """Whether a debate's judge can tell which side has the better source."""
    rounds: int = 2
    """Of revision, unless the settings say otherwise."""
