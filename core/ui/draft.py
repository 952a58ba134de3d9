"""The Check a draft page: a memo and its sources go in, and the check starts as a run."""

from pathlib import Path

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.runs import Upload
from core.ui.checked import start_check
from core.ui.gate import Visitor
from core.ui.kept import kept, kept_switch
from core.ui.markup import plain
from core.ui.navigation import explained
from core.ui.picker import as_uploads, pick_files
from core.ui.welcome import check_example, show_model_notice


def show_draft_check(visitor: Visitor, examples: Path) -> None:
    st.write(
        "Give a memo and its sources. Footnote finds the evidence for each claim and checks each figure."
    )
    paste, upload = st.tabs(["Paste the draft", "Upload the draft"], key="draft-tabs", on_change="rerun")
    text = paste.text_area(
        "Draft",
        height=200,
        label_visibility="collapsed",
        placeholder="Paste your memo here",
        **kept(visitor.visit, "draft"),
    )
    file = upload.file_uploader("Draft file: Word, Markdown or text", key="draft-file")
    files = pick_files(
        visitor, "Sources: PDF, Word, slides, spreadsheets, mail, HTML or text", "draft-sources"
    )
    # An uploader is empty on coming back to its page, and a corrected draft needs the same sources.
    last: list[Upload] = st.session_state.setdefault("last-draft-sources", [])
    if last and not files:
        st.caption(
            f"Unless you give others, the last sources are used: {plain(', '.join(f.name for f in last))}"
        )
    use_model = st.toggle(
        "Also judge the wording with a model",
        help="Figures are always checked by code, with no model.",
        **kept_switch(visitor.visit, "draft-model", not visitor.runs_locally),
    )
    if use_model and visitor.runs_locally:
        show_model_notice(visitor)
    row = st.container(horizontal=True)
    checked = row.button("Check the draft", type="primary", key="draft-start")
    sample = row.button("Try the example memo", key="draft-sample")
    with explained():
        if sample:
            check_example(visitor, examples, use_model)
        if checked:
            # The other tab may still hold the last draft, out of sight.
            if upload.open and file:
                memo = as_uploads([file])[0]
            elif not upload.open and text.strip():
                memo = Upload(name="pasted draft.md", content=text.encode())
            else:
                raise FootnoteError("Paste a draft or upload one.")
            last[:] = files.uploads() or last
            if not last:
                raise FootnoteError("Add the source files that the draft should be checked against.")
            start_check(visitor, memo, last, use_model)
