"""The Research page before a question: what Footnote does, which model will answer, and examples."""

import tomllib
from pathlib import Path
from typing import NoReturn

import streamlit as st

from core.models import choice, gemini
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.settings import load_settings
from core.ui.asking import Request, entry_box, start_or_offer
from core.ui.checked import start_check
from core.ui.gate import Visitor
from core.ui.markup import plain
from core.ui.navigation import explained
from core.ui.own_key import offer_key, show_key_refusal
from core.ui.settings import show_readiness
from core.ui.spread_form import spread_examples


def example_sources(examples: Path) -> list[Upload]:
    return [Upload(name=path.name, content=path.read_bytes()) for path in sorted(examples.glob("sources/*"))]


def check_example(visitor: Visitor, examples: Path, use_model: bool = False) -> NoReturn:
    memo = Upload(name="draft-memo.md", content=(examples / "draft-memo.md").read_bytes())
    start_check(visitor, memo, example_sources(examples), use_model)


def show_welcome(visitor: Visitor, examples: Path) -> None:
    st.space("medium")
    st.title("What do you need to know?", anchor=False)
    st.write(
        "Every claim in your report opens the passage it came from, and every figure is checked against it."
    )
    options = entry_box(visitor)
    show_model_notice(visitor)
    _show_examples(visitor, examples, options)
    with st.expander("Which models and sources are ready", type="compact"):
        show_readiness()


def show_model_notice(visitor: Visitor) -> None:
    """Before anything is spent or downloaded, say which model will work and what that means."""
    if visitor.visit.api_key:
        st.caption(
            f":material/key: Using your own key with {plain(visitor.visit.model or 'its default model')}"
        )
        return
    show_key_refusal(visitor.visit)
    models = choice.readiness(load_settings())
    remarks = [model for model in models if not model.ready or model.name.startswith("local:")]
    for model in remarks:
        alert = st.info if model.ready else st.warning
        alert(plain(model.detail), title=plain(model.name), icon=":material/memory:")
    if remarks:
        offer_key(visitor.visit, "first")
    else:
        st.caption(f":material/check_circle: Ready, with {plain(', '.join(model.name for model in models))}")
    if choice.uses_free_gemini(load_settings()):
        st.caption(f":material/visibility: {plain(gemini.FREE_TIER_NOTICE)}")


def _show_examples(visitor: Visitor, examples: Path, options: Query) -> None:
    st.subheader("Try an example", anchor=False)
    st.caption("These use three short documents about two fictional battery makers, and no web search.")
    with st.container(horizontal=True, vertical_alignment="center"):
        spread = st.button("Spread the example filings", icon=":material/table_chart:", key="example-spread")
        check = st.button("Check the example memo", icon=":material/fact_check:", key="example-check")
        st.caption("No key or model is needed.", width="content")
    with explained():
        if spread:
            spread_examples(visitor, examples)
        if check:
            check_example(visitor, examples)
    questions = tomllib.loads((examples / "questions.toml").read_text(encoding="utf-8"))["question"]
    chosen = None
    with st.grid(len(questions), min_column_width=190):
        for question in questions:
            with st.container(border=True, height="stretch", vertical_alignment="distribute"):
                st.text(question["text"])
                if st.button(
                    question["label"], type="tertiary", icon=":material/arrow_forward:", icon_position="right"
                ):
                    chosen = question["text"]
    if chosen:
        query = options.model_copy(update={"text": chosen, "web": False, "may_clarify": False})
        with explained():
            start_or_offer(visitor, Request(query, example_sources(examples)))
