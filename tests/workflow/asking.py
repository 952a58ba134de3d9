"""Runs the pipeline on small invented sources, without a store."""

from core.evidence.passages import cut
from core.schemas.journal import MemoryJournal
from core.schemas.query import Query
from core.settings import Settings
from core.sources.files import read_file
from core.workflow.job import Job
from core.workflow.pipeline import answer

ANNUAL_REPORT = """\
# Brindle Tools annual report 2024

Brindle Tools makes hand tools for carpenters and sells them in eleven countries.
Brindle Tools revenue was $412.6 million in 2024. Brindle Tools revenue was $371.0 million in 2023.

## Results

Growth at Brindle Tools came mostly from the new range of chisels.
Brindle Tools opened a second factory in Tarnow to shorten delivery times.
Results at Brindle Tools were held back by a late harvest of ash timber.

The results were as follows (in millions of US dollars):

| | 2024 | 2023 |
|---|---|---|
| Revenue | 412.6 | 371.0 |
| Operating profit | 53.2 | 44.5 |
| Inventories | 80.0 | 70.0 |

## Risks

The main risk for Brindle Tools is the price of steel.
Brindle Tools depends on one distributor for most of its sales in Spain.
Customers of Brindle Tools are mostly small workshops that buy on credit.
The outlook for Brindle Tools rests on demand for home repairs.
Brindle Tools expects competition from cheaper imports to increase.
"""

QUESTION = "How did Brindle Tools revenue develop?"


def document(text=ANNUAL_REPORT, name="brindle.md"):
    return cut(read_file(name, text.encode()))


def job(
    text=QUESTION,
    *,
    documents=None,
    journal=None,
    settings=None,
    earlier=(),
    plan=None,
    api_key=None,
    **query,
):
    return Job(
        query=Query(text=text, **{"depth": "quick", **query}),
        settings=Settings(**settings or {}),
        journal=journal or MemoryJournal(),
        documents=[document()] if documents is None else documents,
        earlier=earlier,
        evidence=list(journal.excerpts) if journal else (),
        plan=plan,
        api_key=api_key,
    )


async def ask(*arguments, **named):
    return await answer(job(*arguments, **named))


def events(journal, kind):
    return [event for event in journal.events if event.kind == kind]


def label_of(request, words):
    return next(label for label, text in request.passages.items() if words in text)
