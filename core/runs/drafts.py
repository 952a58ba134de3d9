"""Checking an analyst's own text, which takes moments and so is not a stored run."""

import asyncio
from collections.abc import Callable, Sequence

from core.checking.draft import check_draft
from core.evidence.ranking import Index
from core.runs.telemetry import start_telemetry
from core.schemas.errors import FootnoteError
from core.schemas.events import Usage
from core.schemas.evidence import Document, Reading
from core.schemas.report import DraftCheck
from core.settings import Settings
from core.store.redaction import Redactor


def check_by_code(draft: Reading, sources: Sequence[Document]) -> DraftCheck:
    return asyncio.run(check_draft(draft, _index(sources), None))


def check_with_model(
    draft: Reading,
    sources: Sequence[Document],
    settings: Settings,
    api_key: str | None = None,
    spent: Callable[[Usage], None] | None = None,
) -> DraftCheck:
    """`spent` hears what the model was used for, even if the check fails."""
    redact = Redactor.of(settings, api_key)
    start_telemetry(redact)
    from core.agents.crew import Crew
    from core.workflow.routes.small.staff import judge_for

    async def check() -> DraftCheck:
        async with Crew.alone(settings, api_key) as crew:
            try:
                return await check_draft(
                    draft, _index(sources), judge_for(crew), crew.models.for_role("fact_checker").name
                )
            finally:
                if spent:
                    spent(crew.usage)

    try:
        return asyncio.run(check())
    except FootnoteError as error:
        raise FootnoteError(redact(str(error))) from None


def _index(sources: Sequence[Document]) -> Index:
    if not sources:
        raise FootnoteError("Add the source files that the draft should be checked against.")
    return Index(sources)
