"""Settings given in Streamlit's secrets."""

import os

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from core.schemas.errors import FootnoteError


def export_secrets() -> None:
    """Streamlit puts strings and numbers in the environment, but leaves out lists and booleans."""
    try:
        secrets = st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        if error.error_id == "no-secrets-found":
            return
        # Going on without them would leave the app open, if the password is among them.
        raise FootnoteError(
            "Streamlit's secrets cannot be read. Check that secrets.toml is valid TOML, with text in quotes."
        ) from error
    for name, value in secrets.items():
        if isinstance(value, bool):
            os.environ[name] = str(value).lower()
        elif isinstance(value, list):
            os.environ[name] = ",".join(map(str, value))
