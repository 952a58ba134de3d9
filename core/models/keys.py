"""A visitor's own key, and the one provider that may receive it.

Once its owner has chosen, a key travels after its provider's name and a space, which no key holds. No
later choice of model can then send it elsewhere.
"""

import os
from urllib.parse import urlsplit

from core.models.names import ADDRESS_VARIABLES, DEFAULTS, provider_of
from core.schemas.errors import FootnoteError

# Only prefixes that one provider has to itself. A plain "sk-" begins OpenAI's, DeepSeek's and others'.
PREFIXES = {
    "AIza": "google",
    "AQ.": "google",
    "sk-ant-": "anthropic",
    "sk-proj-": "openai",
    "sk-svcacct-": "openai",
    "sk-or-": "openrouter",
    "gsk_": "groq",
    "xai-": "xai",
}
TITLES = {"google": "Gemini", "openai": "OpenAI", "anthropic": "Anthropic", "deepseek": "DeepSeek"}


def secret(key: str) -> str:
    """The key as its provider knows it."""
    return key.split(" ", 1)[-1]


def issuer(key: str) -> str | None:
    """The provider that the key's owner chose, or that its prefix proves."""
    if " " in key:
        return key.partition(" ")[0]
    return next((provider for prefix, provider in PREFIXES.items() if key.startswith(prefix)), None)


def addressed(key: str, provider: str | None) -> str:
    """The key as it travels, from the key as pasted and the provider chosen with it, if any."""
    if not (key := key.strip()):
        raise FootnoteError("Paste a key first.")
    _check_spelling(key)
    proven = issuer(key)
    if proven and provider and proven != provider:
        raise FootnoteError(
            f"That key is from {title(proven)}, not {title(provider)}, so it was sent nowhere."
        )
    if not (proven or provider):
        raise FootnoteError(
            "That key does not show whose it is, so it was sent nowhere. Choose its provider."
        )
    return f"{proven or provider} {key}"


def title(provider: str) -> str:
    """The provider's name, with the host that its keys really go to if the operator has set another."""
    host = urlsplit(os.environ.get(ADDRESS_VARIABLES.get(provider, ""), "")).hostname
    return TITLES.get(provider, provider) + (f" at {host}" if host else "")


def model_for(key: str, wanted: str) -> str:
    """The model that the key pays for: `wanted`, unless the key belongs to another provider."""
    _check_spelling(secret(key))
    provider, owner = provider_of(wanted), issuer(key)
    if (owner == provider and provider != "local") or (owner is None and _may_have_issued(provider, key)):
        return wanted
    if owner in DEFAULTS:
        return DEFAULTS[owner]
    raise FootnoteError(
        f"That key is not for {wanted}, so it was sent nowhere. "
        "Check that all of it was copied, and name a model of its provider."
    )


def _check_spelling(key: str) -> None:
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise FootnoteError("That key holds a space or an unusual character. Copy it again.")


def _may_have_issued(provider: str, key: str) -> bool:
    if os.environ.get(ADDRESS_VARIABLES.get(provider, "")):
        return True  # A gateway has keys of its own.
    if provider == "openai":
        return key.startswith("sk-")
    return provider not in ("local", "ollama", *PREFIXES.values())
