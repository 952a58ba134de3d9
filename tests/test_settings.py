from pathlib import Path

import pytest

from core.schemas.errors import FootnoteError
from core.service import get_service
from core.settings import Settings, load_settings, unknown_names
from core.store.database import database_url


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


def test_an_unknown_name_is_reported_with_the_nearest_setting(monkeypatch):
    for name in ("FOOTNOTE_PASWORD", "FOOTNOTE_TRACEBACK", "footnote_web", "FOOTNOTES"):
        monkeypatch.setenv(name, "1")
    assert unknown_names() == [
        "FOOTNOTE_PASWORD is not a setting, and is ignored. The nearest is FOOTNOTE_PASSWORD."
    ]


def test_the_app_and_workers_report_it_in_their_log(monkeypatch, caplog):
    monkeypatch.setenv("FOOTNOTE_PASWORD", "hunter2")
    get_service().close()
    assert ("FOOTNOTE_PASSWORD" in caplog.text, "hunter2" in caplog.text) == (True, False)


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    settings = Settings(data_dir="~/data", database_url="sqlite:///~/own.db", local_model="~/model")
    assert (settings.data_dir, settings.local_model) == (tmp_path / "data", str(tmp_path / "model"))
    assert database_url(settings).database == str(tmp_path / "own.db")
