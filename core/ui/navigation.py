"""The pages, the sidebar, and the addresses that lead from one page to another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.runs import Run
from core.service import get_service
from core.ui.downloads import only_while
from core.ui.gate import Visitor, enter
from core.ui.markup import asset, plain, plain_lines
from core.ui.wording import shorten

RESEARCH = "pages/research.py"
TRACE = "pages/trace.py"
HISTORY = "pages/history.py"
CHECK = "pages/check.py"
TEAMS = "pages/teams.py"
SETTINGS = "pages/settings.py"
SHARED = "pages/shared.py"
RECENT = 8

# Each section's pages, as (script, title, icon).
MENU = {
    "": [
        (RESEARCH, "Research", "search"),
        (HISTORY, "History", "history"),
        (TRACE, "Trace", "view_timeline"),
    ],
    "Documents": [
        ("pages/library.py", "Library", "library_books"),
        ("pages/spread.py", "Spread", "table_chart"),
        ("pages/compare.py", "Compare", "difference"),
        ("pages/grid.py", "Grid", "grid_on"),
        (CHECK, "Check a draft", "fact_check"),
    ],
    "Set up": [
        (TEAMS, "Teams", "groups"),
        (SETTINGS, "Settings", "settings"),
    ],
}

_LOGO, _ICON = asset("logo.svg"), asset("icon.svg")
_EXTRAS = f"<style>{asset('page.css')}</style><script>{asset('page.js')}</script>"


def navigate() -> None:
    # Without an icon of ours first, the browser would fetch the page's own from Google.
    st.set_page_config(page_icon=_ICON)
    sections = {
        section: [
            st.Page(script, title=title, icon=f":material/{icon}:", default=script == RESEARCH)
            for script, title, icon in pages
        ]
        for section, pages in MENU.items()
    }
    sections[""].append(st.Page(SHARED, title="Shared report", visibility="hidden"))
    st.navigation(sections, expanded=True).run()


def open_page(title: str, *, wide: bool = False) -> Visitor:
    """The first line of every page: its frame, and the gate."""
    st.set_page_config(f"{title} · Footnote", _ICON, "wide" if wide else "centered", 260)
    st.logo(_LOGO, icon_image=_ICON)
    with st.container(height=1, border=False, key="extras"):
        st.html(_EXTRAS, unsafe_allow_javascript=True)
    visitor = enter()
    only_while(lambda: None)
    with st.sidebar:
        _show_recent(visitor)
        if visitor.account:
            st.caption(plain(visitor.account))
            st.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.logout)
    return visitor


def _show_recent(visitor: Visitor) -> None:
    conversations, _ = get_service().history(visitor.owner, page_size=RECENT)
    if not conversations:
        return
    # The menu's own link to Research does nothing while a conversation is open there.
    if st.button("New question", icon=":material/add:", width="stretch", key="new-question"):
        st.switch_page(RESEARCH)
    with st.container(gap="xxsmall", key="recent"):
        st.caption("Recent")
        for conversation in conversations:
            label = plain(shorten(conversation.title, 80))
            is_open = conversation.id == st.query_params.get("conversation")
            st.page_link(
                RESEARCH,
                label=f"**{label}**" if is_open else label,
                width="stretch",
                query_params={"conversation": conversation.id},
            )


def redraw_on_change(read: Callable[[], object], shown: object, seconds: float) -> None:
    """Runs the page again once `read()` differs from what the page shows."""

    @st.fragment(run_every=seconds)
    def poll() -> None:
        if read() != shown:
            st.rerun()

    poll()


def go_to(run: Run) -> NoReturn:
    st.switch_page(RESEARCH, query_params={"conversation": run.conversation_id})


def show_nothing_yet(title: str, text: str) -> None:
    """For a page that fills once a question has been asked."""
    with st.container(border=True, height=260, horizontal_alignment="center", vertical_alignment="center"):
        st.subheader(title, anchor=False, text_alignment="center")
        st.markdown(text, text_alignment="center")
        if st.button("Ask your first question", type="primary"):
            st.switch_page(RESEARCH)


def not_found(what: str) -> NoReturn:
    """Another visitor's id gets the same words as one that never existed."""
    st.title(f"No such {what}", anchor=False)
    st.write("It was deleted, or it belongs to someone else. To show a colleague a report, use **Share**.")
    st.page_link(HISTORY, label="Open your history", icon=":material/history:")
    st.stop()


@contextmanager
def explained() -> Iterator[None]:
    """Shows why an action was refused where it was tried, and lets the page go on."""
    try:
        yield
    except FootnoteError as error:
        show_error(error)


def show_error(error: FootnoteError) -> None:
    st.error(plain_lines(str(error)), icon=":material/error:")
