"""Downloads that only their reader can fetch, and only while they may still read the page.

Streamlit serves a download at an address that anyone could fetch, and makes it without running the page
or its gate again. So each file is noted here as it is made, and the server refuses every other.
"""

import hashlib
import threading
from collections.abc import Callable
from typing import Any

import streamlit as st
from cachetools import TTLCache

from core.schemas.errors import NotFound
from core.ui.gate import COOKIE, has_cookie

Check = Callable[[], object]
"""Raises NotFound once the page's subject is deleted or its link revoked."""

POLL_SECONDS = 5

_made: TTLCache[tuple[str | None, bytes], Check] = TTLCache(maxsize=20_000, ttl=600)
_lock = threading.Lock()


def only_while(check: Check) -> None:
    """The downloads of this page end when `check` raises NotFound."""
    st.session_state.download_check = check


@st.fragment(run_every=POLL_SECONDS)
def close_once_gone(check: Check) -> None:
    """Runs the page again, so that an open tab stops showing what its reader has lost."""
    if not _passes(check):
        st.rerun()


def download_button(
    label: str, make: Callable[[], bytes], file_name: str, mime: str, **appearance: Any
) -> None:
    """Like Streamlit's own. `make` runs on the click."""
    check: Check = st.session_state.get("download_check", lambda: None)
    # Some hosts strip the cookie. There the address, which cannot be guessed, has to stand for it.
    cookie = st.context.cookies[COOKIE] if has_cookie() else None

    def make_and_note() -> bytes:
        if not _passes(check):
            return b""  # Its address is refused. An error here would only fill the log.
        content = make()
        with _lock:
            _made[cookie, hashlib.sha256(content).digest()] = check
        return content

    st.download_button(label, make_and_note, file_name, mime, on_click="ignore", **appearance)  # noqa: TID251


def may_fetch(cookie: str | None, content: bytes) -> bool:
    """Whether this browser had this file made, from a page that it may still read."""
    digest = hashlib.sha256(content).digest()
    with _lock:
        check = _made.get((cookie, digest)) or _made.get((None, digest))
    return check is not None and _passes(check)


def _passes(check: Check) -> bool:
    try:
        check()
    except NotFound:
        return False
    return True
