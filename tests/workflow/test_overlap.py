import threading

import pytest

from core.schemas.errors import ModelFailed
from tests.servers.search import Article, SearchServer
from tests.simulator import Latency, Raw, cast
from tests.workflow.asking import ANNUAL_REPORT, ask

pytestmark = pytest.mark.anyio


async def test_the_summary_is_written_while_the_sections_are_judged_and_is_then_judged_itself(model):
    boast = "Brindle Tools makes the best hand tools for carpenters."
    begun, overlapped = threading.Event(), []

    def judge(request):
        overlapped.append(begun.wait(10))
        return cast.judgements(request, lambda claim: "absent" if claim == boast else "supported")

    model.script["SectionText"] = lambda r: cast.section_of(cast.said(boast, "P1"), *r.statements("Findings"))
    model.script |= {"SummaryText": lambda _: begun.set(), "Judgements": judge}
    report = (await ask(depth="standard")).report
    assert overlapped and all(overlapped) and boast in model.asked("SummaryText")[0].prompt
    assert report.summary and boast not in [claim.text for claim in report.claims]


async def test_a_task_begun_from_a_plan_that_breaks_off_is_dropped_if_the_next_plan_lacks_it(model):
    start = (
        '{"route":"files","sub_questions":[{"question":"Steel?","search":"steel","section":"","needs":[]},'
    )
    model.latency = Latency(characters_a_chunk=len(start))
    model.script["Routing"] = lambda _: None if model.asked("Routing")[1:] else Raw(start, finish="stall")
    report = (await ask(depth="standard", settings={"stall_seconds": 3})).report
    assert model.asked("Findings")[0].part("Your sub question") == "Steel?"
    assert all(task.status == "done" and task.question != "Steel?" for task in report.plan.tasks)


@pytest.mark.parametrize("review_plan", [False, True])
async def test_searches_begin_while_the_plan_is_written_unless_it_needs_approval(
    model, monkeypatch, review_plan
):
    start = '{"route":"research","sub_questions":[{"question":"?","search":"steel","section":"","needs":[]},'
    model.latency = Latency(characters_a_chunk=len(start))
    model.script["Routing"] = lambda _: Raw(start, finish="stall")
    with SearchServer([Article("Brindle Tools", ANNUAL_REPORT)]) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        with pytest.raises(ModelFailed):
            await ask(review_plan=review_plan, settings={"stall_seconds": 0.2})
        searched = [request.query["q"] for request in server.asked("/search")]
    assert searched.count("steel") == (not review_plan)
