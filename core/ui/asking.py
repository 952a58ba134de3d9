"""Putting a question: the entry box and its options, and the offer of a recent report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.query import Query
from core.schemas.record import content_id
from core.schemas.runs import Run, Upload
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import explained, go_to, show_error
from core.ui.options import first_options, follow_up_options
from core.ui.picker import Picked, as_uploads, choose, pick_from_library
from core.ui.wording import moment, shorten, verified

FIRST = "new"
"""The scope of the box that starts a conversation."""


@dataclass(frozen=True)
class Request:
    query: Query
    uploads: Sequence[Upload] = ()


def submit(visitor: Visitor, request: Request, conversation_id: str | None = None) -> Run:
    """The new run, asked with the visitor's own key and model, if any."""
    visit = visitor.visit
    query = request.query.model_copy(update={"model": visit.model})
    with st.spinner("Reading your files…" if request.uploads else "Starting…"):
        run = get_service().ask(visitor.owner, query, request.uploads, conversation_id, visit.api_key)
    visit.note_started(run.id)
    return run


def start(visitor: Visitor, request: Request, conversation_id: str | None = None) -> NoReturn:
    """Ask, and open the conversation."""
    go_to(submit(visitor, request, conversation_id))


def start_or_offer(visitor: Visitor, request: Request) -> None:
    """A question that was answered recently is not paid for twice without asking."""
    if recent := _recent_answer(visitor, request):
        _offer(visitor, request, recent)
    else:
        _leave_box(visitor, FIRST, submit(visitor, request))


def _recent_answer(visitor: Visitor, request: Request) -> Run | None:
    query = request.query
    if query.fresh or query.team:
        return None
    return get_service().recent_answer(visitor.owner, query.text, request.uploads)


@st.dialog("You asked this recently")
def _offer(visitor: Visitor, request: Request, recent: Run) -> None:
    if report := recent.report:
        st.markdown(f"**{plain(shorten(report.title or recent.query.text, 200))}**")
        tally = verified(report.quality.verified, len(report.claims))
        st.caption(f"{tally.badge} {moment(report.created)} · {recent.query.depth}")
    row = st.container(horizontal=True)
    if row.button("Open that report", type="primary"):
        _leave_box(visitor, FIRST, recent)
    if row.button("Research again"):
        with explained():
            again = Request(request.query.model_copy(update={"fresh": True}), request.uploads)
            _leave_box(visitor, FIRST, submit(visitor, again))


def _leave_box(visitor: Visitor, scope: str, run: Run) -> NoReturn:
    """Opens the run, and leaves the box empty for the next question."""
    _unsent_files(scope).clear()
    visitor.visit.options.pop(scope, None)
    choose(visitor.visit, scope)
    go_to(run)


def entry_box(visitor: Visitor, latest: Run | None = None) -> Query:
    """The chat entry with its options. Returns those options, for questions asked with a click."""
    scope = latest.id if latest else FIRST
    notices = st.container()
    with notices:
        _show_unsent(visitor, scope)
    # Beside a report the box keeps to one line, to leave room for reading.
    with st.container(horizontal=bool(latest), wrap=not latest, vertical_alignment="center", gap="xsmall"):
        entry = st.chat_input(
            "Ask a follow-up" if latest else "Ask a question, with files if you like",
            key=_box_key(visitor, scope),
            accept_file="multiple",
            disabled=bool(latest and (latest.active or latest.status in ("needs_review", "needs_answer"))),
        )
        picked = pick_from_library(visitor, scope, folded=bool(latest))
        options = follow_up_options(visitor, latest) if latest else first_options(visitor, scope)
    if entry:
        files = _unsent_files(scope)
        uploads = as_uploads(entry.files)
        files[:] = [*(file for file in files if file.name not in {new.name for new in uploads}), *uploads]
        with notices:
            _send(visitor, options.model_copy(update={"text": entry.text}), picked, files, latest)
    return options


def _send(
    visitor: Visitor, query: Query, picked: Picked, files: Sequence[Upload], latest: Run | None
) -> NoReturn:
    request = Request(query)
    obstacle: Run | FootnoteError | None
    try:
        request = Request(query, [*picked.uploads(), *files])
        if (obstacle := None if latest else _recent_answer(visitor, request)) is None:
            run = submit(visitor, request, latest.conversation_id if latest else None)
            _leave_box(visitor, latest.id if latest else FIRST, run)
    except FootnoteError as error:
        obstacle = error
    # Sending empties the box, and only the next run of the page can put the words back.
    st.session_state.unsent = request, obstacle
    st.rerun()


def _unsent_files(scope: str) -> list[Upload]:
    """Those of a question that was not asked after all. The box cannot be given its files back."""
    files: list[Upload] = st.session_state.setdefault(f"files-{scope}", [])
    return files


def _box_key(visitor: Visitor, scope: str) -> str:
    """page.js keeps unsent words under this name, so it differs for the next visitor in the same tab."""
    return f"question-{content_id(visitor.owner, scope)}-{st.session_state.get('put_back', 0)}"


def _show_unsent(visitor: Visitor, scope: str) -> None:
    if unsent := st.session_state.pop("unsent", None):
        request, obstacle = unsent
        # The browser ignores a box that is given the same words as last time, so it gets a new box.
        st.session_state.put_back = st.session_state.get("put_back", 0) + 1
        st.session_state[_box_key(visitor, scope)] = request.query.text
        if isinstance(obstacle, Run):
            _offer(visitor, request, obstacle)
        else:
            show_error(obstacle)
    if files := _unsent_files(scope):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Still attached:", width="content")
            for place, file in enumerate(files):
                st.button(
                    plain(shorten(file.name, 40)),
                    icon=":material/close:",
                    icon_position="right",
                    size="small",
                    help="Remove this file",
                    on_click=files.remove,
                    args=(file,),
                    key=f"unsent-{place}",
                )
