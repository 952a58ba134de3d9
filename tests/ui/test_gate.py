"""Pages are run on their own here, as a deep link may run them."""

from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.service import get_service
from core.ui import gate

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


def test_an_allow_list_without_sign_in_lets_nobody_in(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ALLOWED_USERS", "fund.test")
    page = visit(SETTINGS)
    assert titles(page) == []
    assert "[auth]" in page.error[0].value
