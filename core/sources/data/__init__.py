"""Live data services, whose replies become citable tables."""

from core.schemas.runs import Readiness
from core.settings import Settings

NEEDS_CONTACT = "Set FOOTNOTE_CONTACT to your name and email address, which the SEC requires."


def has_email(settings: Settings) -> bool:
    return "@" in (settings.contact or "")


def readiness(settings: Settings) -> list[Readiness]:
    """What is configured. Nothing is contacted."""
    if not settings.web:
        return []
    edgar = has_email(settings)
    return [
        Readiness(name="SEC EDGAR", ready=edgar, detail="Needs no key." if edgar else NEEDS_CONTACT),
        Readiness(name="World Bank", ready=True, detail="Needs no key."),
        Readiness(name="Open-Meteo", ready=True, detail="Needs no key. Free for non-commercial use only."),
        Readiness(
            name="OpenAlex and arXiv", ready=True, detail="A free OPENALEX_API_KEY allows more searches."
        ),
    ]
