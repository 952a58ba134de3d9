"""A conversation: each question with its report, its progress, or what it is waiting for."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from core.schemas.claims import Claim
from core.schemas.query import Query
from core.schemas.report import Report
from core.schemas.runs import Run
from core.service import get_service
from core.teams import parse_team
from core.ui import markup
from core.ui.asking import Request, entry_box, start
from core.ui.gate import Visitor
from core.ui.markup import plain, tag
from core.ui.navigation import TRACE, explained
from core.ui.original import Originals
from core.ui.progress import show_progress
from core.ui.report import evidence_of, show_answer, show_body, show_downloads
from core.ui.steering import retry, show_way_on
from core.ui.wording import count, dotted, shorten

FILES_NAMED = 4


def show_conversation(visitor: Visitor, turns: Sequence[Run]) -> None:
    latest = turns[-1]
    with st.bottom:
        options = entry_box(visitor, latest)
    for run in turns:
        scroll_to = run is latest and len(turns) > 1
        # A keyed container keeps a turn's elements apart from the next one's while the page is redrawn.
        with st.container(key=f"{'newest-' * scroll_to}turn-{run.id}"):
            _show_question(run, scroll_to)
            if run.active:
                show_progress(visitor, run.id)
            elif run.report:
                _show_report(visitor, run, run.report, in_full=run is latest)
            else:
                show_way_on(visitor, run)
            if run is not latest:
                st.divider()
            elif run.report and not run.active:
                _suggest(visitor, run, run.report.next_questions, options)


def _show_question(run: Run, scroll_to: bool) -> None:
    query = run.query
    unnamed = [name for name in run.files if f" {name} " not in f"{query.text} "]
    details = dotted(
        *(unnamed if len(run.files) <= FILES_NAMED else [count(len(run.files), "file")]),
        query.team and f"Team: {parse_team(query.team).name}",
        query.focus and f"Focus: {', '.join(query.focus)}",
        query.clarification,
    )
    lines = [tag("p.typed", query.text, dir="auto"), tag("p.note", details) if details else ""]
    markup.show(
        [tag("div.question.arrive" if scroll_to else "div.question", *lines)], key=f"{run.id}-question"
    )


@st.fragment
def _show_report(visitor: Visitor, run: Run, report: Report, in_full: bool) -> None:
    evidence = evidence_of(report, run.id, partial(_challenge, visitor, run), Originals.owned(visitor.owner))
    show_answer(report, evidence)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show_downloads(report, evidence)
        _show_sharing(visitor, run.id)
        if st.button("Trace", icon=":material/view_timeline:", key=f"{run.id}-trace"):
            st.switch_page(TRACE, query_params={"run": run.id})
        unfinished = in_full and run.status in ("stopped", "partial")
        resumed = unfinished and st.button("Resume", icon=":material/play_arrow:", key=f"{run.id}-resume")
    if resumed:
        retry(visitor, run)
    if in_full or st.toggle("Show the full report", key=f"{run.id}-unfolded"):
        show_body(report, evidence)


def _show_sharing(visitor: Visitor, run_id: str) -> None:
    service, target = get_service(), (visitor.owner, run_id)
    token = service.run(*target).share_token
    with st.popover("Shared" if token else "Share", icon=":material/link:", key=f"{run_id}-sharing"):
        st.caption(
            "The link shows this report, the question that it answers, its cited passages and the PDF "
            "pages that they are on. It does not show other pages, whole files, other turns or the trace.",
            width=340,
        )
        if token:
            st.code(
                urljoin(f"{(st.context.url or '').rstrip('/')}/", f"shared?token={token}"),
                language=None,
                wrap_lines=True,
                width=340,
            )
            st.button("Revoke the link", on_click=service.revoke, args=target, key=f"{run_id}-revoke")
        elif st.button("Create a link", type="primary", key=f"{run_id}-share"):
            service.share(*target)
            st.rerun(scope="fragment")


def _challenge(visitor: Visitor, run: Run, claim: Claim) -> None:
    query = Query(
        text=f"Challenge: {shorten(claim.text, 1000)}",
        depth=run.query.depth,
        web=run.query.web,
        filters=run.query.filters,
        challenge=claim.id,
    )
    with explained():
        start(visitor, Request(query), run.conversation_id)


def _suggest(visitor: Visitor, run: Run, questions: Sequence[str], options: Query) -> None:
    if questions:
        st.subheader("Ask next", anchor=False)
    with st.container(gap="xsmall", key="suggestions"):
        for place, question in enumerate(questions):
            if st.button(
                plain(question), icon=":material/subdirectory_arrow_right:", wrap=True, key=f"next-{place}"
            ):
                with explained():
                    start(
                        visitor, Request(options.model_copy(update={"text": question})), run.conversation_id
                    )
