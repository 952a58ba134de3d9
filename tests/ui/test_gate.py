"""Pages are run on their own here, as a deep link may run them."""

from pathlib import Path

import pytest
import streamlit as st
from streamlit.runtime.secrets import Secrets
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from core.schemas.errors import FootnoteError
from core.service import get_service
from core.settings import load_settings
from core.ui import gate
from core.ui.secret_settings import export_secrets

PAGES = sorted((Path(__file__).parents[2] / "pages").glob("*.py"))
SETTINGS = next(page for page in PAGES if page.stem == "settings")
OIDC = {"client_id": "footnote", "server_metadata_url": "http://127.0.0.1/never-fetched"}


@pytest.fixture(autouse=True)
def own_service(monkeypatch):
    monkeypatch.setattr(gate, "WRONG_PASSWORD_SECONDS", 0)
    monkeypatch.setenv("FOOTNOTE_MODEL", "openai:unused")
    get_service().close()
    yield
    get_service().close()


def visit(path, **secrets):
    page = AppTest.from_file(path, default_timeout=120)
    page.secrets.update(secrets)
    return page.run()


def titles(page):
    assert not page.exception
    return [title.value for title in page.title]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_page_asks_for_the_password(path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_PASSWORD", "sésame")
    assert titles(visit(path)) == ["Welcome to Footnote"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_page_opens_on_a_first_visit(path):
    page = AppTest.from_file(path.parents[1] / "streamlit_app.py", default_timeout=120).run()
    assert len(titles(page.switch_page(f"pages/{path.name}").run())) == 1
    assert not page.error


def test_only_the_right_password_opens_the_page(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_PASSWORD", "sésame")
    page = visit(SETTINGS)
    for typed, title in (("sesame", "Welcome to Footnote"), ("sésame", "Settings")):
        page.text_input[0].set_value(typed)
        assert titles(page.button[0].click().run()) == [title]
    assert titles(visit(SETTINGS)) == ["Welcome to Footnote"]


@pytest.mark.parametrize(
    ("user", "title"),
    [
        ({}, "Sign in to Footnote"),
        ({"email": "Ana@Fund.test"}, "Settings"),
        ({"email": "guest@mail.test"}, "Settings"),
        ({"email": "other@mail.test"}, "No access"),
        ({"email": "ana@notfund.test"}, "No access"),
        ({"email": "fund.test"}, "No access"),
        ({"email": "ana@fund.test", "email_verified": False}, "No access"),
        ({"sub": "has no address"}, "No access"),
    ],
)
def test_with_sign_in_only_listed_addresses_and_domains_enter(user, title, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ALLOWED_USERS", "@fund.test, guest@mail.test")
    monkeypatch.setattr(st, "user", {"is_logged_in": bool(user), **user})
    assert titles(visit(SETTINGS, auth=OIDC)) == [title]


def test_lists_and_booleans_in_the_secrets_are_obeyed(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", "true")
    monkeypatch.setenv("FOOTNOTE_ALLOWED_USERS", "")
    monkeypatch.setattr(st, "user", {"is_logged_in": True, "email": "other@mail.test"})
    page = visit(SETTINGS, auth=OIDC, FOOTNOTE_ALLOWED_USERS=["fund.test", "a@b.test"], FOOTNOTE_WEB=False)
    assert titles(page) == ["No access"]
    assert (load_settings().web, load_settings().allowed_users) == (False, ("fund.test", "a@b.test"))


def test_secrets_that_cannot_be_read_do_not_leave_the_app_open(monkeypatch, tmp_path):
    (tmp_path / "secrets.toml").write_text("FOOTNOTE_PASSWORD = no quotes")
    monkeypatch.setattr(st, "secrets", Secrets())
    with patch_config_options({"secrets.files": [str(tmp_path / "secrets.toml")]}):
        assert not visit(SETTINGS).title
        with pytest.raises(FootnoteError, match="valid TOML"):
            export_secrets()


def test_an_allow_list_without_sign_in_lets_nobody_in(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ALLOWED_USERS", "fund.test")
    page = visit(SETTINGS)
    assert titles(page) == []
    assert "[auth]" in page.error[0].value
