"""Logfire traces of agents and HTTP. Nothing is loaded or sent unless a destination is set."""

import os
import re
import threading
from functools import cache
from typing import TYPE_CHECKING

from cachetools import TTLCache

from core.store.redaction import Redactor

if TYPE_CHECKING:
    from logfire.types import StringValue

DESTINATIONS = ("LOGFIRE_TOKEN", "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

_QUERY_STRING = re.compile(r"(https?://[^\s?\"'\\]{1,2000})\?[^\s\"'\\]+")
# Spans are scrubbed in the background, so a visitor's key has to be known for longer than its run lasts.
_redactors: TTLCache[Redactor, None] = TTLCache(maxsize=1000, ttl=6 * 3600)
_redactors_lock = threading.Lock()


def start_telemetry(redact: Redactor) -> None:
    """Call before each piece of work, with the keys that it uses."""
    if _configure():
        with _redactors_lock:
            _redactors[redact] = None


@cache
def _configure() -> bool:
    if not any(os.environ.get(name) for name in DESTINATIONS):
        return False
    import logfire

    logfire.configure(
        service_name="footnote",
        send_to_logfire="if-token-present",
        console=False,
        scrubbing=logfire.ScrubbingOptions(transform_string=_scrub),
    )
    logfire.instrument_pydantic_ai()
    logfire.instrument_httpx()
    return True


def _scrub(string: "StringValue") -> str:
    """Query strings go whole: some services take their key there, and a signed link is itself a key."""
    text, name = string.value, string.path[-1]
    if name == "url.query":
        return ""
    if name == "http.target" or (name == "logfire.msg" and text.startswith(("GET ", "POST ", "HEAD "))):
        text = text.partition("?")[0]
    with _redactors_lock:
        redactors = list(_redactors)
    for redact in redactors:
        text = redact(text)
    return _QUERY_STRING.sub(r"\1", text)
