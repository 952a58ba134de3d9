"""A visitor's own key: taking it, and saying what became of it."""

import streamlit as st

from core.models import names
from core.schemas.errors import FootnoteError
from core.settings import load_settings
from core.ui.gate import Visit
from core.ui.markup import plain
from core.ui.navigation import explained

PROMISE = (
    "A Gemini, OpenAI or Anthropic key, used for your runs only. It is held in the server's memory "
    "for up to 12 hours, and never written to disk."
)


def show_own_key(visit: Visit) -> None:
    st.subheader("Your own key", anchor=False)
    if not visit.api_key:
        show_key_refusal(visit)
        _show_form(visit)
        return
    st.caption(PROMISE)
    st.success(f"Your runs use your key, with {plain(visit.model or '')}.", icon=":material/key:")
    st.button("Forget my key", on_click=visit.use_key, args=(None, None))


def offer_key(visit: Visit) -> None:
    """For where the deployment's model is slow, missing, or too large for the machine."""
    with st.popover("Use a key of your own", icon=":material/key:"):
        _show_form(visit)


def show_key_refusal(visit: Visit) -> None:
    if visit.key_refused:
        st.warning("Its provider refused your key, so it was not kept.", icon=":material/key_off:")


def _show_form(visit: Visit) -> None:
    st.caption(PROMISE)
    with st.form("own-key", border=False):
        left, right = st.columns(2)
        key = left.text_input("API key", type="password", autocomplete="off", key="api-key").strip()
        model = right.text_input("Model (optional)", placeholder=names.DEFAULTS["google"], key="own-model")
        if st.form_submit_button("Use this key"):
            with explained():
                visit.use_key(key, model_for(key, model.strip()))
                st.rerun()


def model_for(key: str, wanted: str | None) -> str:
    """The model that the key pays for. Refuses a key that no provider could take."""
    if not key:
        raise FootnoteError("Paste a key first.")
    settings = load_settings()
    name = names.full_name(wanted, settings) if wanted else names.default_name(settings)
    return names.name_for_key(key, name)
