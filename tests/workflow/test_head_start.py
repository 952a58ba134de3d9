import threading

import pytest

from core.schemas.errors import ModelFailed
from tests.servers.search import Article, SearchServer
from tests.simulator import Call, Latency, Raw, cast
from tests.workflow.asking import ANNUAL_REPORT, ask

pytestmark = pytest.mark.anyio

BOAST = "Brindle Tools makes the best hand tools for carpenters."


def boasting(request):
    return {"statements": [{"text": BOAST, "passages": ["P1"]}, *cast.section(request)["statements"]]}


async def test_the_summary_is_begun_before_the_wording_checks_end_and_is_not_written_twice(model):
    begun, overlapped = threading.Event(), []
    model.script["SectionText"] = boasting
    model.script["SummaryText"] = lambda _: begun.set()
    model.script["Judgements"] = lambda _: overlapped.append(begun.wait(10))
    report = (await ask(depth="standard")).report
    assert overlapped and all(overlapped)
    assert len(model.asked("SummaryText")) == 2 and report.summary and report.conclusion


async def test_an_early_summary_is_dropped_if_a_claim_behind_it_fails_its_check(model):
    begun = threading.Event()

    def judge(request):
        begun.wait(10)
        return cast.judgements(request, lambda claim: "absent" if claim == BOAST else "supported")

    def summarise(request):
        begun.set()
        basis = "unchecked" if BOAST in request.prompt else "checked"
        return cast.summary(request) | {"next_questions": [f"Was this {basis}?"]}

    model.script |= {"SectionText": boasting, "Judgements": judge, "SummaryText": summarise}
    report = (await ask(depth="standard", settings={"max_rounds": 1})).report
    assert BOAST in model.asked("SummaryText")[0].prompt
    assert report.next_questions == ("Was this checked?",)


async def test_the_conclusions_own_request_is_within_the_standard_count(model):
    questions = [cast.sub_question(f"Brindle Tools {angle}", angle) for angle in cast.ANGLES]
    model.script["Routing"] = lambda _: cast.routing("files", *questions)
    model.script["Findings"] = lambda r: Call("search", {"keywords": "steel"}) if r.tools else None
    model.script["SectionText"] = boasting
    report = (await ask(depth="standard")).report
    assert not report.rounds and len(model.asked("SummaryText")) == 2 and len(model.requests) <= 28


async def test_paced_requests_get_one_summary_from_checked_claims(model):
    await ask(depth="standard", settings={"requests_per_minute": 60_000})
    assert len(model.asked("SummaryText")) == 1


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
