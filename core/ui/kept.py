"""Boxes and switches whose state survives a reload, and a visit to another page."""

from typing import Any

import streamlit as st

from core.ui.gate import Visit


def kept(visit: Visit, name: str, saved: str = "") -> dict[str, Any]:
    """The arguments that make a text box show what was last typed in it, or else `saved`."""
    # Without a key, a box whose saved text changes would become another box, and drop its next edit.
    key = f"typed-{name}-{st.session_state.get('discards', 0)}"

    def remember() -> None:
        visit.typed[name] = st.session_state[key]

    return {"key": key, "value": visit.typed.get(name, saved), "on_change": remember}


def kept_switch(visit: Visit, name: str, usual: bool = False) -> dict[str, Any]:
    """The arguments that make a switch stay as it was last turned, or else be `usual`."""

    def remember() -> None:
        visit.switches[name] = st.session_state[name]

    return {"key": name, "value": visit.switches.get(name, usual), "on_change": remember}


def forget(visit: Visit, *names: str) -> None:
    """For text that has been saved or sent."""
    for name in names:
        visit.typed.pop(name, None)


def discard(visit: Visit, name: str) -> None:
    """Puts the saved text back in a box that is on the page."""
    forget(visit, name)
    st.session_state.discards = st.session_state.get("discards", 0) + 1
