from pathlib import Path

import pytest

from core.schemas.errors import FootnoteError
from core.settings import Settings, load_settings


def test_a_wrong_value_is_named(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_PASS_SCORE", "eleven")
    with pytest.raises(FootnoteError, match="FOOTNOTE_PASS_SCORE"):
        load_settings()


def test_lists_are_split_at_commas(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_ALLOWED_USERS", "a@example.com, example.org,")
    assert load_settings().allowed_users == ("a@example.com", "example.org")


def test_every_setting_is_documented():
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in manual] == []
