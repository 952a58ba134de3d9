"""Turns the names that people type into the services' codes."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import pycountry

from core.schemas.errors import SourceFailed
from core.sources.data.replies import plain_words

_FILLER = {"the", "and", "of", "total", "annual", "rate"}


@cache
def _names() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))


def name_key(name: str) -> frozenset[str]:
    """The same for "Total revenues" and "revenue"."""
    return frozenset(w.removesuffix("s") if len(w) > 3 else w for w in plain_words(name) if w not in _FILLER)


def measure(name: str) -> tuple[str, list[str]] | None:
    """A measure's usual name, and the XBRL concepts that companies report it under."""
    for label, known in _names()["measures"].items():
        if name_key(name) in map(name_key, [label, *known.get("also", ())]):
            return label, known["concepts"]
    return None


def tags(label: str) -> list[str]:
    """The XBRL concepts of the measure with this usual name."""
    return list(_names()["measures"][label]["concepts"])


def indicator_code(name: str) -> str:
    if re.fullmatch(r"[A-Za-z]{2,3}(\.\w+){2,}", name.strip(), re.ASCII):
        return name.strip().upper()
    indicators: dict[str, list[str]] = _names()["indicators"]
    for code, names in indicators.items():
        if name_key(name) in map(name_key, names):
            return code
    known = ", ".join(names[0] for names in indicators.values())
    raise SourceFailed(f'No indicator is called "{name[:80]}". Give its World Bank code, or one of: {known}.')


@cache
def _countries() -> dict[frozenset[str], str]:
    fields = ("official_name", "common_name", "name", "alpha_2", "alpha_3")
    named = [(getattr(c, field, ""), c.alpha_3) for field in fields for c in pycountry.countries]
    named += [(name, code) for code, names in _names()["countries"].items() for name in (code, *names)]
    return {name_key(name) or frozenset([name]): code for name, code in named if name}


def country_code(name: str) -> str | None:
    """Three letters. A name must match whole, since a near miss would turn Niger into Nigeria."""
    return _countries().get(name_key(name) or frozenset([name]))


def everyday_name(code: str) -> str | None:
    """For a country whose formal name nobody would write in a report, such as "Korea, Rep."."""
    return getattr(pycountry.countries.get(alpha_3=code), "common_name", None)


def currency_country(currency: str) -> str:
    code: str | None = _names()["currencies"].get(currency) or country_code(currency[:2])
    if code is None or pycountry.currencies.get(alpha_3=currency) is None:
        raise SourceFailed(f'"{currency[:40]}" is not the code of a currency in use, such as EUR or JPY.')
    return code
