"""How a question is to be researched: depth, focus, team, plan review and the web.

A `scope` names one entry box. What was chosen in it is kept until its question is asked, so that a reload
does not turn the web back on.
"""

import re
from typing import get_args

import streamlit as st

from core.schemas.query import Depth, Query, SearchFilters
from core.schemas.runs import Run
from core.service import get_service
from core.settings import load_settings
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.wording import WEB_IS_OFF, dotted, shorten

DEPTHS = "Quick asks 2 or 3 sub-questions, standard up to 6, and deep up to 12."
STANDARD = "The standard research team"
RECENCY = {"day": "Past day", "week": "Past week", "month": "Past month", "year": "Past year"}


def first_options(visitor: Visitor, scope: str, *, for_team: bool = False) -> Query:
    """A team that is already chosen makes no plan, so `for_team` leaves out those two options."""
    usual = visitor.visit.options.get(scope) or Query(text="", depth=visitor.usual_depth)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        depth = _depth(usual.depth, scope)
        with st.popover("Options", icon=":material/tune:", size="small", key="options"):
            options = _choices(visitor, usual.model_copy(update={"depth": depth}), scope, for_team)
        chosen = dotted(
            options.team and "with a team",
            options.review_plan and "plan review",
            options.focus and f"focus: {', '.join(options.focus)}",
            not options.web and "web off",
            options.filters != SearchFilters() and "filtered",
            options.fresh and "fresh",
        )
        st.caption(plain(shorten(chosen, 70)), width="content")
    return options


def follow_up_options(visitor: Visitor, latest: Run) -> Query:
    """Depth, web and filters carry over from the last turn."""
    last, scope = latest.query, latest.id
    usual = visitor.visit.options.get(scope) or Query(
        text="", depth=last.depth, web=last.web, filters=last.filters
    )
    with st.popover(":material/tune:", help="Options", key="options"):
        return _choices(visitor, usual.model_copy(update={"depth": _depth(usual.depth, scope)}), scope)


def _depth(usual: Depth, scope: str) -> Depth:
    depths: tuple[Depth, ...] = get_args(Depth)
    return st.segmented_control(
        "Depth",
        depths,
        default=usual,
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
        size="small",
        key=f"depth-{scope}",
    )


def _choices(visitor: Visitor, usual: Query, scope: str, for_team: bool = False) -> Query:
    st.caption("A deep run also debates sources that disagree." if for_team else DEPTHS)
    focus = st.text_input(
        "Focus areas", ", ".join(usual.focus), placeholder="margins, regulation", key=f"focus-{scope}"
    )
    team = None if for_team else _team(visitor, usual.team, scope)
    plans = not (for_team or team)
    review = plans and st.toggle("Review the plan first", usual.review_plan, key=f"review-{scope}")
    allowed = load_settings().web
    why_not = None if allowed else WEB_IS_OFF
    web = st.toggle("Search the web", allowed and usual.web, f"web-{scope}", why_not, disabled=not allowed)
    options = visitor.visit.options[scope] = Query(
        text="",
        depth=usual.depth,
        focus=tuple(filter(None, map(str.strip, re.split("[,;]", focus)))),
        web=web,
        fresh=web and st.toggle("Fresh run: ignore cached searches and pages", usual.fresh, f"fresh-{scope}"),
        filters=_filters(usual.filters, scope) if web else SearchFilters(),
        review_plan=review,
        may_clarify=True,
        team=team,
    )
    return options


def _team(visitor: Visitor, usual: str | None, scope: str) -> str | None:
    """The chosen team's definition."""
    teams = get_service().teams(visitor.owner)
    index = next((place for place, definition in enumerate(teams.values()) if definition == usual), None)
    # A box that starts with a choice cannot be emptied, so the standard team is a choice too.
    name = st.selectbox("Team", [STANDARD, *teams], 0 if index is None else index + 1, key=f"team-{scope}")
    return teams.get(name)


def _filters(usual: SearchFilters, scope: str) -> SearchFilters:
    def domains(label: str, known: tuple[str, ...]) -> list[str]:
        typed = st.text_input(label, ", ".join(known), placeholder="sec.gov, bis.org", key=f"{label}-{scope}")
        return re.findall(r"[^\s,;]+", typed)

    with st.expander("Filter web results", usual != SearchFilters(), type="compact", key=f"filters-{scope}"):
        recency = st.pills(
            "Published", RECENCY, default=usual.recency, format_func=RECENCY.__getitem__, key=f"age-{scope}"
        )
        return SearchFilters(
            recency=recency,
            include_domains=domains("Only these sites", usual.include_domains),
            exclude_domains=domains("Never these sites", usual.exclude_domains),
        )
