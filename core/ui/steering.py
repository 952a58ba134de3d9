"""A run that waits for its owner, or that ended short: what happened, and the way on."""

import streamlit as st

from core.schemas.runs import Run
from core.service import get_service
from core.ui.gate import Visitor, forget_refused_key
from core.ui.markup import plain, plain_lines
from core.ui.navigation import TEAMS, TRACE, explained
from core.ui.own_key import offer_key, show_key_form
from core.ui.plan_review import review_plan

ENDINGS = {
    "failed": (st.error, "This run failed", ":material/error:"),
    "no_evidence": (st.warning, "Nothing to cite, so there is no report", ":material/search_off:"),
    "stopped": (st.info, "Stopped before anything was found", ":material/stop_circle:"),
}


def show_way_on(visitor: Visitor, run: Run) -> None:
    """For a run that is not at work and has no report."""
    if run.status == "needs_review" and run.plan:
        review_plan(visitor, run, run.plan)
    elif run.status == "needs_answer":
        _clarify(visitor, run)
    elif run.status == "needs_key":
        _show_key_wanted(visitor, run)
    elif run.fault == "team":
        st.error(plain_lines(run.message), icon=":material/error:")
        st.page_link(TEAMS, label="Edit or choose a team", icon=":material/groups:")
    else:
        _show_ending(visitor, run)


def _show_ending(visitor: Visitor, run: Run) -> None:
    alert, title, icon = ENDINGS.get(run.status, ENDINGS["failed"])
    alert(plain_lines(run.message), title=title, icon=icon)
    with st.container(horizontal=True, vertical_alignment="center"):
        retried = st.button(
            "Retry", icon=":material/refresh:", help="Goes on from where it stopped.", key=f"{run.id}-retry"
        )
        model_failed = run.status == "failed" and (run.fault == "key" or visitor.runs_locally)
        if model_failed and run.query.use_model and not visitor.visit.api_key:
            offer_key(visitor.visit, run.id)
        st.page_link(TRACE, label="Trace", icon=":material/view_timeline:", query_params={"run": run.id})
    if retried:
        retry(visitor, run)


def retry(visitor: Visitor, run: Run) -> None:
    """Asks first for the visitor's key, if the run had it and it is gone."""
    if run.own_key and not visitor.visit.api_key:
        st.dialog("Paste your key again")(_ask_for_key)(visitor, run)
    else:
        _go_on(visitor, run)


def _go_on(visitor: Visitor, run: Run, *, operators_key: bool = False) -> None:
    with explained():
        get_service().retry(visitor.owner, run.id, visitor.visit.api_key, operators_key=operators_key)
        visitor.visit.note_started(run.id)
        st.rerun()


def _clarify(visitor: Visitor, run: Run) -> None:
    with st.form(f"{run.id}-clarify"):
        st.subheader("One question first", anchor=False)
        st.markdown(plain(run.message))
        answer = st.text_input(
            "Your answer",
            placeholder="Answer, or leave empty to go on",
            label_visibility="collapsed",
            key=f"{run.id}-answer",
        )
        if st.form_submit_button("Continue", type="primary"):
            with explained():
                get_service().clarify(visitor.owner, run.id, answer, visitor.visit.api_key)
                visitor.visit.note_started(run.id)
                st.rerun()


def _show_key_wanted(visitor: Visitor, run: Run) -> None:
    # The run may have ended since the top of the page.
    forget_refused_key(visitor)
    with st.container(border=True):
        st.subheader("Your key was refused" if run.fault == "key" else "Paste your key again", anchor=False)
        st.markdown(plain(run.message))
        _ask_for_key(visitor, run)


def _ask_for_key(visitor: Visitor, run: Run) -> None:
    if visitor.visit.api_key:
        given = st.button("Go on with the key in Settings", type="primary", key=f"{run.id}-with-key")
    else:
        given = show_key_form(visitor.visit, run.id, "Resume", run.query.model)
    if given:
        _go_on(visitor, run)
    if st.button(
        "Go on without my key",
        type="tertiary",
        help="This conversation then goes to the model that this deployment provides.",
        key=f"{run.id}-without-key",
    ):
        _go_on(visitor, run, operators_key=True)
