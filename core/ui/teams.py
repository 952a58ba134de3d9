"""The Teams page: read a team's graph, edit and save a copy, and run it."""

from collections.abc import Sequence

import streamlit as st

from core.schemas.runs import Upload
from core.service import get_service
from core.teams import PRESETS, Team, mermaid, parse_team
from core.ui.asking import Request, submit
from core.ui.downloads import download_button
from core.ui.gate import Visitor
from core.ui.kept import discard, forget, kept
from core.ui.markup import plain
from core.ui.navigation import explained, go_to
from core.ui.options import first_options
from core.ui.picker import pick_files

COMPACT = (
    '%%{init: {"layout": "dagre", "flowchart": {"rankSpacing": 26, "nodeSpacing": 28, "padding": 9}}}%%\n'
)


def show_teams(visitor: Visitor) -> None:
    teams = get_service().teams(visitor.owner)
    name = _choose(list(teams))
    picture, work = st.columns(2, gap="medium")
    running, editing = work.tabs(["Run", "Edit"], key="team-tabs")
    with editing:
        box = kept(visitor.visit, _editor(name), teams[name])
        definition = st.text_area("Definition, in TOML", height=440, **box)
        _show_saving(visitor, name, definition, edited=definition != teams[name])
    with running:
        if definition != teams[name]:
            st.caption(":orange-badge[Not saved] The team runs with your edits.")
        _show_run_form(visitor, definition)
    with picture, explained():
        _show_team(parse_team(definition))


def _choose(names: list[str]) -> str:
    """The address says which team is open, so a reload and Back both find it."""
    wanted = st.query_params.get("team")
    st.session_state.team = wanted if wanted in names else names[0]
    name: str | None = st.pills(
        "Team",
        names,
        required=True,
        format_func=plain,
        label_visibility="collapsed",
        key="team",
        on_change=lambda: st.query_params.update(team=st.session_state.team),
    )
    return name or names[0]


def _editor(name: str) -> str:
    return f"definition-{name}"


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


def _show_saving(visitor: Visitor, name: str, definition: str, edited: bool) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    saved = row.button("Save", type="primary")
    if name not in PRESETS and row.button("Delete"):
        _confirm_deleting(visitor, name)
    if edited:
        row.button("Discard my edits", type="tertiary", on_click=discard, args=(visitor.visit, _editor(name)))
    st.caption("A team is saved under its `name`. Change that to make a copy; presets stay as they are.")
    if saved:
        with explained():
            new_name = parse_team(definition).name
            if new_name in get_service().teams(visitor.owner).keys() - {name, *PRESETS}:
                _confirm_replacing(visitor, name, definition)
            else:
                _save(visitor, name, definition)


def _save(visitor: Visitor, name: str, definition: str) -> None:
    new_name = st.query_params.team = get_service().save_team(visitor.owner, definition)
    forget(visitor.visit, _editor(name), _editor(new_name))
    st.toast("Team saved", icon=":material/check:")
    st.rerun()


@st.dialog("Replace your saved team?")
def _confirm_replacing(visitor: Visitor, name: str, definition: str) -> None:
    st.markdown(f"You already have a team called **{plain(parse_team(definition).name)}**.")
    st.write("To keep both, give this one another `name`.")
    row = st.container(horizontal=True)
    if row.button("Replace it", type="primary"):
        with explained():
            _save(visitor, name, definition)
    if row.button("Keep it"):
        st.rerun()


@st.dialog("Delete this team?")
def _confirm_deleting(visitor: Visitor, name: str) -> None:
    st.markdown(f"**{plain(name)}**")
    st.write("The reports that it wrote stay. This cannot be undone.")
    row = st.container(horizontal=True)
    if row.button("Delete for good", type="primary"):
        get_service().delete_team(visitor.owner, name)
        forget(visitor.visit, _editor(name))
        st.query_params.clear()
        st.rerun()
    if row.button("Keep it"):
        st.rerun()


def _show_run_form(visitor: Visitor, definition: str) -> None:
    visit = visitor.visit
    question = st.text_area("Question for this team", height=68, **kept(visit, "team-question"))
    text = st.text_area(
        "Text to work on (optional)",
        height=140,
        placeholder="Pasted text becomes a source",
        **kept(visit, "team-text"),
    )
    files = pick_files(visitor, "Files (optional)", "team-files")
    options = first_options(visitor, "teams", for_team=True)
    if st.button("Run this team", type="primary", icon=":material/play_arrow:"):
        pasted = [Upload(name="Pasted text.md", content=text.encode())] if text.strip() else []
        query = options.model_copy(update={"text": question, "team": definition})
        with explained():
            run = submit(visitor, Request(query, [*pasted, *files.uploads()]))
            forget(visit, "team-question", "team-text")
            go_to(run)
    st.caption("To run a team on an existing report, open it and choose the team under **Options**.")
