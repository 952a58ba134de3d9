"""Runs the smallest SmolLM2 for real: `pytest -m local_model`. Its answers are too weak to judge."""

import json

import pytest
from pydantic import BaseModel, Field
from pydantic_ai import Agent
from pydantic_ai.exceptions import ModelContextWindowExceededError

from core.agents.crew import Crew
from core.checking.claims import by_value, check_claims
from core.evidence.passages import text_excerpt
from core.schemas.journal import MemoryJournal
from core.settings import Settings
from core.workflow.routes.small.staff import judge_for
from tests.workflow.asking import ask, events

pytestmark = [pytest.mark.anyio, pytest.mark.local_model]

MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


class Place(BaseModel):
    city: str = Field(max_length=30)


async def test_the_whole_pipeline_gives_a_checked_report_with_verbatim_quotes():
    journal = MemoryJournal()
    outcome = await ask(
        "What is the main risk for Brindle Tools?", journal=journal, settings={"model": MODEL}
    )
    report = outcome.report
    assert (outcome.status, report.models) == ("completed", (MODEL,))
    assert report.summary and report.usage.output_tokens and events(journal, "agent_text")
    citations = [citation for claim in report.claims for citation in claim.citations]
    assert citations and all(claim.verdict for claim in report.summary)
    assert all(citation.quote in report.excerpts[citation.passage_id].passage.text for citation in citations)


async def test_it_streams_typed_output_judges_a_claim_and_refuses_a_long_prompt():
    async with Crew.alone(Settings(model=MODEL)) as crew:
        choice = crew.models.for_role("writer")
        await choice.prepare(lambda text, fraction: None)
        agent = Agent(choice.model, output_type=choice.output(Place))
        async with agent.run_stream_events("What is the capital of France?") as stream:
            *events, last = [event async for event in stream]
        assert last.result.output.city == "Paris"
        assert sum(event.event_kind == "part_delta" for event in events) > 2
        assert last.result.usage.input_tokens > last.result.usage.output_tokens > 0

        passage = text_excerpt("The bakery, which Ines Vale opened in Porto, sells rye bread.")
        [claim] = await check_claims([by_value("The bakery sells rye bread.", [passage])], judge_for(crew))
        assert "local model" in claim.reason
        [step] = crew.steps.values()
        assert 0.01 < float(json.loads(step.output)) < 0.99

        with pytest.raises(ModelContextWindowExceededError):
            await agent.run("rye bread " * 6000)
