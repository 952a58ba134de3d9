"""The Settings page: what is ready, and the visitor's house style."""

import streamlit as st

from core.service import get_service
from core.ui import markup
from core.ui.gate import Visitor, has_cookie
from core.ui.kept import forget, kept
from core.ui.markup import tag
from core.ui.navigation import explained
from core.ui.wording import Label


def show_status(visitor: Visitor) -> None:
    st.subheader("Models and sources", anchor=False)
    show_readiness()
    if not (visitor.account or has_cookie()):
        st.warning("No cookie arrived from this browser, so your history lasts only as long as this tab.")


def show_readiness() -> None:
    lines = [
        tag(
            "div.item.ruled",
            (Label("Ready", "green") if part.ready else Label("Not set up", "gray")).chip,
            tag("div", tag("strong", part.name), tag("p.note", part.detail)),
        )
        for part in get_service().readiness()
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
