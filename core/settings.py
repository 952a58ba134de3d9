"""Every setting, read from FOOTNOTE_* environment variables. docs/settings.md describes them."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.schemas.errors import FootnoteError

Role = Literal["orchestrator", "researcher", "analyst", "writer", "fact_checker", "critic"]


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
# No shell expands "~" in a service file, a container's settings or Streamlit's secrets.
Location = Annotated[str, AfterValidator(os.path.expanduser)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FOOTNOTE_", env_ignore_empty=True, frozen=True, populate_by_name=True
    )

    # Storage
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: Path.home() / ".footnote"
    )
    database_url: SecretStr | None = None
    visitor_megabytes: float = Field(default=2000, ge=0)
    retention_days: float | None = Field(default=None, gt=0, le=36_500)
    cache_megabytes: float = Field(default=500, ge=0)

    # Models
    model: str | None = None
    orchestrator_model: str | None = None
    researcher_model: str | None = None
    analyst_model: str | None = None
    writer_model: str | None = None
    fact_checker_model: str | None = None
    critic_model: str | None = None
    fallback_model: str | None = None
    team_models: Names = ()
    local_model: Location = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    context_tokens: int | None = Field(default=None, ge=1024)
    model_tools: bool | None = None
    requests_per_minute: float | None = Field(default=None, gt=0)
    gemini_paid: bool = False
    stall_seconds: float = Field(default=60, gt=0)
    retry_seconds: float = Field(default=1, ge=0)

    # Reflexion
    pass_score: float = Field(default=7.0, ge=0, le=10)
    max_rounds: int | None = Field(default=None, ge=0)

    # Budgets
    run_seconds: float = Field(default=1800, gt=0)
    run_requests: int = Field(default=150, gt=0)
    run_tokens: int = Field(default=1_000_000, gt=0)
    run_cost: float = Field(default=2.0, gt=0)
    visitor_daily_runs: int | None = Field(default=None, ge=0)
    visitor_daily_cost: float | None = Field(default=None, ge=0)
    daily_runs: int | None = Field(default=None, ge=0)
    daily_cost: float | None = Field(default=None, ge=0)

    # Workers
    concurrent_runs: int = Field(default=20, gt=0)
    worker_timeout_seconds: float = Field(default=30, gt=0)

    # Web
    web: bool = True
    allow_private_hosts: bool = False
    contact: str | None = None
    search_services: Names | None = None
    cache_hours: float = Field(default=24, ge=0)
    fetch_seconds: float = Field(default=20, gt=0)
    crawl_pages: int = Field(default=50, gt=0)
    crawl_seconds: float = Field(default=60, gt=0)
    chromium: Location | None = None
    searxng_url: str | None = None
    tavily_api_key: SecretStr | None = Field(default=None, validation_alias="TAVILY_API_KEY")
    brave_api_key: SecretStr | None = Field(default=None, validation_alias="BRAVE_API_KEY")
    serpapi_api_key: SecretStr | None = Field(default=None, validation_alias="SERPAPI_API_KEY")
    openalex_api_key: SecretStr | None = Field(default=None, validation_alias="OPENALEX_API_KEY")
    mcp_servers: Location | None = None
    openalex_url: str = "https://api.openalex.org"
    arxiv_url: str = "https://export.arxiv.org"
    wikipedia_url: str = "https://en.wikipedia.org"
    tavily_url: str = "https://api.tavily.com"
    brave_url: str = "https://api.search.brave.com"
    serpapi_url: str = "https://serpapi.com"
    sec_url: str = "https://www.sec.gov"
    sec_data_url: str = "https://data.sec.gov"
    sec_search_url: str = "https://efts.sec.gov"
    world_bank_url: str = "https://api.worldbank.org"
    geocoding_url: str = "https://geocoding-api.open-meteo.com"
    forecast_url: str = "https://api.open-meteo.com"
    weather_archive_url: str = "https://archive-api.open-meteo.com"

    # Access
    password: SecretStr | None = None
    allowed_users: Names = ()


def unknown_names() -> list[str]:
    """A warning for each FOOTNOTE_ variable that is no setting. It is no error: hosts set such names too."""
    known = [*(name.upper() for name in Settings.model_fields), "TRACEBACK"]
    warnings = []
    for variable in sorted(os.environ):
        prefix, _, name = variable.upper().partition("_")
        if prefix == "FOOTNOTE" and name not in known and not name.startswith("TEST_"):
            (nearest,) = get_close_matches(name, known, n=1, cutoff=0)
            warnings.append(
                f"{variable} is not a setting, and is ignored. The nearest is FOOTNOTE_{nearest}."
            )
    return warnings


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [f"FOOTNOTE_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()]
        raise FootnoteError("A setting is wrong. " + "; ".join(problems)) from None
