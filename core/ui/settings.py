"""The Settings page: what is ready, the visitor's own key, and their house style."""

import streamlit as st

from core.models import names
from core.schemas.errors import FootnoteError
from core.service import get_service
from core.settings import load_settings
from core.ui import markup
from core.ui.gate import Visit, Visitor, has_cookie
from core.ui.markup import plain, tag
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


def show_own_key(visit: Visit) -> None:
    st.subheader("Your own key", anchor=False)
    st.caption(
        "A Gemini, OpenAI or Anthropic key, used for your runs only. It is held in the server's memory "
        "for up to 12 hours, and never written to disk."
    )
    if visit.api_key:
        st.success(
            f"Your runs use your key, with {plain(visit.model or 'its default model')}.",
            icon=":material/key:",
        )
        if st.button("Forget my key"):
            visit.api_key = visit.model = None
            st.rerun()
        return
    with st.form("own-key", border=False):
        left, right = st.columns(2)
        key = left.text_input("API key", type="password", autocomplete="off").strip()
        model = right.text_input("Model (optional)", placeholder=names.DEFAULTS["google"]).strip()
        if st.form_submit_button("Use this key"):
            with explained():
                visit.model, visit.api_key = _model_for(key, model), key
                st.rerun()


def _model_for(key: str, model: str) -> str:
    """Refuses a key that no provider could take now, rather than when the first run fails."""
    if not key:
        raise FootnoteError("Paste a key first.")
    settings = load_settings()
    wanted = names.full_name(model, settings) if model else names.default_name(settings)
    return names.name_for_key(key, wanted)


def show_house_style(visitor: Visitor) -> None:
    service = get_service()
    st.subheader("House style", anchor=False)
    st.caption("The writer follows these guidelines, and an evaluator sends back a draft that breaks them.")
    with st.form("house-style", border=False):
        style = st.text_area(
            "Guidelines",
            service.house_style(visitor.owner),
            placeholder="British spelling, no buy or sell advice, a summary under 120 words",
            label_visibility="collapsed",
        )
        if st.form_submit_button("Save house style"):
            with explained():
                service.save_house_style(visitor.owner, style)
                st.toast("House style saved", icon=":material/check:")
