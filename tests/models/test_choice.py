import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput, PromptedOutput, ToolOutput
from pydantic_ai.exceptions import ModelHTTPError

from core.models import keys
from core.models.choice import Models, readiness, uses_local_model
from core.models.names import DEFAULTS, ROLES
from core.schemas.errors import FootnoteError
from core.settings import Settings

GEMINI_KEY, OPENAI_KEY, ANTHROPIC_KEY = "AIza-visitor", "sk-proj-visitor", "sk-ant-visitor"
KEY_HEADERS = ("x-goog-api-key", "x-api-key", "authorization")


class City(BaseModel):
    name: str


class Overloaded(BaseHTTPRequestHandler):
    """Answers 503 and keeps the connection open, noting each request's path and keys."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        sent = [self.headers[name].removeprefix("Bearer ") for name in KEY_HEADERS if self.headers[name]]
        if not self.path.endswith("/api/show"):
            self.server.seen.append((self.path.partition("?")[0], sent))
        body = json.dumps({"error": {"code": 503, "message": "busy"}}).encode()
        self.send_response(503)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def seen(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Overloaded) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for provider in ("GOOGLE_GEMINI", "OPENAI", "ANTHROPIC", "OLLAMA"):
            address = f"http://127.0.0.1:{server.server_port}/{provider.lower()}"
            monkeypatch.setenv(f"{provider}_BASE_URL", address)
        for provider in ("GOOGLE", "OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{provider}_API_KEY", f"operator-{provider.lower()}")
        yield server.seen
        server.shutdown()


def ask(settings, api_key=None):
    async def once():
        async with Models(settings, api_key) as models:
            with pytest.raises(ModelHTTPError):
                await Agent(models.for_role("writer").model).run("Hello", model_settings={"max_tokens": 9})

    asyncio.run(once())


@pytest.mark.parametrize(
    ("model", "path", "key"),
    [
        ("google:gemini-x", "/google_gemini/v1beta/models/gemini-x:generateContent", "operator-google"),
        ("openai:any-name", "/openai/chat/completions", "operator-openai"),
        (DEFAULTS["anthropic"], "/anthropic/v1/messages", "operator-anthropic"),
        ("ollama:llama3:8b", "/ollama/v1/chat/completions", "api-key-not-set"),
    ],
)
def test_two_runs_on_two_event_loops_each_send_one_request_with_the_providers_own_key(seen, model, path, key):
    ask(Settings(model=model))
    ask(Settings(model=model))
    assert seen == [(path, [key])] * 2


@pytest.mark.parametrize(
    ("key", "address"), [(GEMINI_KEY, "/google"), (OPENAI_KEY, "/openai"), (ANTHROPIC_KEY, "/anthropic")]
)
def test_a_visitors_key_goes_alone_to_its_own_provider(seen, key, address):
    ask(Settings(writer_model="ollama:llama3"), f" {key}\n")
    [(path, sent)] = seen
    assert path.startswith(address)
    assert sent == [key]


def test_a_visitors_key_covers_every_role_and_never_falls_back_to_the_operators(seen):
    settings = Settings(critic_model="openai:a", writer_model="google:b", fallback_model="anthropic:c")
    models = Models(settings, GEMINI_KEY)
    assert {models.for_role(role).name for role in ROLES} == {DEFAULTS["google"], "google:b"}
    assert models.named("local:some/other").name == DEFAULTS["google"]
    assert models.fallback is None
    assert Models(Settings(fallback_model="google:b"), GEMINI_KEY).fallback.name == "google:b"
    assert GEMINI_KEY not in repr([vars(models), models.for_role("writer").model])


@pytest.mark.parametrize(
    "key", ["mystery-key", "sk-deepseek-or-openai", "gsk_elsewhere", "AIza with spaces", "AIza\u200bhidden"]
)
def test_a_key_that_fits_no_provider_in_use_is_refused_without_being_shown(key):
    with pytest.raises(FootnoteError, match="That key") as refusal:
        Models(Settings(model=DEFAULTS["google"]), key).for_role("writer")
    assert key not in str(refusal.value)


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        (["GEMINI_API_KEY", "OPENAI_API_KEY"], DEFAULTS["google"]),
        (["OPENAI_API_KEY", "ANTHROPIC_API_KEY"], DEFAULTS["openai"]),
        (["ANTHROPIC_API_KEY"], DEFAULTS["anthropic"]),
        ([], "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"),
    ],
)
def test_the_default_model_follows_the_keys(monkeypatch, variables, name):
    for variable in variables:
        monkeypatch.setenv(variable, "key")
    assert Models(Settings()).for_role("critic").name == name
    assert uses_local_model(Settings()) == (not variables)


def test_ollama_gets_prompts_for_its_configured_window_by_either_route(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:11434/v1")
    for name in ("ollama:llama3", "openai:llama3"):
        choice = Models(Settings()).named(name)
        assert (choice.context_tokens, choice.small, choice.tools) == (4096, True, False)
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "16384")
    choice = Models(Settings()).named("ollama:llama3")
    assert (choice.context_tokens, choice.small, choice.tools) == (16384, False, True)


def test_a_setting_cannot_stretch_a_known_window(seen):
    assert Models(Settings(context_tokens=9_000_000)).for_role("writer").context_tokens < 9_000_000
    assert Models(Settings(context_tokens=9000)).for_role("writer").context_tokens == 9000


@pytest.mark.parametrize(
    ("name", "with_tools", "mode"),
    [
        (DEFAULTS["google"], True, NativeOutput),
        ("google:gemini-2.0-flash", True, ToolOutput),
        ("google:gemini-2.0-flash", False, NativeOutput),
        ("openai:served-locally", True, ToolOutput),
        ("local", False, NativeOutput),
    ],
)
def test_each_model_gets_an_output_mode_that_it_supports(seen, name, with_tools, mode):
    assert isinstance(Models(Settings()).named(name).output(City, with_tools), mode)


def test_a_model_with_neither_schemas_nor_tools_is_asked_in_words(seen):
    choice = Models(Settings(model_tools=False)).named("anthropic:claude-2")
    assert isinstance(choice.output(City), PromptedOutput)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("test", "provider:model"), ("nowhere:x", "Unknown provider"), ("anthropic:x", "ANTHROPIC_API_KEY")],
)
def test_a_model_that_cannot_be_used_says_why_before_and_during_a_run(name, cause):
    [line] = readiness(Settings(model=name))
    assert not line.ready
    assert cause in line.detail
    with pytest.raises(FootnoteError, match=cause):
        Models(Settings(model=name)).for_role("writer")


def test_readiness_states_the_download_and_that_the_local_model_is_basic(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("core.models.local.machine.shortfall", lambda *_: None)
    [line] = readiness(Settings())
    assert "downloads 3.4 GB" in line.detail
    assert "slow and basic" in line.detail


def test_a_key_goes_only_to_the_provider_chosen_with_it(seen):
    key = keys.addressed(" sk-from-deepseek ", "deepseek")
    models = Models(Settings(model=DEFAULTS["openai"], fallback_model="openai:b"), key)
    for choice in (models.for_role("writer"), models.named("openai:asked-for-by-a-team")):
        client = choice.model.client
        assert (client.base_url.host, client.api_key) == ("api.deepseek.com", "sk-from-deepseek")
    assert models.fallback is None

    ask(Settings(model=DEFAULTS["google"]), keys.addressed("sk-from-openai", "openai"))
    assert seen == [("/openai/responses", ["sk-from-openai"])]


@pytest.mark.parametrize(("key", "provider"), [("sk-whose", None), (ANTHROPIC_KEY, "openai")])
def test_a_key_of_unsure_or_another_provider_is_not_taken(key, provider):
    with pytest.raises(FootnoteError, match="sent nowhere"):
        keys.addressed(key, provider)


def test_gemini_is_paced_to_its_free_tier_unless_the_key_is_known_to_be_paid(seen):
    def pace(key=None, **settings):
        return Models(Settings(**settings), key).for_role("writer").per_minute

    assert (pace(), pace(model="google:gemini-3.8-flash"), pace(requests_per_minute=99)) == (15, 5, 99)
    assert (pace(gemini_paid=True), pace(GEMINI_KEY, gemini_paid=True)) == (None, 15)
    assert pace(model=DEFAULTS["openai"]) is None
