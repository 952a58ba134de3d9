"""Changing files of the library: their particulars, their collections, and deleting them."""

from collections.abc import Iterable, Sequence
from datetime import date

import streamlit as st

from core.schemas.library import FORMS, LibraryFile
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import RESEARCH, explained
from core.ui.wording import count, shorten


def collections_of(files: Iterable[LibraryFile]) -> list[str]:
    return sorted({name for file in files for name in file.collections}, key=str.casefold)


@st.dialog("Correct this file", on_dismiss="rerun")
def correct(visitor: Visitor, file: LibraryFile) -> None:
    st.markdown(f"**{plain(file.name)}**")
    with st.form("particulars", border=False):
        company = st.text_input("Company", file.company, key=f"company-{file.id}")
        forms = list(dict.fromkeys(filter(None, (*FORMS, file.form))))
        form = st.selectbox(
            "Form",
            forms,
            forms.index(file.form) if file.form else None,
            accept_new_options=True,
            key=f"form-{file.id}",
        )
        ended = st.date_input(
            "Period ended",
            file.period_end,
            date(1, 1, 1),
            date(9999, 1, 1),
            f"end-{file.id}",
            format="YYYY-MM-DD",
        )
        if st.form_submit_button("Save", type="primary"):
            with explained():
                get_service().library.correct(visitor.owner, file.id, company, form or "", ended)
                st.rerun()


@st.dialog("Collections", on_dismiss="rerun")
def change_collections(visitor: Visitor, files: Sequence[LibraryFile], names: Sequence[str]) -> None:
    library, file_ids = get_service().library, [file.id for file in files]
    with st.form("collect", border=False):
        name = choose_collection(f"Put {_named(files)} in", names, None)
        if st.form_submit_button("Add to collection", type="primary"):
            with explained():
                library.collect(visitor.owner, file_ids, name or "")
                st.rerun()
    for name in collections_of(files):
        if st.button(f"Take out of {plain(name)}", icon=":material/folder_off:", type="tertiary"):
            with explained():
                library.take_out(visitor.owner, file_ids, name)
                st.rerun()


def choose_collection(label: str, names: Sequence[str], usual: str | None) -> str | None:
    return st.selectbox(
        label,
        names,
        names.index(usual) if usual else None,
        placeholder="Choose a collection, or type a new name",
        accept_new_options=True,
        key="into-collection",
    )


@st.dialog("Delete from the library?", on_dismiss="rerun")
def delete(visitor: Visitor, files: Sequence[LibraryFile]) -> None:
    library = get_service().library
    st.markdown(f"**{_named(files)}** will be deleted. This cannot be undone.")
    with explained():
        _show_citing(visitor, files)
        row = st.container(horizontal=True)
        deleted, kept = (
            row.button("Delete for good", type="primary"),
            row.button("Keep it" if len(files) == 1 else "Keep them"),
        )
        if deleted:
            library.delete(visitor.owner, [file.id for file in files])
        if deleted or kept:
            st.rerun()


def _show_citing(visitor: Visitor, files: Sequence[LibraryFile]) -> None:
    citing = dict.fromkeys(
        report for file in files for report in get_service().library.citing(visitor.owner, file.id)
    )
    if not citing:
        st.write("No report cites it." if len(files) == 1 else "No report cites them.")
        return
    st.write(
        f"Cited by {count(len(citing), 'report')}. The cited passages stay, but the printed pages will not "
        "open, and follow-ups cannot search what is deleted."
    )
    with st.container(gap="xxsmall"):
        for report in citing:
            st.page_link(
                RESEARCH,
                label=plain(shorten(report.title or "Untitled", 70)),
                icon=":material/description:",
                query_params={"conversation": report.conversation_id},
            )


def _named(files: Sequence[LibraryFile]) -> str:
    return plain(shorten(files[0].name, 60)) if len(files) == 1 else count(len(files), "file")
