"""How a question is to be researched: depth, focus, team, plan review and the web."""

import re
from typing import get_args

import streamlit as st

from core.schemas.query import Depth, Query, SearchFilters
from core.schemas.runs import Run
from core.service import get_service
from core.settings import load_settings
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.wording import dotted, shorten

DEPTHS = "Quick asks 2 or 3 sub-questions, standard 5 to 7, and deep up to 12."
RECENCY = {"day": "Past day", "week": "Past week", "month": "Past month", "year": "Past year"}


def first_options(visitor: Visitor) -> Query:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        depth = _depth(visitor.usual_depth, "new")
        with st.popover("Options", icon=":material/tune:", size="small", key="options"):
            options = _choices(visitor, Query(text="", depth=depth), "new")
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
    """Depth, web and filters carry over from the last turn, also after a reload."""
    with st.popover(":material/tune:", help="Options", key="options"):
        usual = latest.query.model_copy(update={"depth": _depth(latest.query.depth, latest.id)})
        return _choices(visitor, usual, latest.id)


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


def _choices(visitor: Visitor, usual: Query, scope: str) -> Query:
    st.caption(DEPTHS)
    focus = st.text_input("Focus areas", placeholder="margins, regulation", key=f"focus-{scope}")
    teams = get_service().teams(visitor.owner)
    team = st.selectbox("Team", teams, None, placeholder="The standard research team", key=f"team-{scope}")
    review = st.toggle("Review the plan first", key=f"review-{scope}")
    allowed = load_settings().web
    why_not = None if allowed else "Switched off for this deployment by `FOOTNOTE_WEB`."
    web = st.toggle("Search the web", allowed and usual.web, f"web-{scope}", why_not, disabled=not allowed)
    return Query(
        text="",
        depth=usual.depth,
        focus=tuple(filter(None, map(str.strip, re.split("[,;]", focus)))),
        web=web,
        fresh=web and st.toggle("Fresh run: ignore cached searches and pages", key=f"fresh-{scope}"),
        filters=_filters(usual.filters, scope) if web else SearchFilters(),
        review_plan=review,
        may_clarify=True,
        team=teams[team] if team else None,
    )


def _filters(usual: SearchFilters, scope: str) -> SearchFilters:
    def domains(label: str, known: tuple[str, ...]) -> list[str]:
        typed = st.text_input(label, ", ".join(known), placeholder="sec.gov, bis.org", key=f"{label}-{scope}")
        return re.findall(r"[^\s,;]+", typed)

    with st.expander("Filter web results", usual != SearchFilters(), type="compact"):
        recency = st.pills(
            "Published", RECENCY, default=usual.recency, format_func=RECENCY.__getitem__, key=f"age-{scope}"
        )
        return SearchFilters(
            recency=recency,
            include_domains=domains("Only these sites", usual.include_domains),
            exclude_domains=domains("Never these sites", usual.exclude_domains),
        )
