"""Which model a role gets, from the settings and the keys at hand. Builds no client."""

import os
from typing import get_args

from core.schemas.errors import FootnoteError
from core.settings import Role, Settings

ROLES: tuple[Role, ...] = get_args(Role)

# In order of preference when several keys are set.
DEFAULTS = {
    "google": "google:gemini-3.5-flash-lite",
    "openai": "openai:gpt-6-luna",
    "anthropic": "anthropic:claude-haiku-5-5",
    "deepseek": "deepseek:deepseek-flash",
}
KEY_VARIABLES = {
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "deepseek": ("DEEPSEEK_API_KEY",),
}
ADDRESS_VARIABLES = {
    "google": "GOOGLE_GEMINI_BASE_URL",
    "openai": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
}


def provider_of(name: str) -> str:
    provider = name.partition(":")[0]
    return "openai" if provider in ("openai-chat", "openai-responses") else provider


def has_key(provider: str) -> bool:
    return any(os.environ.get(variable) for variable in KEY_VARIABLES.get(provider, ()))


def full_name(name: str, settings: Settings) -> str:
    """`name` as `provider:model`."""
    name = name.strip()
    if name == "local":
        return f"local:{settings.local_model}"
    provider, _, model = name.partition(":")
    if not provider or not model:
        raise FootnoteError(
            f'"{name}" is not a model name. Write provider:model, such as {DEFAULTS["google"]}, or "local".'
        )
    return name


def default_name(settings: Settings) -> str:
    keyed = (name for provider, name in DEFAULTS.items() if has_key(provider))
    return full_name(settings.model or next(keyed, "local"), settings)


def role_name(settings: Settings, role: Role) -> str:
    own: str | None = getattr(settings, f"{role}_model")
    return full_name(own, settings) if own else default_name(settings)
