"""The models of a run: one for each role, and what each can do."""

import math
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Self, TypeVar

from pydantic import SecretStr
from pydantic_ai import NativeOutput, PromptedOutput, ToolOutput
from pydantic_ai.models import Model
from pydantic_ai.output import OutputSpec
from pydantic_ai.settings import ModelSettings

from core.models import gemini, hosted, keys, names, ollama
from core.models.local import weights
from core.models.local.model import LocalModel
from core.models.names import ROLES, provider_of
from core.schemas.errors import FootnoteError
from core.schemas.runs import Readiness
from core.settings import Role, Settings
from core.sources.http.pacing import Rate, shared_pace

Output = TypeVar("Output")

# The local model has a larger window, but reads too slowly to fill it.
LOCAL_WINDOW = 4096
UNKNOWN_WINDOW = 32_000
# Below this, tool definitions and results leave no room for passages.
SMALL_WINDOW = 8192


@dataclass(frozen=True)
class Choice:
    model: Model = field(repr=False)
    name: str
    context_tokens: int
    """Prompt and answer together must fit in this."""
    tools: bool
    small: bool
    """It needs short prompts and simple tasks."""
    local: bool
    tools_with_schema: bool = False
    """It can call tools while its answer is held to a JSON schema."""
    thinks: bool = False
    """It reasons before it answers, and that counts against its limit on output."""
    settings: ModelSettings = field(default_factory=ModelSettings)
    """What every request to it must carry."""
    per_minute: float | None = None
    server: str | None = None
    """The Ollama server that it shares with other models."""

    @property
    def binds_thinking(self) -> bool:
        """It refuses its own earlier reasoning once the tools or the instructions have changed."""
        return bool(self.model.profile.get("anthropic_binds_thinking_blocks"))

    def turn(self) -> AbstractAsyncContextManager[None]:
        """Waits until its server is free for another request from this process."""
        if self.server is None:
            return nullcontext()
        return shared_pace("Ollama", Rate(at_once=ollama.requests_at_once()), self.server).turn(math.inf)

    def output(self, kind: type[Output], with_tools: bool = False) -> OutputSpec[Output]:
        """The strictest way of asking this model for a `kind`."""
        if kind is str:
            return kind
        native = self.model.profile.get("supports_json_schema_output", False)
        if native and (self.tools_with_schema or not with_tools):
            return NativeOutput(kind)
        return ToolOutput(kind) if self.tools else PromptedOutput(kind)

    async def prepare(self, progress: Callable[[str, float | None], None]) -> None:
        """Download and load a local model, unless this process has done so."""
        if isinstance(self.model, LocalModel):
            await self.model.prepare(progress)


class Models:
    """One for each run, so that connections never outlive their event loop or serve two visitors.

    `model` replaces the settings' models for every role. With `api_key`, every request carries that
    key, and a model of another provider gives way to one that the key can pay for.
    """

    def __init__(
        self, settings: Settings, api_key: str | SecretStr | None = None, model: str | None = None
    ) -> None:
        key = api_key.get_secret_value() if isinstance(api_key, SecretStr) else api_key or ""
        self._settings = settings
        self._key = SecretStr(key.strip())
        self._model = names.full_name(model, settings) if model else None
        self._client = hosted.new_client()
        self._choices: dict[str, Choice] = {}
        self._capabilities: dict[str, frozenset[str] | None] = {}

    async def __aenter__(self) -> Self:
        for name in {*names_in_use(self._settings), *self._settings.team_models, self._model or ""}:
            provider, _, model = name.partition(":")
            if server := hosted.ollama_address(provider):
                self._capabilities[name] = await ollama.capabilities(self._client, server, model)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    def for_role(self, role: Role) -> Choice:
        return self.named(self._model or names.role_name(self._settings, role))

    def named(self, model: str) -> Choice:
        name = names.full_name(model, self._settings)
        if self._key and provider_of(name) != provider_of(self._visitors_model()):
            name = self._visitors_model()
        if name not in self._choices:
            self._choices[name] = self._local(name) if provider_of(name) == "local" else self._hosted(name)
        return self._choices[name]

    @property
    def fallback(self) -> Choice | None:
        name = self._settings.fallback_model
        if not name or (self._key and provider_of(name) != provider_of(self._visitors_model())):
            return None
        return self.named(name)

    def _visitors_model(self) -> str:
        wanted = self._model or names.default_name(self._settings)
        return keys.model_for(self._key.get_secret_value(), wanted)

    def _local(self, name: str) -> Choice:
        model = LocalModel(name.removeprefix("local:"))
        window = min(self._settings.context_tokens or LOCAL_WINDOW, LOCAL_WINDOW)
        return Choice(model, name, window, tools=False, small=True, local=True)

    def _hosted(self, name: str) -> Choice:
        model = hosted.connect(name, keys.secret(self._key.get_secret_value()) or None, self._client)
        server = hosted.ollama_address(name.partition(":")[0])
        window = self._window(model, on_ollama=bool(server))
        small, tools, can = window < SMALL_WINDOW, self._settings.model_tools, self._capabilities.get(name)
        if tools is None:
            tools = not small and (
                model.profile.get("supports_tools", True) if can is None else "tools" in can
            )
        thinks, settings = _thinking(name, model, can)
        with_schema = _takes_tools_with_schema(name, model)
        return Choice(
            model, name, window, tools, small, False, with_schema, thinks, settings, self._pace(name), server
        )

    def _window(self, model: Model, on_ollama: bool) -> int:
        setting, known = self._settings.context_tokens, model.profile.get("context_window")
        if on_ollama:
            return setting or ollama.window()
        return min(filter(None, (setting, known)), default=UNKNOWN_WINDOW)

    def _pace(self, name: str) -> float | None:
        """The operator's word on the tier says nothing of a visitor's key."""
        free = provider_of(name) == "google" and (self._key or not self._settings.gemini_paid)
        return self._settings.requests_per_minute or (gemini.free_requests_a_minute(name) if free else None)


def _thinking(name: str, model: Model, capabilities: frozenset[str] | None) -> tuple[bool, ModelSettings]:
    """Whether the model will reason, and the settings that keep that short.

    Long reasoning is silent, so it would be taken for a stall, and it spends the limit on output.
    """
    always = bool(model.profile.get("thinking_always_enabled"))
    if capabilities is not None and "thinking" in capabilities:
        # Ollama knows this better than a model's name does. Only gpt-oss cannot stop.
        always = "gpt-oss" in name
        return always, ModelSettings(extra_body={"reasoning_effort": "low" if always else "none"})
    if name.startswith("openai-chat:") and hosted.refuses_tools_with_reasoning(name):
        return always, ModelSettings(thinking=False)
    thinks = always or bool(model.profile.get("thinking_enabled_by_default"))
    return thinks, ModelSettings(thinking="low") if thinks else ModelSettings()


def _takes_tools_with_schema(name: str, model: Model) -> bool:
    """Elsewhere the request is refused, or the schema's grammar leaves no way to call a tool."""
    if provider_of(name) == "openai":
        return not hosted.stand_in_address(name)
    return provider_of(name) == "anthropic" or bool(model.profile.get("google_supports_tool_combination"))


def names_in_use(settings: Settings) -> list[str]:
    """The roles' models and the fallback, each once."""
    used = [names.role_name(settings, role) for role in ROLES]
    if settings.fallback_model:
        used.append(names.full_name(settings.fallback_model, settings))
    return list(dict.fromkeys(used))


def uses_free_gemini(settings: Settings) -> bool:
    with suppress(FootnoteError):  # `readiness` names a model that is wrongly written.
        return not settings.gemini_paid and "google" in map(provider_of, names_in_use(settings))
    return False


def uses_local_model(settings: Settings) -> bool:
    return any(provider_of(names.role_name(settings, role)) == "local" for role in ROLES)


def readiness(settings: Settings) -> list[Readiness]:
    """A line for each model in use. Nothing is downloaded and no service is called."""
    try:
        return [state_of(name) for name in names_in_use(settings)]
    except FootnoteError as error:
        return [Readiness(name="Model", ready=False, detail=str(error))]


def state_of(name: str) -> Readiness:
    provider = provider_of(name)
    if provider == "local":
        ready, state = weights.describe(name.removeprefix("local:"))
        advice = "The local model is slow and basic. Set GOOGLE_API_KEY for faster and better reports."
        return Readiness(name=name, ready=ready, detail=f"{state} {advice}" if ready else state)
    if hosted.compatible_address(provider):
        return Readiness(name=name, ready=True, detail="Served at the address in OPENAI_BASE_URL.")
    if provider not in names.KEY_VARIABLES:
        try:
            hosted.connect(name, None, hosted.new_client())
        except FootnoteError as error:
            return Readiness(name=name, ready=False, detail=str(error))
        return Readiness(name=name, ready=True, detail="Set up.")
    if names.has_key(provider):
        return Readiness(name=name, ready=True, detail="Its key is set.")
    variable = names.KEY_VARIABLES[provider][0]
    return Readiness(name=name, ready=False, detail=f"Set {variable}, or paste a key of your own.")
