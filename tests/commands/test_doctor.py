import pytest

from core.commands.progress import announce_models
from core.settings import Settings
from core.sources import browser
from tests.servers.loopback import Reply
from tests.servers.search import PATHS, SearchServer
from tests.simulator import faults


@pytest.fixture
def doctor(footnote, model, monkeypatch):
    """Gives the exit code, and each part's line by its name."""
    model.script["*"] = lambda _: {"word": "Hello"}

    def run(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        result = footnote("doctor", "--json")
        return result.code, {line["name"]: line for line in result.json}

    return run


@pytest.fixture
def no_browser(monkeypatch):
    monkeypatch.delenv("FOOTNOTE_CHROMIUM", raising=False)
    monkeypatch.setattr(browser, "installed", lambda: False)


def test_each_part_of_a_sound_setup_is_tried_once(doctor, model, chromium):
    with SearchServer() as search:
        code, lines = doctor(**search.environment(), FOOTNOTE_CHROMIUM=chromium)
    assert code == 0, lines
    assert list(lines) == ["openai:simulated", "SearXNG", "Database", "Browser", "Memory and disk"]
    assert (len(model.requests), len(search.requests)) == (1, 1)
    assert lines["Browser"]["detail"] == "Chromium drew a page."


def test_every_fault_is_named_at_once_with_its_remedy(doctor, model, no_browser, tmp_path):
    model.script["*"] = lambda _: faults.LASTING["bad key"]
    (tmp_path / "file").touch()
    with SearchServer() as search:
        search.fail(PATHS["searxng"], Reply(status=403))
        code, lines = doctor(
            **search.environment(),
            FOOTNOTE_DATA_DIR=str(tmp_path / "file" / "data"),
            FOOTNOTE_PASWORD="x",
            FOOTNOTE_MCP_SERVERS=str(tmp_path / "absent.json"),
        )
    faulty = {name: line["detail"] for name, line in lines.items() if not line["ready"]}
    remedies = {
        "Settings": "FOOTNOTE_PASSWORD",
        "MCP servers": "FOOTNOTE_MCP_SERVERS",
        "openai:simulated": "Check the key",
        "SearXNG": "search.formats",
        "Database": "FOOTNOTE_DATA_DIR",
    }
    assert code == 1
    assert faulty.keys() == remedies.keys()
    assert all(remedy in faulty[name] for name, remedy in remedies.items())
    assert "sk-simulated" not in str(lines)


def test_geminis_terms_are_told_once_on_the_command_line(capsys):
    for _ in range(2):
        announce_models(Settings(model="google:gemini-x"))
    assert capsys.readouterr().err.count("train on them") == 1
