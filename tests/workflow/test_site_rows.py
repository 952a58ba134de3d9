import asyncio

import pytest

from core.workflow.pipeline import answer
from tests.servers.loopback import Loopback, html_page
from tests.simulator import cast
from tests.workflow.asking import ask, job, label_of

pytestmark = pytest.mark.anyio

PRICES = (
    "<p>Our plans suit workshops of every size, and each of them can be cancelled at any time.</p>"
    "<p>The Basic plan has a monthly price of $19 and a setup fee of $99.</p>"
    "<p>The Plus plan costs $49, with nothing more to pay.</p>"
)


@pytest.fixture
def request_for_plans(model, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", "true")
    monkeypatch.setenv("FOOTNOTE_ALLOW_PRIVATE_HOSTS", "true")
    model.script["Routing"] = lambda r: cast.routing("site", measures=["Plan", "Monthly price"])
    model.script["Items"] = lambda r: {
        "rows": [
            {"cells": row, "passage": label_of(r, row[0])} for row in (["Basic", "$99"], ["Plus", "$49"])
        ]
    }
    with Loopback() as server:
        server.routes["/"] = html_page("Plans", PRICES)
        yield f"List the plans on {server.url}/"


def verified_rows(report):
    return [row.cells for row in report.rows if row.claim.verdict == "verified"]


async def test_a_row_is_not_verified_for_holding_one_of_its_items_several_prices(request_for_plans):
    assert verified_rows((await ask(request_for_plans, documents=[])).report) == [("Plus", "$49")]


async def test_stopping_keeps_the_rows_scraped_so_far(model, request_for_plans):
    work, loop = job(request_for_plans, documents=[]), asyncio.get_running_loop()

    def stop(request):
        loop.call_soon_threadsafe(work.stop.set)
        model.closing.wait(20)

    model.script["SummaryText"] = stop
    outcome = await answer(work)
    assert outcome.status == "stopped" and verified_rows(outcome.report) == [("Plus", "$49")]


async def test_a_summary_with_a_wrong_price_or_style_is_written_again(model, request_for_plans):
    def writer(request):
        word = "pay" if "slang" in request.part("Corrections") else "cough up"
        said = cast.said(f"The Plus plan costs $59{{P1(49)}}, with nothing more to {word}.")
        return cast.summary(request) | {"summary": [said]}

    fix = {"heading": "Summary", "fix": "No slang."}
    model.script["SummaryText"] = writer
    model.script["StyleReview"] = lambda r: {"ok": False, "fixes": [fix]} if "cough" in r.prompt else None
    report = (await ask(request_for_plans, documents=[], house_style="Plain words")).report
    assert [claim.text for claim in report.summary] == ["The Plus plan costs $49, with nothing more to pay."]
    assert len(report.rounds) == 1 and len(model.asked("Items")) == 1 and report.scores
