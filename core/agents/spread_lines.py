"""Shows an agent the standard lines of the analyst's filings, so that it need not hunt for them."""

import asyncio
from collections.abc import Callable

from core.agents.crew import Desk
from core.agents.statements import brief
from core.analysis.definitions import names_in
from core.analysis.spread_index import spread_index
from core.checking.references import address_of
from core.schemas.facts import Fact


async def standard_lines(desk: Desk, text: str) -> Callable[[int], str]:
    """For the lines and measures that a text names: sets out their passages and cells in so much room."""
    keys = list(dict.fromkeys(key for _, _, key in names_in(text)))
    filings = [file for file in desk.crew.library.files if file.source.entity]
    if not (keys and filings):
        return lambda _: ""
    index, handout = await asyncio.to_thread(spread_index, filings, keys), desk.handout

    def address(fact: Fact) -> str:
        return address_of(fact).replace(f"@{fact.passage_id}", "".join(handout.labels([fact.passage_id])))

    def set_out(room: int) -> str:
        passages = handout.show((e for e in index.excerpts if e.passage.id not in handout.passage_ids), room)
        all_shown = all(excerpt.passage.id in handout.passage_ids for excerpt in index.excerpts)
        cells = index.text(address) if index.excerpts and all_shown else ""
        return brief(financial_statements=passages, lines_and_measures_from_the_statements=cells)

    return set_out
