import asyncio
import threading

import pytest

from core.schemas.errors import NoEvidence
from core.schemas.journal import MemoryJournal
from core.workflow.job import NeedsAnswer, NeedsReview, Stopped
from core.workflow.pipeline import answer
from tests.simulator import Call, Failing, Simulator, cast
from tests.workflow.asking import ask, events, job, label_of

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_real_clients_run_the_whole_pipeline_twice_in_one_process(provider, monkeypatch):
    with Simulator() as model:
        for name, value in model.environment(provider).items():
            monkeypatch.setenv(name, value)
        model.script["Findings"] = lambda r: (
            Call("search", {"keywords": "steel"}) if r.tools and not r.results else None
        )
        for _ in range(2):
            journal = MemoryJournal()
            outcome = asyncio.run(ask(journal=journal))
            assert (outcome.status, outcome.report.warnings) == ("completed", ())
            assert outcome.report.quality.verification_rate == 1
            assert events(journal, "tool_call")[0].data == {"arguments": {"keywords": "steel"}}
            assert events(journal, "tool_result") and events(journal, "agent_text")
        assert outcome.report.usage.requests * 2 == len(model.requests)
        assert outcome.report.models[0].startswith("google:" if provider == "gemini" else "openai:")
        assert (outcome.report.usage.cost is not None) == (provider == "gemini")


async def test_every_claim_opens_a_verbatim_quote_under_one_numbering(model):
    report = (await ask(depth="standard")).report
    assert len(report.sections) >= 2 and report.metrics and report.recommendations[0].verdict is None
    numbers = {passage.id: number for number, passage in enumerate(report.passages, 1)}
    for claim in report.claims:
        assert claim.citations
        for citation in claim.citations:
            assert citation.quote in report.excerpts[citation.passage_id].passage.text
            assert citation.number == numbers[citation.passage_id]
    assert report.summary[0].citations[0].number == 1
    assert set(report.recommendations[0].rests_on) <= {claim.id for claim in report.claims}
    body = [claim.text for section in report.sections for claim in section.claims]
    assert len(body) == len(set(body))


async def test_a_lookup_calls_only_the_specialists_it_needs(model):
    model.script["Routing"] = lambda r: cast.routing("lookup")
    report = (await ask("What was Brindle Tools revenue in 2024?")).report
    assert [request.agent for request in model.requests] == ["Routing", "Findings", "SummaryText"]
    assert "$412.6 million" in report.summary[0].text and not report.sections and not report.warnings


@pytest.mark.parametrize(("depth", "tasks", "limit"), [("quick", 3, 12), ("standard", 6, 24)])
async def test_tool_hungry_agents_stay_within_the_request_count(model, depth, tasks, limit):
    questions = [cast.sub_question(f"Brindle Tools {angle}", angle) for angle in cast.ANGLES]
    model.script["Routing"] = lambda r: cast.routing("files", *questions)
    model.script["Findings"] = lambda r: Call("search", {"keywords": "steel"}) if r.tools else None
    report = (await ask(depth=depth, settings={"max_rounds": 0})).report
    assert len(report.plan.tasks) == tasks
    assert len(model.requests) <= limit and any(request.results for request in model.requests)


async def test_independent_tasks_run_at_once_and_a_dependent_one_receives_their_result(model):
    both = threading.Barrier(2, timeout=20)
    model.script["Routing"] = lambda r: cast.routing(
        "files",
        cast.sub_question("Where did Brindle Tools open a factory?"),
        cast.sub_question("What is the main risk for Brindle Tools?"),
        cast.sub_question("Why was that place chosen?", needs=[1, 3, 9]),
    )

    def meet(request):
        if not request.part("Already found"):
            both.wait()

    model.script["Findings"] = meet
    report = (await ask()).report
    assert "Tarnow" in model.asked("Findings")[2].part("Already found")
    assert [task.status for task in report.plan.tasks] == ["done"] * 3


async def test_a_deep_run_follows_leads_in_a_second_wave(model):
    model.script["Findings"] = lambda r: cast.findings(r) | {"leads": ["What does steel cost Brindle Tools?"]}
    tasks = (await ask(depth="deep")).report.plan.tasks
    assert len(tasks) == 12
    assert tasks[7].needs == (1,) and tasks[7].section == tasks[0].section


async def test_a_focus_area_that_the_plan_forgot_gets_a_task(model):
    tasks = (await ask(focus=("distributor in Spain",))).report.plan.tasks
    assert len(tasks) == 3 and "distributor in Spain" in tasks[-1].question


async def test_no_evidence_means_no_report_and_no_writer(model):
    with pytest.raises(NoEvidence, match=r"brindle\.md.*volcano"):
        model.script["Findings"] = lambda r: {"findings": [], "leads": []}
        await ask("Which volcano erupted?")
    assert {request.agent for request in model.requests} <= {"Routing", "Findings"}


async def test_findings_that_cite_nothing_are_no_evidence(model):
    model.script["Findings"] = lambda r: {
        "findings": [{"text": "It grew.", "passages": ["P99"]}],
        "leads": [],
    }
    with pytest.raises(NoEvidence):
        await ask()


async def test_wrong_year_wrong_scale_and_unknown_passage_never_reach_the_report(model):
    wrong = [
        "Brindle Tools revenue was $412.6 million in 2023.",
        "Brindle Tools revenue was $412.6 billion in 2024.",
        "Brindle Tools is the market leader in Europe.",
    ]

    def stubborn(request):
        labels = [label_of(request, "$412.6 million")] * 2 + ["P77"]
        errors = [{"text": text, "passages": [label]} for text, label in zip(wrong, labels, strict=True)]
        return cast.section_of(*errors, *request.statements("Findings"))

    model.script |= {"SectionText": stubborn, "Repairs": lambda r: {"repairs": []}}
    report = (await ask()).report
    assert not {claim.text for claim in report.claims} & set(wrong)
    assert [claim.text for claim in report.removed] == wrong
    assert all(text in model.asked("Repairs")[0].prompt for text in wrong) and not report.rounds


async def test_a_model_cannot_write_a_link_a_citation_number_or_a_false_quotation(model):
    text = 'The "chief danger" for Brindle Tools is "the price of steel" [3] (see https://evil.example/x).'
    model.script["SectionText"] = lambda r: cast.section_of(cast.said(text, *r.passages))
    report = (await ask("What is the main risk for Brindle Tools?")).report
    written = report.claims[0].text
    assert written.startswith('The chief danger for Brindle Tools is "the price of steel"')
    assert "evil" not in written and "[3]" not in written


async def test_one_researchers_failure_leaves_a_named_gap(model):
    model.script["Findings"] = lambda r: (
        Failing(400) if r.part("Your sub question").endswith("Results") else None
    )
    outcome = await ask()
    assert outcome.status == "partial" and outcome.report.summary
    assert any(gap.startswith("Research failed for") and "Results" in gap for gap in outcome.report.gaps)
    assert outcome.report.confidence == 0.5


async def test_a_resumed_run_repeats_no_finished_agent(model):
    journal = MemoryJournal()
    model.script["SummaryText"] = lambda r: Failing(401)
    assert (await ask(journal=journal)).status == "partial"
    model.script.clear()
    model.requests.clear()
    outcome = await ask(journal=journal)
    assert outcome.status == "completed"
    assert {request.agent for request in model.requests} <= {"SummaryText", "Judgements", "Critique"}


async def test_stopping_keeps_what_was_found(model):
    work, loop = job(), asyncio.get_running_loop()

    def stop(request):
        loop.call_soon_threadsafe(work.stop.set)
        model.closing.wait(20)

    model.script["SectionText"] = stop
    outcome = await answer(work)
    assert outcome.status == "stopped" and "partial" in outcome.report.warnings[0]
    assert outcome.report.sections[0].claims[0].citations


async def test_stopping_before_any_finding_gives_no_report(model):
    work = job()
    work.stop.set()
    with pytest.raises(Stopped):
        await answer(work)


@pytest.mark.parametrize("limit", [{"run_requests": 4}, {"run_tokens": 2500}])
async def test_a_limit_ends_the_run_with_a_partial_report_that_says_so(model, limit):
    outcome = await ask(settings=limit)
    assert outcome.status == "partial" and outcome.report.claims
    assert f"FOOTNOTE_{next(iter(limit)).upper()}" in outcome.report.warnings[0]


async def test_the_plan_can_be_reviewed_and_edited(model):
    journal = MemoryJournal()
    with pytest.raises(NeedsReview) as review:
        await ask(review_plan=True, journal=journal)
    assert not model.asked("Findings")
    plan = review.value.plan
    edited = plan.model_copy(
        update={"tasks": (plan.tasks[0].model_copy(update={"question": "Steel risk?"}),)}
    )
    await ask(review_plan=True, journal=journal, plan=edited)
    assert [request.part("Your sub question") for request in model.asked("Findings")] == ["Steel risk?"]


async def test_a_vague_request_gets_one_clarifying_question(model):
    journal = MemoryJournal()
    model.script["Routing"] = lambda r: cast.route(r) | {"clarify": "Which company?"}
    with pytest.raises(NeedsAnswer, match="Which company"):
        await ask("How is it going?", may_clarify=True, journal=journal)
    outcome = await ask("How is it going?", clarification="Brindle Tools", may_clarify=True, journal=journal)
    assert "Brindle Tools" in outcome.report.plan.question


async def test_follow_ups_answer_from_earlier_evidence_or_revise(model):
    first = (await ask()).report
    second = (await ask("and in 2023?", earlier=[first], documents=[])).report
    assert second.plan.route == "answer" and second.summary[0].verdict == "verified"
    model.requests.clear()
    shorter = (await ask("make it shorter", earlier=[first])).report
    assert shorter.version == 2 and shorter.quality.words < first.quality.words
    assert not model.asked("Findings")


async def test_a_long_conversation_stays_within_the_window(model):
    first = (await ask()).report
    await ask("and in 2023?", earlier=[first] * 500, settings={"context_tokens": 8192})
    assert max(len(request.prompt) for request in model.requests) < 8192 * 3
