"""Putting a question: the entry box and its options, and the offer of a recent report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.schemas.errors import FootnoteError
from core.schemas.query import Query
from core.schemas.runs import Run, Upload
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import explained, go_to, show_error
from core.ui.options import first_options, follow_up_options
from core.ui.wording import moment, shorten, verified


@dataclass(frozen=True)
class Request:
    query: Query
    uploads: Sequence[Upload] = ()


def as_uploads(files: Iterable[UploadedFile]) -> list[Upload]:
    return [Upload(name=file.name, content=file.getvalue()) for file in files]


def start(visitor: Visitor, request: Request, conversation_id: str | None = None) -> NoReturn:
    """Ask with the visitor's own key and model, if any, and open the conversation."""
    visit = visitor.visit
    query = request.query.model_copy(update={"model": visit.model})
    with st.spinner("Reading your files…" if request.uploads else "Starting…"):
        run = get_service().ask(visitor.owner, query, request.uploads, conversation_id, visit.api_key)
    go_to(run)


def start_or_offer(visitor: Visitor, request: Request) -> None:
    """A question that was answered recently is not paid for twice without asking."""
    query = request.query
    recent = (
        None
        if query.fresh or query.team
        else get_service().recent_answer(visitor.owner, query.text, request.uploads)
    )
    if recent:
        _offer(visitor, request, recent)
    else:
        start(visitor, request)


@st.dialog("You asked this recently")
def _offer(visitor: Visitor, request: Request, recent: Run) -> None:
    if report := recent.report:
        st.markdown(f"**{plain(shorten(report.title or recent.query.text, 200))}**")
        tally = verified(report.quality.verified, len(report.claims))
        st.caption(f"{tally.badge} {moment(report.created)} · {recent.query.depth}")
    row = st.container(horizontal=True)
    if row.button("Open that report", type="primary"):
        go_to(recent)
    if row.button("Research again"):
        with explained():
            start(visitor, Request(request.query.model_copy(update={"fresh": True}), request.uploads))


def entry_box(visitor: Visitor, latest: Run | None = None) -> Query:
    """The chat entry with its options. Returns those options, for questions asked with a click."""
    notices = st.container()
    if refused := st.session_state.pop("refused", None):
        st.session_state.question, error = refused
        with notices:
            show_error(error)
    # Beside a report the box keeps to one line, to leave room for reading.
    with st.container(horizontal=bool(latest), wrap=not latest, vertical_alignment="center", gap="xsmall"):
        entry = st.chat_input(
            "Ask a follow-up" if latest else "Ask a question, with files if you like",
            key="question",
            accept_file="multiple",
            disabled=bool(latest and (latest.active or latest.status in ("needs_review", "needs_answer"))),
        )
        options = follow_up_options(visitor, latest) if latest else first_options(visitor)
    if entry:
        request = Request(options.model_copy(update={"text": entry.text}), as_uploads(entry.files))
        try:
            with notices:
                if latest:
                    start(visitor, request, latest.conversation_id)
                start_or_offer(visitor, request)
        except FootnoteError as error:
            # Sending empties the box, and only the next run of the page can put the words back.
            lost = "\nNothing was sent, so attach your files again." if entry.files else ""
            st.session_state.refused = entry.text, FootnoteError(f"{error}{lost}")
            st.rerun()
    return options
