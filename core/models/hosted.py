"""Clients for models behind an API. A provider's SDK is imported only when that provider is used."""

import inspect
import os
import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.profiles.google import GoogleJsonSchemaTransformer
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from core.models import ollama
from core.models.merged_stream import merge_tokens
from core.schemas.errors import ModelFailed

# Only a backstop: the agent runner gives up on a stalled stream much sooner.
TIMEOUT = httpx2.Timeout(600, connect=10)
_BOUNDS = {
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "maxLength": "at most {} characters",
}


@cache
def _certificates() -> ssl.SSLContext:
    """Loading the certificates is nearly all the cost of a new client, so a process does it once."""
    return httpx2.create_ssl_context()


def new_client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        verify=_certificates(), timeout=TIMEOUT, event_hooks={"response": [merge_tokens]}
    )


def compatible_address(provider: str) -> str | None:
    """The address of the OpenAI-compatible server that stands in for OpenAI, if there is one."""
    address = os.environ.get("OPENAI_BASE_URL")
    if provider in ("openai", "openai-chat") and address and urlsplit(address).hostname != "api.openai.com":
        return address
    return None


def ollama_address(provider: str) -> str | None:
    """The Ollama server behind this provider, if that is what it is."""
    if provider == "ollama":
        return ollama.address()
    address = urlsplit(compatible_address(provider) or "")
    return f"{address.scheme}://{address.netloc}" if address.netloc.endswith(f":{ollama.PORT}") else None


def refuses_tools_with_reasoning(name: str) -> bool:
    """Whether this is one of OpenAI's own models that does so on Chat Completions.

    A proxy or a regional host leads to OpenAI too, so the model's name tells what the address cannot.
    """
    provider, _, model = name.partition(":")
    if provider not in ("openai", "openai-chat"):
        return False
    profile = infer_provider_class("openai").model_profile(model) or {}
    return bool(profile.get("openai_chat_function_tools_require_reasoning_off"))


def stand_in_address(name: str) -> str | None:
    """The address in OPENAI_BASE_URL, unless the model shows that OpenAI itself is behind it."""
    address = compatible_address(name.partition(":")[0])
    return address if address and not refuses_tools_with_reasoning(name) else None


def connect(name: str, key: str | None, client: httpx2.AsyncClient) -> Model:
    """The model `provider:model`. With no `key`, the provider's usual environment variable gives it."""
    provider, _, model = name.partition(":")
    try:
        if server := ollama_address(provider):
            return infer_model(f"ollama:{model}", lambda kind: _provider(kind, key, client, f"{server}/v1"))
        if address := stand_in_address(name):
            return _compatible(model, address, key, client)
        if provider == "google":
            return _gemini(model, key, client)
        return infer_model(name, lambda kind: _provider(kind, key, client))
    except (UserError, ValueError, ImportError) as error:
        # PydanticAI goes on to recommend its test model, which is no remedy here.
        cause = str(error).split(". ")[0].split(" or pass it via")[0].rstrip(".")
        raise ModelFailed(f"The model {name} cannot be used. {cause}.") from None


def _compatible(model: str, address: str, key: str | None, client: httpx2.AsyncClient) -> Model:
    """Chat Completions, because few servers other than OpenAI's have the Responses API."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    provider = OpenAICompatibleProvider(
        "openai", base_url=address, api_key=key or os.environ.get("OPENAI_API_KEY"), http_client=client
    )
    provider.client.max_retries = 0
    return OpenAIChatModel(model, provider=provider)


def _provider(kind: str, key: str | None, client: httpx2.AsyncClient, address: str = "") -> Provider[Any]:
    if kind.startswith("gateway/") and key is None:
        return infer_provider(kind)
    provider_class = infer_provider_class(kind)
    accepted = inspect.signature(provider_class).parameters
    options: dict[str, Any] = {"http_client": client} if "http_client" in accepted else {}
    if key is not None:
        if "api_key" not in accepted:
            raise UserError("Its provider does not take a pasted key")
        options["api_key"] = key
    if address:
        options["base_url"] = address
    provider = provider_class(**options)
    # The agent runner retries and paces. Retries by an SDK or by PydanticAI's transport would be unseen in
    # the trace and uncounted in the budget, and cannot shorten a prompt or mend a reply that broke off.
    if hasattr(provider.client, "max_retries"):
        provider.client.max_retries = 0
    return provider


class _BoundsInWords(GoogleJsonSchemaTransformer):
    """Gemini unrolls bounded lists into a grammar, and answers 400 once that passes an unpublished size."""

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        for keyword, words in _BOUNDS.items():
            if keyword in schema:
                said = (schema.get("description"), words.format(schema.pop(keyword)))
                schema["description"] = "; ".join(filter(None, said))
        return super().transform(schema)


def _gemini(model: str, key: str | None, client: httpx2.AsyncClient) -> Model:
    from google.genai import Client
    from google.genai.types import HttpOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    key = key or os.environ.get("GOOGLE_API_KEY") or os.environ.get("GEMINI_API_KEY")
    if not key:
        raise UserError("Set the `GOOGLE_API_KEY` environment variable")
    # Unless it is handed certificates for each of its transports, the SDK loads them again for each.
    options = HttpOptions(
        api_version="v1beta",
        httpx_async_client=client,
        timeout=600_000,
        client_args={"verify": _certificates()},
        async_client_args={"verify": _certificates(), "ssl": _certificates()},
    )
    provider = GoogleProvider(client=Client(vertexai=False, api_key=key, http_options=options))
    return GoogleModel(model, provider=provider, profile={"json_schema_transformer": _BoundsInWords})
