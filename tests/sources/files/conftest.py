import pytest

from core.sources.files import extras


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
