"""The History page: search, filter, open, rename and delete past conversations."""

from functools import partial

import streamlit as st

from core.schemas.runs import Conversation
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import RESEARCH, explained, redraw_on_change, show_nothing_yet
from core.ui.wording import RUNS, WORKS, count, dotted, moment, shorten, verified

PAGE_SIZE = 15
POLL_SECONDS = 2


def show_history(visitor: Visitor) -> None:
    if not get_service().history(visitor.owner, page_size=1)[1]:
        show_nothing_yet("No reports yet", "Your reports will be kept here, and only you can see them.")
        return
    with st.container(horizontal=True):
        search = st.text_input(
            "Search",
            type="search",
            live=True,
            placeholder="Search your reports",
            label_visibility="collapsed",
            key="search",
            bind="query-params",
        )
        status = st.selectbox(
            "Status",
            RUNS,
            index=None,
            format_func=lambda status: RUNS[status].text,
            placeholder="Any status",
            label_visibility="collapsed",
            width=180,
            key="status",
            bind="query-params",
        )
    # A new search starts on its first page.
    page_key = f"page-{search}-{status}"
    page = st.session_state.get(page_key, 1)
    read = partial(get_service().history, visitor.owner, search, status, page - 1, PAGE_SIZE)
    conversations, total = read()
    if not conversations and page > 1:
        st.session_state[page_key] = page - 1
        st.rerun()
    st.caption(
        count(total, "conversation")
        if conversations
        else ":material/search_off: Nothing matches. Try fewer words, or any status."
    )
    with st.container(gap="xsmall"):
        chosen = [(action, line) for line in conversations if (action := _show_line(line))]
    if total > PAGE_SIZE:
        st.pagination(-(-total // PAGE_SIZE), key=page_key)
    for action, conversation in chosen[:1]:
        {"Rename": _rename, "Delete": _delete}[action](visitor, conversation)
    # A redraw would close a dialog, and lose what was typed in it.
    if not chosen:
        redraw_on_change(read, (conversations, total), POLL_SECONDS)


def _show_line(conversation: Conversation) -> str | None:
    """Returns what was just chosen from its menu."""
    key = conversation.id
    with st.container(
        border=True, horizontal=True, wrap=False, vertical_alignment="center", key=f"line-{key}"
    ):
        with st.container(gap="xxsmall"):
            title = f"**{plain(shorten(conversation.title, 160))}**"
            st.page_link(RESEARCH, label=title, query_params={"conversation": key})
            labels = [WORKS[conversation.work]] if conversation.work else []
            labels += [RUNS[conversation.status]] if conversation.status != "completed" else []
            labels += [verified(conversation.verified, conversation.claims)] if conversation.claims else []
            details = dotted(
                moment(conversation.updated), conversation.turns > 1 and count(conversation.turns, "turn")
            )
            st.markdown(f"{' '.join(label.badge for label in labels)} :small[:gray[{details}]]")
        return st.menu_button(
            ":material/more_vert:", ["Rename", "Delete"], type="tertiary", key=f"menu-{key}"
        )


@st.dialog("Rename", on_dismiss="rerun")
def _rename(visitor: Visitor, conversation: Conversation) -> None:
    with st.form("rename", border=False):
        title = st.text_input("Title", conversation.title, key=f"title-{conversation.id}")
        if st.form_submit_button("Save", type="primary"):
            with explained():
                get_service().rename(visitor.owner, conversation.id, title)
                st.rerun()


@st.dialog("Delete this conversation?", on_dismiss="rerun")
def _delete(visitor: Visitor, conversation: Conversation) -> None:
    st.markdown(f"**{plain(shorten(conversation.title, 160))}**")
    st.write("Its reports, uploaded files and share links go with it. This cannot be undone.")
    row = st.container(horizontal=True)
    if row.button("Delete for good", type="primary"):
        with explained():
            get_service().delete(visitor.owner, conversation.id)
            st.rerun()
    if row.button("Keep it"):
        st.rerun()
