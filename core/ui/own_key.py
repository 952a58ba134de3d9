"""A visitor's own key: taking it, and saying what became of it."""

import streamlit as st

from core.models import gemini, keys, names
from core.settings import load_settings
from core.ui.gate import Visit
from core.ui.markup import plain
from core.ui.navigation import explained

PROMISE = (
    "Your key is used for your runs only, and goes only to its provider. It is held "
    "in the server's memory for up to 12 hours, and never written to disk."
)


def show_own_key(visit: Visit) -> None:
    st.subheader("Your own key", anchor=False)
    if not visit.api_key:
        show_key_refusal(visit)
        if show_key_form(visit, "settings"):
            st.rerun()
        return
    st.caption(PROMISE)
    st.success(f"Your runs use your key, with {plain(visit.model or '')}.", icon=":material/key:")
    if keys.issuer(visit.api_key) == "google":
        st.caption(gemini.OWN_KEY_NOTICE)
    st.button("Forget my key", on_click=visit.use_key, args=(None, None))


def offer_key(visit: Visit, scope: str) -> None:
    """For where the deployment's model is slow, missing, or too large for the machine."""
    with st.popover("Use a key of your own", icon=":material/key:", key=f"{scope}-offer"):
        if show_key_form(visit, scope):
            st.rerun()


def show_key_refusal(visit: Visit) -> None:
    if visit.key_refused:
        st.warning("Its provider refused your key, so it was not kept.", icon=":material/key_off:")


def show_key_form(visit: Visit, scope: str, action: str = "Use this key", usual: str | None = None) -> bool:
    """Whether a key was just taken. `usual` is the model to start from."""
    st.caption(PROMISE)
    with st.form(f"{scope}-key-form", border=False):
        key = st.text_input("API key", type="password", autocomplete="off", key=f"{scope}-key")
        left, right = st.columns(2)
        provider = left.selectbox(
            "Provider",
            list(keys.TITLES),
            index=None,
            format_func=keys.title,
            placeholder="Tell from the key",
            key=f"{scope}-provider",
        )
        model = right.text_input(
            "Model (optional)", usual or "", placeholder=names.DEFAULTS["google"], key=f"{scope}-model"
        )
        if st.form_submit_button(action):
            with explained():
                _take_key(visit, key, model.strip(), provider)
                return True
    return False


def _take_key(visit: Visit, pasted: str, model: str, provider: str | None) -> None:
    """Keeps the key for its provider, which a named model also gives. Refuses it if that is unsure."""
    settings = load_settings()
    wanted = names.full_name(model, settings) if model else names.default_name(settings)
    key = keys.addressed(pasted, provider or (names.provider_of(wanted) if model else None))
    visit.use_key(key, keys.model_for(key, wanted))
