"""The Library page: the files, a search of them, and what can be done with those that are ticked."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.schemas.library import LibraryFile
from core.schemas.record import content_id
from core.service import get_service
from core.settings import load_settings
from core.ui import library_dialogs as dialogs
from core.ui.asking import FIRST
from core.ui.gate import Visitor
from core.ui.library_intake import add_files, add_from_edgar, show_outcome
from core.ui.library_search import show_matches
from core.ui.navigation import CHECK, RESEARCH
from core.ui.picker import choose
from core.ui.wording import WEB_IS_OFF, count, dotted

# Each as (label, icon, page, the scope of that page's picker).
USES = (
    ("Ask", "search", RESEARCH, FIRST),
    ("Spread", "table_chart", "pages/spread.py", "spread-files"),
    ("Grid", "grid_on", "pages/grid.py", "grid-files"),
    ("Check a draft", "fact_check", CHECK, "draft-sources"),
)
_ROWS_SHOWN = 12
_ROW_PIXELS = 35


def show_library(visitor: Visitor) -> None:
    files = get_service().library.files(visitor.owner)
    if not files:
        _show_empty(visitor)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input(
            "Search",
            type="search",
            placeholder="Search the text",
            label_visibility="collapsed",
            key="search",
            bind="query-params",
        )
        collection = _choose_collection(files)
        _offer_to_add(visitor, files, collection)
    show_outcome()
    shown = [file for file in files if collection is None or collection in file.collections]
    if words.strip():
        show_matches(visitor, words, shown)
        return
    ticked = _show_table(shown)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _offer_uses(visitor, ticked or shown, None if ticked else collection)
        st.space("stretch")
        with st.container(horizontal=True, width="content"):
            _offer_changes(visitor, ticked, files)
    st.caption(dotted(count(len(shown), "file"), _storage(visitor), "Tick files to use or change only those"))


def _show_empty(visitor: Visitor) -> None:
    show_outcome()
    with st.container(border=True, height=300, horizontal_alignment="center", vertical_alignment="center"):
        st.subheader("Keep the filings that you come back to", anchor=False, text_alignment="center")
        st.markdown(
            "Each is read once. Search them all, and ask, spread or check. Only you can see them.",
            text_alignment="center",
        )
        with st.container(horizontal=True, horizontal_alignment="center"):
            _offer_to_add(visitor, [], None)


def _choose_collection(files: Sequence[LibraryFile]) -> str | None:
    if not (names := dialogs.collections_of(files)):
        return None
    return st.selectbox(
        "Collection",
        names,
        index=None,
        placeholder="All collections",
        label_visibility="collapsed",
        width=200,
        key="collection",
        bind="query-params",
    )


def _offer_to_add(visitor: Visitor, files: Sequence[LibraryFile], collection: str | None) -> None:
    if st.button("Add files", icon=":material/upload:", type="primary"):
        add_files(visitor, files, collection)
    why_not = None if load_settings().web else WEB_IS_OFF
    if st.button("Add from EDGAR", icon=":material/account_balance:", help=why_not, disabled=bool(why_not)):
        add_from_edgar(visitor, files, collection)


def _show_table(files: Sequence[LibraryFile]) -> list[LibraryFile]:
    """Returns the files that are ticked."""
    rows = [
        {
            "File": file.name,
            "Company": file.company,
            "Form": file.form,
            "Period ended": file.period_end,
            "Pages": file.pages,
            "Collections": list(file.collections),
        }
        for file in files
    ]
    table = st.dataframe(
        pd.DataFrame(rows).astype({"Pages": "Int64", "Period ended": "datetime64[s]"}),
        hide_index=True,
        height=_ROW_PIXELS * (min(len(files), _ROWS_SHOWN) + 1) + 3,
        column_config={"Period ended": st.column_config.DateColumn(format="D MMM YYYY")},
        placeholder="",
        on_select="rerun",
        selection_mode="multi-row",
        # Ticks are kept by row number, so they must not outlive the order of the rows.
        key=f"files-{content_id(*(file.id for file in files))}",
    )
    return [files[row] for row in table.selection.rows]


def _offer_uses(visitor: Visitor, files: Sequence[LibraryFile], collection: str | None) -> None:
    st.caption(f"With {count(len(files), 'file')}:", width="content")
    for label, icon, page, scope in USES:
        if st.button(label, icon=f":material/{icon}:", size="small"):
            choose(visitor.visit, scope, [file.id for file in files], collection)
            st.switch_page(page)


def _offer_changes(visitor: Visitor, ticked: Sequence[LibraryFile], files: Sequence[LibraryFile]) -> None:
    def offered(label: str, icon: str, possible: bool) -> bool:
        return st.button(
            label, icon=f":material/{icon}:", size="small", type="tertiary", disabled=not possible
        )

    if offered("Collections", "folder", bool(ticked)):
        dialogs.change_collections(visitor, ticked, dialogs.collections_of(files))
    if offered("Correct", "edit", len(ticked) == 1):
        dialogs.correct(visitor, ticked[0])
    if offered("Delete", "delete", bool(ticked)):
        dialogs.delete(visitor, ticked)


def _storage(visitor: Visitor) -> str:
    used, quota = get_service().storage(visitor.owner)
    allowed = f" of {quota / 2**20:,.0f} MB" if quota else ""
    return f"{used / 2**20:,.1f} MB{allowed} used, with your reports"
