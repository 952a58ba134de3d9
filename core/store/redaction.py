"""Keeps keys out of whatever is stored, logged or exported."""

import json
import os
import re
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import SecretStr

from core.settings import Settings

# Servers that check no key are given a word such as "ollama", and reports may well use that word.
_PLACEHOLDER = re.compile(r".{0,7}|[A-Za-z][a-z_]{0,15}")


@dataclass(frozen=True, repr=False)
class Redactor:
    spellings: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings, visitor_key: str | None = None) -> "Redactor":
        keys = {
            *(visitor_key or "").split()[-1:],  # Its provider's name may stand before it.
            *(value for name, value in os.environ.items() if name.endswith(("_API_KEY", "_TOKEN"))),
            *(
                v.get_secret_value()
                for name, v in settings
                if name.endswith("_key") and isinstance(v, SecretStr)
            ),
        }
        spellings = {
            spelling
            for key in map(str.strip, keys)
            if not _PLACEHOLDER.fullmatch(key)
            for spelling in (key, quote(key, safe="", errors="replace"), json.dumps(key)[1:-1])
        }
        return cls(tuple(sorted(spellings, key=len, reverse=True)))

    def __call__(self, text: str) -> str:
        for spelling in self.spellings:
            text = text.replace(spelling, "[redacted]")
        return text
