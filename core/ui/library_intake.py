"""Adding to the library, from the analyst's disk or from EDGAR. Each file is kept as soon as it is read."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.schemas.errors import FootnoteError, LimitReached
from core.schemas.library import RELEASE, LibraryFile
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.library_dialogs import choose_collection, collections_of
from core.ui.markup import plain, plain_lines
from core.ui.navigation import explained
from core.ui.picker import as_uploads
from core.ui.wording import count, dotted

KINDS = ("10-K", "10-Q", RELEASE)
MOST_YEARS = 10

Addition = tuple[str, Callable[[], LibraryFile]]


@st.dialog("Add files", on_dismiss="rerun")
def add_files(visitor: Visitor, files: Sequence[LibraryFile], collection: str | None) -> None:
    chosen = st.file_uploader("Filings, reports, spreadsheets or slides", accept_multiple_files=True)
    collection = choose_collection("Collection (optional)", collections_of(files), collection)
    if st.button("Add to library", type="primary", disabled=not chosen):
        add = partial(get_service().library.add, visitor.owner)
        _add_all(visitor, [(upload.name, partial(add, upload)) for upload in as_uploads(chosen)], collection)


@st.dialog("Add from EDGAR", on_dismiss="rerun")
def add_from_edgar(visitor: Visitor, files: Sequence[LibraryFile], collection: str | None) -> None:
    library = get_service().library
    with st.form("edgar", border=False):
        ticker = st.text_input("Ticker", placeholder="GLW")
        kinds = st.pills("Filings", KINDS, default=KINDS, selection_mode="multi")
        years = st.slider("Years back", 1, MOST_YEARS, 2)
        collection = choose_collection(
            "Collection (the ticker's own, if empty)", collections_of(files), collection
        )
        asked = st.form_submit_button("Add filings", type="primary")
    if asked:
        with explained():
            with st.spinner("Asking EDGAR…"):
                filings = library.on_edgar(ticker, kinds, years)
            add = partial(library.add_filing, visitor.owner)
            _add_all(visitor, [(f.name, partial(add, f)) for f in filings], collection or filings[0].ticker)


def _add_all(visitor: Visitor, additions: Sequence[Addition], collection: str | None) -> None:
    """One that fails does not hold up the others, unless there is no room for more."""
    library, bar = get_service().library, st.progress(0.0)
    before = {file.id for file in library.files(visitor.owner)}
    added, problems = set(), []
    for done, (name, add) in enumerate(additions):
        bar.progress(done / len(additions), f"Reading {plain(name)} ({done + 1} of {len(additions)})")
        try:
            added.add(file_id := add().id)
            if collection:
                library.collect(visitor.owner, [file_id], collection)
        except FootnoteError as error:
            problems.append(str(error) if name in str(error) else f"{name}: {error}")
            if isinstance(error, LimitReached):
                break
    new, known = len(added - before), len(added & before)
    said = dotted(
        new and f"Added {count(new, 'file')}", known and f"{count(known, 'file')} already in the library"
    )
    st.session_state.library_outcome = said, problems
    st.rerun()


def show_outcome() -> None:
    said, problems = st.session_state.pop("library_outcome", ("", []))
    if said:
        st.toast(said, icon=":material/check_circle:")
    # Always there, so that what stands below keeps its place and its state.
    place = st.container()
    if problems:
        place.warning(plain_lines("\n".join(problems)), title="Not added", icon=":material/warning:")
