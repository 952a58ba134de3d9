"""Has the summary written while the last wording checks and insights are still under way.

What was written early is used only if the checked material turns out to be the same, word for word.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from core.agents.analyst import Analysis
from core.agents.crew import Crew
from core.agents.statements import Cited, distinct, repeats
from core.agents.writer import Commission, Summary, write_conclusion, write_summary_only
from core.checking.figures import check_figures
from core.schemas.errors import ModelFailed
from core.schemas.query import Query
from core.threads import in_thread
from core.workflow.analysis import check_analysis
from core.workflow.concurrency import together


def worth_a_head_start(crew: Crew, query: Query) -> bool:
    """It spends requests to save time, which is no bargain where requests are few, paced or queued."""
    scarce = query.depth == "quick" or crew.settings.requests_per_minute or crew.settings.max_rounds == 0
    return not (scarce or crew.small("writer") or crew.small("fact_checker"))


class HeadStart:
    def __init__(self) -> None:
        self._sections: dict[str, Sequence[Cited]] = {}
        self._checked: set[str] = set()
        self._figures: Analysis | None = None
        self._news = asyncio.Event()
        self._written: dict[tuple[Cited, ...], asyncio.Future[Summary]] = {}

    def drafted(self, heading: str, statements: Sequence[Cited]) -> None:
        self._sections[heading] = statements
        self._news.set()

    def checked(self, heading: str, supported: Sequence[Cited]) -> None:
        self._checked.add(heading)
        self.drafted(heading, supported)

    def measured(self, analysis: Analysis) -> None:
        self._figures = Analysis(analysis.metrics, analysis.formulas)
        self._news.set()

    async def begin(self, crew: Crew, headings: Sequence[str], commission: Commission) -> None:
        """Write from what the material will be if every claim whose figures hold passes on its wording."""
        while self._figures is None or len(self._sections) < len(headings):
            await self._news.wait()
            self._news.clear()
        standing = [
            statement
            for heading in headings
            for statement in self._sections[heading]
            if heading in self._checked or _figures_hold(crew, statement)
        ]
        analysis = await in_thread(check_analysis, self._figures, crew.ledger, ())
        if material := [*analysis.results, *distinct(standing)]:
            with suppress(ModelFailed):  # `summary` raises it again if this material proves to be the one.
                await self.summary(crew, material, commission)

    async def summary(self, crew: Crew, material: Sequence[Cited], commission: Commission) -> Summary:
        if (key := tuple(material)) not in self._written:
            self._written[key] = asyncio.ensure_future(_in_halves(crew, material, commission))
        return await self._written[key]


def _figures_hold(crew: Crew, statement: Cited) -> bool:
    excerpts = crew.ledger.get(statement.passage_ids)
    return bool(excerpts) and check_figures(statement.text, excerpts).status != "mismatch"


async def _in_halves(crew: Crew, material: Sequence[Cited], commission: Commission) -> Summary:
    first, last = await together(
        write(crew, material, commission) for write in (write_summary_only, write_conclusion)
    )
    said = [cited.text for cited in first.summary]
    conclusion = [cited for cited in last.conclusion if not repeats(cited.text, said)]
    return Summary(first.summary, conclusion or last.conclusion[:1], first.gaps, last.next_questions)
