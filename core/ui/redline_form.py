"""The Compare page: two files in, their redline out."""

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.query import Query
from core.ui.asking import Request, start
from core.ui.gate import Visitor
from core.ui.navigation import explained
from core.ui.picker import pick_files
from core.ui.wording import shorten


def show_redline_form(visitor: Visitor) -> None:
    st.write(
        "Give two filings, or two versions of any document. Footnote lists the sentences that were added, "
        "removed or changed, section by section, each with its page. No model is used."
    )
    old = pick_files(visitor, "The earlier file", "compare-old", single=True)
    new = pick_files(visitor, "The later file", "compare-new", single=True)
    if st.button("Compare the files", type="primary", key="compare-start"):
        with explained():
            if len(old) != 1 or len(new) != 1:
                raise FootnoteError("Upload or choose one earlier file and one later file.")
            uploads = [*old.uploads(), *new.uploads()]
            title = "Compare {} with {}".format(*(shorten(upload.name, 80) for upload in uploads))
            start(visitor, Request(Query(text=title, work="diff", web=False), uploads))
