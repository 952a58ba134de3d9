"""What an Ollama server must be asked, since its OpenAI-style API does not say."""

import os
from contextlib import suppress

import httpx2
from pydantic import BaseModel, ValidationError

PORT = 11434
# Ollama cuts a longer prompt without a word, and its OpenAI-style API cannot ask for a larger window.
WINDOW = 4096
ASKING_SECONDS = 3


class _Shown(BaseModel):
    capabilities: frozenset[str]


def address() -> str:
    """Without the "/v1" of its OpenAI-style API."""
    return (os.environ.get("OLLAMA_BASE_URL") or f"http://localhost:{PORT}").rstrip("/").removesuffix("/v1")


def window() -> int:
    return _number("OLLAMA_CONTEXT_LENGTH") or WINDOW


def requests_at_once() -> int:
    """Further requests would wait at the server in silence, which looks like a stall."""
    return _number("OLLAMA_NUM_PARALLEL") or 1


async def capabilities(client: httpx2.AsyncClient, server: str, model: str) -> frozenset[str] | None:
    """Such as "tools" and "thinking". None if the server does not say; a request will then name any fault."""
    with suppress(httpx2.HTTPError, httpx2.InvalidURL, ValidationError):
        reply = await client.post(f"{server}/api/show", json={"model": model}, timeout=ASKING_SECONDS)
        return _Shown.model_validate_json(reply.content).capabilities
    return None


def _number(variable: str) -> int:
    value = os.environ.get(variable, "")
    return int(value) if value.isdecimal() else 0
