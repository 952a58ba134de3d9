"""Logfire traces of agents and HTTP. Nothing is loaded or sent unless a destination is set."""

import os
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass

DESTINATIONS = ("LOGFIRE_TOKEN", "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@cache
def start_telemetry() -> None:
    # PydanticAI would otherwise print a banner, and ask its makers for the latest version once a day.
    os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    if not any(os.environ.get(name) for name in DESTINATIONS):
        return
    import logfire

    logfire.configure(service_name="footnote", send_to_logfire="if-token-present", console=False)
    logfire.instrument_pydantic_ai()
    logfire.instrument_httpx()
