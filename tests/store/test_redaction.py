from core.settings import Settings
from core.store.redaction import Redactor


def test_keys_are_removed_as_typed_in_addresses_and_in_json(monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "AIza/one+two\n")
    redact = Redactor.of(Settings(serpapi_api_key="serp-0123"), 'sk-"visitor"')
    text = 'AIza/one+two ?key=AIza%2Fone%2Btwo serp-0123 "sk-\\"visitor\\""'
    assert redact(text) == '[redacted] ?key=[redacted] [redacted] "[redacted]"'
    assert "AIza" not in repr(redact)


def test_a_word_given_as_a_key_is_left_in_reports(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    assert Redactor.of(Settings(), "none")("none of anything") == "none of anything"
