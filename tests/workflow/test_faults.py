import json

import pytest

from core.schemas.errors import ModelFailed
from core.schemas.journal import MemoryJournal
from tests.simulator import Failing, Raw, Simulator, cast
from tests.simulator.faults import LASTING, TRANSIENT, first, gemini_quota
from tests.workflow.asking import ask, document, events

pytestmark = pytest.mark.anyio


@pytest.fixture
def gemini(monkeypatch):
    with Simulator() as simulator:
        for name, value in simulator.environment("gemini").items():
            monkeypatch.setenv(name, value)
        yield simulator


@pytest.mark.parametrize("fault", TRANSIENT)
async def test_a_passing_fault_leaves_no_mark_on_the_report(model, fault):
    model.script["Findings"] = first(TRANSIENT[fault])
    outcome = await ask(settings={"stall_seconds": 2} if fault == "stall" else {})
    assert (outcome.status, outcome.report.warnings, outcome.report.gaps) == ("completed", (), ())
    assert len(model.asked("Findings")) >= 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("refusal", "safety"), ("bad key", "API key"), ("retired", "retired"), ("quota", "quota")],
)
async def test_a_lasting_fault_is_named_and_not_retried(model, fault, cause):
    model.script["*"] = lambda request: LASTING[fault]
    journal = MemoryJournal()
    with pytest.raises(ModelFailed, match=cause) as error:
        await ask(journal=journal)
    assert len(model.requests) == 1
    assert "sk-simulated" not in f"{error.value}{journal.events}"


@pytest.mark.parametrize("fault", ["token limit", "prose", "server error"])
async def test_a_writer_that_always_fails_is_given_up_and_the_findings_stand_in(model, fault):
    model.script["SectionText"] = lambda request: TRANSIENT[fault]
    outcome = await ask()
    assert outcome.status == "partial" and "researchers' own notes" in outcome.report.warnings[0]
    assert outcome.report.sections[0].claims[0].verdict == "verified"
    assert len(model.asked("SectionText")) <= 6


@pytest.mark.parametrize(("window", "thought"), [(4096, 600), (32_000, 5000)])
async def test_a_model_that_spends_its_tokens_on_reasoning_is_given_more(model, window, thought):
    def reasoning(request):
        allowed = request.body.get("max_tokens") or request.body["max_completion_tokens"]
        return Raw("", "length") if allowed < thought else None

    model.script["*"] = reasoning
    assert (await ask(settings={"context_tokens": window})).status == "completed"


async def test_a_model_known_to_reason_is_asked_to_keep_it_short_and_has_room_for_it(gemini):
    await ask(settings={"model": "google:gemini-3.8-flash"})
    config = gemini.requests[0].body["generationConfig"]
    assert config["maxOutputTokens"] > 8000 and "LOW" in config["thinkingConfig"].values()


async def test_gemini_is_told_a_schemas_bounds_in_words(gemini):
    await ask()
    assert not any("maxItems" in json.dumps(request.body) for request in gemini.requests)
    assert gemini.asked("SummaryText")[0].schema["properties"]["gaps"]["description"] == "at most 5 items"


async def test_a_report_whose_fact_checker_failed_is_partial_until_it_is_retried(model):
    model.script["SectionText"] = lambda r: cast.section_of(
        *(s | {"text": f"Notably, {s['text']}"} for s in r.statements("Findings"))
    )
    model.script["Judgements"] = lambda request: LASTING["refusal"]
    journal = MemoryJournal()
    outcome = await ask(journal=journal)
    assert outcome.status == "partial" and "judged by code alone" in outcome.report.warnings[0]
    del model.script["Judgements"]
    assert (await ask(journal=journal)).status == "completed"


async def test_retry_after_is_obeyed_and_shown_in_the_trace(model):
    model.script["Routing"] = first(Failing(429, headers={"Retry-After": "1"}))
    journal = MemoryJournal()
    await ask(journal=journal)
    assert [event.data for event in events(journal, "wait")] == [{"seconds": 1}]


async def test_an_over_long_prompt_is_sent_again_with_less_material(model):
    long = document(
        "\n\n".join(f"Brindle Tools revenue note {n} says sales were steady. " * 9 for n in range(99))
    )
    model.script["Routing"] = lambda r: cast.routing("lookup")
    model.script["Findings"] = lambda r: TRANSIENT["long prompt"] if len(r.prompt) > 3000 else None
    outcome = await ask(documents=[long])
    assert outcome.status == "completed" and len(model.asked("Findings")) > 1


async def test_the_fallback_model_takes_over_and_is_named(model):
    model.script["*"] = lambda r: LASTING["quota"] if r.model == "simulated" else None
    outcome = await ask(settings={"fallback_model": "openai:spare"})
    assert (outcome.status, outcome.report.models) == ("completed", ("openai:spare",))
    assert [request.model for request in model.requests].count("simulated") == 1


async def test_each_role_can_have_its_own_model(model):
    report = (await ask(settings={"writer_model": "openai:author"})).report
    assert {r.agent for r in model.requests if r.model == "author"} == {"SectionText", "SummaryText"}
    assert report.models == ("openai:author", "openai:simulated")


async def test_geminis_limit_for_a_minute_is_waited_out(gemini):
    gemini.script["Routing"] = first(gemini_quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"))
    assert (await ask()).status == "completed"


async def test_geminis_limit_for_a_day_is_not_retried(gemini):
    gemini.script["*"] = lambda r: gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier")
    with pytest.raises(ModelFailed, match="quota"):
        await ask()
    assert len(gemini.requests) == 1


async def test_a_paced_run_shows_its_waits_and_ends_at_its_time_limit(model):
    journal = MemoryJournal()
    settings = {"requests_per_minute": 3, "run_seconds": 3}
    outcome = await ask(journal=journal, settings=settings, api_key="sk-a-key-with-its-own-quota")
    assert len(model.requests) == 3 and "3 requests a minute" in events(journal, "wait")[0].text
    assert outcome.status == "partial" and "FOOTNOTE_RUN_SECONDS" in outcome.report.warnings[0]


async def test_the_cost_limit_ends_a_run(gemini):
    def costly(request):
        return Raw(" " * 40_000 + json.dumps(cast.findings(request)))

    gemini.script["Findings"] = costly
    outcome = await ask(settings={"run_cost": 0.02})
    assert outcome.status == "partial" and "FOOTNOTE_RUN_COST" in outcome.report.warnings[0]
