"""The Settings page: what is ready, and the visitor's house style."""

import asyncio

import streamlit as st

from core import doctor
from core.schemas.runs import Readiness
from core.service import get_service
from core.settings import load_settings
from core.ui import markup
from core.ui.gate import Visit, Visitor, has_cookie
from core.ui.kept import forget, kept
from core.ui.markup import tag
from core.ui.navigation import explained
from core.ui.wording import Label


def show_status(visitor: Visitor) -> None:
    st.subheader("Models and sources", anchor=False)
    if st.button("Test the setup", icon=":material/stethoscope:"):
        with st.spinner("Trying each part with one small call"):
            _show_lines(_examined(visitor.visit), Label("Works", "green"), Label("Fix this", "red"))
    else:
        show_readiness()
    if not (visitor.account or has_cookie()):
        st.warning("No cookie arrived from this browser, so your history lasts only as long as this tab.")


def _examined(visit: Visit) -> list[Readiness]:
    lines = _examined_deployment()
    if visit.api_key and visit.model:
        own = asyncio.run(doctor.examine_key(load_settings(), visit.api_key, visit.model))
        return [own.model_copy(update={"name": f"Your key, with {visit.model}"}), *lines]
    return lines


@st.cache_data(ttl=30, show_spinner=False)
def _examined_deployment() -> list[Readiness]:
    """Any visitor may press the button, and the calls are on the operator's keys."""
    return asyncio.run(doctor.examine(load_settings()))


def show_readiness() -> None:
    _show_lines(get_service().readiness(), Label("Ready", "green"), Label("Not set up", "gray"))


def _show_lines(parts: list[Readiness], good: Label, bad: Label) -> None:
    lines = [
        tag(
            "div.item.ruled",
            (good if part.ready else bad).chip,
            tag("div", tag("strong", part.name), tag("p.note", part.detail)),
        )
        for part in parts
    ]
    markup.show(lines, key="readiness")


@st.fragment
def show_house_style(visitor: Visitor) -> None:
    service = get_service()
    st.subheader("House style", anchor=False)
    st.caption("The writer follows these guidelines, and an evaluator sends back a draft that breaks them.")
    style = st.text_area(
        "Guidelines",
        placeholder="British spelling, no buy or sell advice, a summary under 120 words",
        label_visibility="collapsed",
        **kept(visitor.visit, "house-style", service.house_style(visitor.owner)),
    )
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button("Save house style"):
        with explained():
            service.save_house_style(visitor.owner, style)
            forget(visitor.visit, "house-style")
            st.toast("House style saved", icon=":material/check:")
    if style.strip() != service.house_style(visitor.owner):
        row.badge("Not saved", color="orange")
