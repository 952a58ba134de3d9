"""Who is visiting. Every page starts with `enter()`, since a deep link can skip the entry script."""

import hashlib
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn, TypeGuard

import streamlit as st

from core.models.choice import uses_local_model
from core.schemas.errors import NotFound
from core.schemas.query import Depth, Query
from core.service import get_service
from core.settings import load_settings
from core.ui.markup import plain
from core.ui.secret_settings import export_secrets

COOKIE = "footnote_visitor"
WRONG_PASSWORD_SECONDS = 1


@dataclass
class Visit:
    """What a browser has entered. It survives a reload, but lives only in this process's memory."""

    unlocked: bool = False
    api_key: str | None = field(default=None, repr=False)
    model: str | None = None
    runs_on_key: set[str] = field(default_factory=set)
    """Runs that were given this key and may yet find it refused."""
    key_refused: bool = False
    typed: dict[str, str] = field(default_factory=dict, repr=False)
    """Unsaved text, by the name of its box."""
    switches: dict[str, bool] = field(default_factory=dict)
    """Switches that were turned, by name."""
    options: dict[str, Query] = field(default_factory=dict, repr=False)
    """Options chosen for a question that has not been asked yet, by its box."""

    def use_key(self, api_key: str | None, model: str | None) -> None:
        self.api_key, self.model, self.runs_on_key, self.key_refused = api_key, model, set(), False

    def note_started(self, run_id: str) -> None:
        """The run will show whether the key works, and makes the last refusal old news."""
        self.key_refused = False
        if self.api_key:
            self.runs_on_key.add(run_id)


@dataclass(frozen=True)
class Visitor:
    owner: str
    visit: Visit
    account: str | None = None

    @property
    def runs_locally(self) -> bool:
        return not self.visit.api_key and uses_local_model(load_settings())

    @property
    def usual_depth(self) -> Depth:
        return "quick" if self.runs_locally else "standard"


def is_identity(cookie: object) -> TypeGuard[str]:
    return isinstance(cookie, str) and len(cookie) == 64


def is_allowed(address: str, allowed: Sequence[str]) -> bool:
    """Entries are addresses or domains; with none, everyone who can sign in is allowed."""
    address = address.lower()
    names = {address, address.rpartition("@")[2]} if "@" in address else set()
    return not allowed or any(entry.lower().removeprefix("@") in names for entry in allowed)


def enter() -> Visitor:
    """The visitor, once they have passed whatever the deployment asks for. Until then the page stops here."""
    export_secrets()
    settings = load_settings()
    browser = browser_owner(_identity())
    account = _sign_in(settings.allowed_users)
    owner = f"account:{account}" if account else browser
    visitor = Visitor(owner, _visit(browser, owner), account)
    if settings.password and not visitor.visit.unlocked:
        _ask_for_password(visitor.visit, settings.password.get_secret_value())
    forget_refused_key(visitor)
    return visitor


def forget_refused_key(visitor: Visitor) -> None:
    """Only a provider can tell that a key is wrong, and it does so during a run."""
    visit = visitor.visit
    for run_id in list(visit.runs_on_key):
        with suppress(NotFound):
            run = get_service().run(visitor.owner, run_id)
            if run.active:
                continue
            if run.own_key and run.fault == "key":
                visit.use_key(None, None)
                visit.key_refused = True
        visit.runs_on_key.discard(run_id)


def has_cookie() -> bool:
    return is_identity(st.context.cookies.get(COOKIE))


def browser_owner(identity: str) -> str:
    """A digest, so that the database holds nothing a browser could present."""
    return f"browser:{hashlib.sha256(identity.encode()).hexdigest()[:32]}"


def _identity() -> str:
    """Where cookies are blocked or stripped, it lasts as long as the tab."""
    if has_cookie():
        return st.context.cookies[COOKIE]
    return str(st.session_state.setdefault("identity", secrets.token_hex(32)))


@st.cache_resource(ttl="12h", max_entries=20_000, show_spinner=False)
def _visit(browser: str, owner: str) -> Visit:
    return Visit()


def _sign_in(allowed: Sequence[str]) -> str | None:
    if not (st.secrets.load_if_toml_exists() and "auth" in st.secrets):
        if allowed:
            st.error(
                "`FOOTNOTE_ALLOWED_USERS` is set, but there is no way to sign in. "
                "Add an `[auth]` section to `.streamlit/secrets.toml`, or unset it."
            )
            st.stop()
        return None
    if not st.user.get("is_logged_in"):
        st.title("Sign in to Footnote", anchor=False)
        st.write("Your reports are private to your account.")
        providers = [k for k, v in st.secrets["auth"].items() if isinstance(v, Mapping) and "client_id" in v]
        for provider in providers or [None]:
            label = f"Sign in with {plain(provider.title())}" if provider else "Sign in"
            st.button(label, type="primary", on_click=st.login, args=(provider,))
        st.stop()
    # Some providers let anyone claim an address, and say so with this flag.
    address = "" if st.user.get("email_verified") in (False, "false") else str(st.user.get("email") or "")
    if not is_allowed(address, allowed):
        st.title("No access", anchor=False)
        st.write("This account is not on the list. Ask whoever runs Footnote to add your verified address.")
        st.button("Sign out", on_click=st.logout)
        st.stop()
    return address.lower() or f"{st.user.get('iss')}#{st.user.get('sub')}"


def _ask_for_password(visit: Visit, password: str) -> NoReturn:
    st.title("Welcome to Footnote", anchor=False)
    with st.form("password", width=420):
        typed = st.text_input("Password", type="password", autocomplete="current-password", key="passphrase")
        if st.form_submit_button("Enter", type="primary"):
            if secrets.compare_digest(typed.encode(), password.encode()):
                visit.unlocked = True
                st.rerun()
            time.sleep(WRONG_PASSWORD_SECONDS)
            st.error("That is not the password. Ask whoever runs Footnote for it.")
    st.stop()
