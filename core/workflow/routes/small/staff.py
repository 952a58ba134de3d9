"""Puts the small model's way of working in place of the usual one, for each role that such a model has."""

from dataclasses import replace
from functools import partial

from core.agents import chooser, fact_checker
from core.agents.crew import Crew
from core.checking.claims import Judge
from core.checking.draft import Reviewer
from core.schemas.query import Query
from core.settings import Role
from core.teams.briefing import Briefing
from core.workflow.routes.small import agents, local_judge, writing
from core.workflow.routes.small.known_measures import known_measures
from core.workflow.routes.small.team_briefing import ShortBriefing
from core.workflow.staff import Staff

CLAIMS_A_REQUEST = 5


def staff_for(crew: Crew, query: Query) -> Staff:
    def small(role: Role) -> bool:
        return crew.models.for_role(role).small

    staff = Staff(briefing=lambda choice: ShortBriefing if choice.small else Briefing)
    if small("orchestrator"):
        staff = replace(staff, route=agents.route)
    if small("researcher"):
        staff = replace(staff, research=agents.research)
    if small("analyst"):
        staff = replace(staff, shortcut=known_measures, query=agents.query_by_form, analyse=None)
    if small("writer"):
        staff = replace(staff, write=writing.write_section, summarise=writing.write_summary)
        staff = replace(staff, rewrite=writing.rewrite, repair=None, weighs_sources=False)
    if small("critic"):
        staff = replace(staff, critique=agents.critique)
    if small("fact_checker"):
        local = crew.models.for_role("fact_checker").local
        staff = replace(
            staff, judge=local_judge.judge if local else partial(fact_checker.judge, most=CLAIMS_A_REQUEST)
        )
    # The local model needs all of a quick run's five minutes for one pass.
    return (
        replace(staff, rounds=0) if query.depth == "quick" and crew.models.for_role("writer").local else staff
    )


def judge_for(crew: Crew) -> Judge:
    """For a check outside a report."""
    return partial(staff_for(crew, Query(text="")).judge, crew)


def reviewer_for(crew: Crew) -> Reviewer:
    """For an analyst's draft. A small model only judges wording: the scorer chooses facts better."""
    model = crew.models.for_role("fact_checker")
    return Reviewer(model.name, judge_for(crew), None if model.small else partial(chooser.choose, crew))
