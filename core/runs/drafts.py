"""Checking an analyst's draft from the command line, where it is not a stored run."""

import asyncio
from collections.abc import Sequence

from core.agents.crew import Crew
from core.checking.draft import check_draft
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Document, Reading
from core.schemas.report import DraftCheck
from core.settings import Settings
from core.store.redaction import Redactor
from core.workflow.routes.small.staff import reviewer_for


def check_with_model(
    draft: Reading, content: bytes, sources: Sequence[Document], settings: Settings
) -> DraftCheck:
    async def check() -> DraftCheck:
        async with Crew.alone(settings) as crew:
            return await check_draft(draft, content, sources, reviewer_for(crew))

    try:
        return asyncio.run(check())
    except FootnoteError as error:
        raise FootnoteError(Redactor.of(settings)(str(error))) from None
