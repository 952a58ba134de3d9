"""The Spread page: filings in, statements by period out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.ui.asking import Request, start
from core.ui.gate import Visitor
from core.ui.navigation import explained
from core.ui.picker import pick_files
from core.ui.wording import count, shorten


def show_spread_form(visitor: Visitor, examples: Path) -> None:
    st.write(
        "Give one or more filings, of one company or several. Footnote sets out their statements by period "
        "and works out the standard measures. Every figure opens its page. No model is used."
    )
    files = pick_files(visitor, "Annual reports, quarterly reports or earnings releases", "spread-files")
    row = st.container(horizontal=True)
    asked = row.button("Spread the filings", type="primary", key="spread-start")
    sample = row.button("Try the example filings", key="spread-sample")
    with explained():
        if sample:
            spread_examples(visitor, examples)
        if asked and not files:
            raise FootnoteError("Upload or choose at least one filing.")
        if asked:
            start_spread(visitor, files.uploads())


def spread_examples(visitor: Visitor, examples: Path) -> NoReturn:
    reports = sorted(examples.glob("sources/*annual-report*"))
    start_spread(visitor, [Upload(name=path.name, content=path.read_bytes()) for path in reports])


def start_spread(visitor: Visitor, uploads: Sequence[Upload]) -> NoReturn:
    """Starts the run, and opens it."""
    others = f" and {count(len(uploads) - 1, 'other file')}" if len(uploads) > 1 else ""
    query = Query(text=f"Spread {shorten(uploads[0].name, 80)}{others}", work="spread", web=False)
    start(visitor, Request(query, uploads))
