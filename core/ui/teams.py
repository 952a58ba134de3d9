"""The Teams page: read a team's graph, edit and save a copy, and run it."""

from collections.abc import Sequence

import streamlit as st

from core.schemas.query import Query
from core.schemas.runs import Upload
from core.service import get_service
from core.teams import PRESETS, Team, mermaid, parse_team
from core.ui.asking import Request, as_uploads, start
from core.ui.downloads import download_button
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import explained

COMPACT = (
    '%%{init: {"layout": "dagre", "flowchart": {"rankSpacing": 26, "nodeSpacing": 28, "padding": 9}}}%%\n'
)


def show_teams(visitor: Visitor) -> None:
    teams = get_service().teams(visitor.owner)
    wanted = st.query_params.get("team")
    name = st.pills(
        "Team",
        list(teams),
        default=wanted if wanted in teams else next(iter(teams)),
        required=True,
        format_func=plain,
        label_visibility="collapsed",
    )
    st.query_params.team = name
    picture, work = st.columns(2, gap="medium")
    running, editing = work.tabs(["Run", "Edit"], key="team-tabs")
    with editing:
        definition = st.text_area(
            "Definition, in TOML. The graph follows when you click outside it.",
            teams[name],
            height=440,
            key=f"definition-{name}",
        )
        _show_saving(visitor, name, definition)
    with running:
        _show_run_form(visitor, definition)
    with picture, explained():
        _show_team(parse_team(definition))


def show_graph(team: Team, path: Sequence[str] = ()) -> None:
    alt = "The team's agents, and who consults or hands off to whom"
    # The usual layout untangles a mesh best, but draws a simple chain taller than the screen.
    layout = COMPACT if team.shape == "pipeline" and not team.memories else ""
    st.mermaid_chart(layout + mermaid(team, path), alt=alt)


def _show_team(team: Team) -> None:
    with st.card(plain(team.name)):
        st.caption(plain(team.description))
        show_graph(team)
        download_button(
            "Download the graph",
            mermaid(team).encode,
            "team.mmd",
            "text/plain",
            type="tertiary",
            icon=":material/download:",
        )


def _show_saving(visitor: Visitor, name: str, definition: str) -> None:
    service = get_service()
    row = st.container(horizontal=True, vertical_alignment="center")
    saved = row.button("Save", type="primary")
    deleted = name not in PRESETS and row.button("Delete")
    st.caption("A team is saved under its `name`. Change that to make a copy; presets stay as they are.")
    with explained():
        if saved:
            st.query_params.team = service.save_team(visitor.owner, definition)
            st.toast("Team saved", icon=":material/check:")
            st.rerun()
        if deleted:
            service.delete_team(visitor.owner, name)
            st.rerun()


def _show_run_form(visitor: Visitor, definition: str) -> None:
    with st.form("run-team", border=False):
        question = st.text_input("Question for this team")
        text = st.text_area(
            "Text to work on (optional)", height=140, placeholder="Pasted text becomes a source"
        )
        files = st.file_uploader("Files (optional)", accept_multiple_files=True)
        if st.form_submit_button("Run this team", type="primary", icon=":material/play_arrow:"):
            pasted = [Upload(name="Pasted text.md", content=text.encode())] if text.strip() else []
            query = Query(text=question, depth=visitor.usual_depth, team=definition)
            with explained():
                start(visitor, Request(query, [*pasted, *as_uploads(files)]))
    st.caption("To run a team on an existing report, open it and choose the team under **Options**.")
