"""The Check a draft page: an analyst's own memo, marked up claim by claim."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from core.export.csv import draft_csv
from core.export.untied import with_ties
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError
from core.schemas.report import DraftCheck
from core.schemas.runs import Upload
from core.service import get_service
from core.ui.asking import as_uploads
from core.ui.downloads import download_button
from core.ui.evidence import Evidence
from core.ui.gate import Visitor
from core.ui.markup import tag
from core.ui.navigation import explained
from core.ui.prose import headed, marks, sentence
from core.ui.welcome import example_sources, show_model_notice
from core.ui.wording import VERDICTS, Label, verified


def show_draft_check(visitor: Visitor, examples: Path) -> None:
    # The check is not stored, so the session holds it for as long as the reader explores it.
    if check := st.session_state.get("draft_check"):
        _show_result(check)
        st.subheader("Check again", anchor=False)
        st.caption("Correct the draft or give another. Sources that you attached are kept.")
    else:
        st.write(
            "Give a memo and its sources. Footnote finds the evidence for each claim and checks each figure."
        )
    _show_form(visitor, examples)


def _show_form(visitor: Visitor, examples: Path) -> None:
    paste, upload = st.tabs(["Paste the draft", "Upload the draft"])
    text = paste.text_area(
        "Draft",
        height=200,
        label_visibility="collapsed",
        placeholder="Paste your memo here",
        key="draft",
        persist_state="session",
    )
    file = upload.file_uploader("Draft file: Word, Markdown or text", key="draft-file")
    sources = st.file_uploader(
        "Sources: PDF, Word, spreadsheets, HTML or text", accept_multiple_files=True, key="draft-sources"
    )
    use_model = st.toggle(
        "Also judge the wording with a model",
        not visitor.runs_locally,
        help="Figures are always checked by code, with no model.",
        key="draft-model",
    )
    if use_model and visitor.runs_locally:
        show_model_notice(visitor)
    row = st.container(horizontal=True)
    checked, sample = row.button("Check the draft", type="primary"), row.button("Try the sample memo")
    with explained():
        if sample:
            memo = Upload(name="draft-memo.md", content=(examples / "draft-memo.md").read_bytes())
            _check(visitor, memo, example_sources(examples), use_model)
        elif checked:
            if bool(file) == bool(text.strip()):
                raise FootnoteError(
                    "Paste a draft or upload one, but not both." if file else "Paste a draft or upload one."
                )
            memo = as_uploads([file])[0] if file else Upload(name="draft.md", content=text.encode())
            _check(visitor, memo, as_uploads(sources), use_model)


def _check(visitor: Visitor, memo: Upload, sources: Sequence[Upload], use_model: bool) -> None:
    with st.spinner("Checking each claim…", show_time=True):
        st.session_state.draft_check = get_service().check_draft(
            memo, sources, use_model, owner=visitor.owner, api_key=visitor.visit.api_key
        )
    st.rerun()


def _numbered(check: DraftCheck) -> DraftCheck:
    """One number for each passage in reading order, and one id for each place in the draft."""
    numbers: dict[str, int] = {}
    parts, excerpts = [], {excerpt.passage.id: excerpt for excerpt in check.excerpts}
    for place, claim in enumerate(check.parts):
        citations = tuple(
            c.model_copy(update={"number": numbers.setdefault(c.passage_id, len(numbers) + 1)})
            for c in claim.citations
        )
        parts.append(with_ties(claim, excerpts).model_copy(update={"id": str(place), "citations": citations}))
    return check.model_copy(update={"parts": tuple(parts)})


def _show_result(check: DraftCheck) -> None:
    shown = _numbered(check)
    evidence = Evidence("draft", {c.id: c for c in shown.parts}, {e.passage.id: e for e in check.excerpts})
    evidence.show([_tally(check)], "tally")
    download_button(
        "Download CSV",
        partial(draft_csv, check),
        "draft-check.csv",
        "text/csv",
        icon=":material/download:",
    )
    doubts = [
        tag("div.ruled", claim.text, marks(claim), tag("p.note", claim.reason))
        for claim in shown.parts
        if claim.verdict not in (None, "verified")
    ]
    evidence.show(
        [tag("section.panel.draft", *_marked_up(shown)), *headed("What to look at", doubts)], "text"
    )


def _tally(check: DraftCheck) -> Markup:
    counts = Counter(claim.verdict for claim in check.parts if claim.verdict)
    labels = [verified(counts["verified"], counts.total()) if counts else Label("No claims found", "gray")]
    for verdict, number in counts.items():
        if verdict != "verified":
            labels.append(Label(f"{number} {VERDICTS[verdict].text.lower()}", VERDICTS[verdict].colour))
    how = (
        f"Figures checked by code, wording by {check.model}"
        if check.model
        else "Checked by code, with no model"
    )
    return tag("p.byline.arrive", *(label.chip for label in labels), tag("span.note", how))


def _marked_up(check: DraftCheck) -> list[Markup]:
    edges = sorted({0, *check.paragraph_starts, len(check.parts)})
    return [_paragraph(check.parts[start:end]) for start, end in pairwise(edges)]


def _paragraph(parts: Sequence[Claim]) -> Markup:
    first, *rest = parts
    if not (rest or first.verdict) and first.text[-1:].isalnum():
        return tag("h4", first.text, dir="auto")
    return tag("p.prose", *(sentence(c) if c.verdict else f"{c.text} " for c in parts), dir="auto")
