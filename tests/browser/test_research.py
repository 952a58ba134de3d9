import io
import json
import re

import docx
from playwright.sync_api import expect

from tests.browser.steps import LARKSPUR, ask, button, download, expect_reports, go
from tests.simulator import Failing, cast

QUESTION = "Why did spending on battery recycling go from $5M to $7M?"
CLAIM = "Spending on battery recycling rose from $5M to $7M."


def test_from_a_question_to_its_report_and_back_through_history(page, hold):
    release = hold("SummaryText")
    page.goto("/")
    ask(page, QUESTION, LARKSPUR)
    expect(page.get_by_text("First passages")).to_be_visible()
    expect(page.locator(".claim", has_text=CLAIM).first).to_be_visible()
    page.reload()
    expect(page.locator(".question")).to_contain_text(QUESTION)

    page.get_by_role("link", name="Watch the trace").click()
    expect(page.locator(".lane", has_text="Researcher 2")).to_be_visible()
    page.reload()
    expect(page.locator(".bar.running").first).to_be_visible()
    release()
    expect(page.get_by_text("Completed", exact=True)).to_be_visible()
    expect(page.locator(".bar.running")).to_have_count(0)

    page.get_by_role("link", name="Back to the conversation").click()
    expect_reports(page, 1)
    expect(page.get_by_text("Written by openai:simulated")).to_be_visible()
    expect(page.locator(".byline")).to_contain_text(re.compile(r"\d+ of \d+ claims verified"))
    page.locator(".claim", has_text=CLAIM).first.locator("+ .marks .cite").click()
    drawer = page.get_by_role("dialog")
    expect(drawer).to_contain_text(LARKSPUR.name)
    expect(drawer.locator("mark.figure")).to_contain_text(["5", "7"])
    page.keyboard.press("Escape")

    button(page, "Download").click()
    assert "[^1]" in download(page, "Markdown")[1].decode()
    assert CLAIM in download(page, "Claims (CSV)")[1].decode("utf-8-sig")
    assert download(page, "Metrics (CSV)")[0].endswith("-metrics.csv")
    assert LARKSPUR.name in download(page, "Sources (CSV)")[1].decode("utf-8-sig")
    assert any(CLAIM in p.text for p in docx.Document(io.BytesIO(download(page, "Word")[1])).paragraphs)
    assert CLAIM in [claim["text"] for claim in json.loads(download(page, "JSON")[1])["claims"]]
    page.keyboard.press("Escape")
    expect(page.locator(".claim", has_text=CLAIM).first).to_be_visible()

    go(page, "History")
    page.get_by_test_id("stMain").get_by_role("link", name="from $5M to $7M").click()
    expect(page.get_by_role("heading", name="from $5M to $7M")).to_be_visible()


def test_a_conversation_of_three_turns_and_the_offer_of_its_report(page, model):
    page.goto("/")
    button(page, "Read a company's results").click()
    expect_reports(page, 1)
    ask(page, "make it shorter")
    expect_reports(page, 2)
    expect(page.get_by_text("Version 2")).to_be_visible()
    page.reload()
    button(page, "What are the risks?").click()
    expect_reports(page, 3)
    expect(page.locator(".question").last).to_be_in_viewport()
    assert "gross margin" in model.asked("Routing")[-1].prompt

    button(page, "New question").click()
    button(page, "Read a company's results").click()
    button(page, "Open that report").click()
    expect_reports(page, 3)
    assert len(model.asked("Routing")) == 3


def test_a_vague_request_is_clarified_and_its_plan_edited(page, model):
    vague = cast.routing("files", clarify="Which year do you mean?")
    model.script["Routing"] = lambda request: None if "fiscal 2025" in request.prompt else vague
    page.goto("/")
    page.get_by_text("Quick", exact=True).click()
    button(page, "Options").click()
    page.get_by_text("Review the plan first").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("plan review")).to_be_visible()
    ask(page, "How did it go?", LARKSPUR)
    expect(page.get_by_text("Which year do you mean?")).to_be_visible()
    page.get_by_label("Your answer").fill("Larkspur in fiscal 2025")
    button(page, "Continue").click()

    boxes = page.get_by_label(re.compile(r"Sub-question \d"))
    expect(boxes).to_have_count(2)
    assert model.asked("Findings") == []
    boxes.nth(1).fill("What was the\norder backlog?")
    button(page, "Remove").first.click()
    expect(boxes).to_have_count(1)
    button(page, "Add a sub-question").click()
    boxes.nth(1).fill("Who supplies hard carbon?")
    button(page, "Start research").click()
    expect_reports(page, 1)
    asked = {request.part("Your sub question") for request in model.asked("Findings")}
    assert asked == {"What was the order backlog?", "Who supplies hard carbon?"}


def test_a_refusal_a_failure_and_a_stop_each_leave_a_way_on(page, model, hold):
    model.script["Routing"] = lambda request: Failing(401)
    page.goto("/")
    ask(page, "hi", LARKSPUR)
    expect(page.get_by_test_id("stAlert")).to_contain_text("characters")
    expect(page.get_by_test_id("stChatInputTextArea")).to_have_value("hi")
    ask(page, QUESTION)
    expect(page.get_by_text("This run failed")).to_be_visible()
    expect(page.locator(".question")).to_contain_text(LARKSPUR.name)

    del model.script["Routing"]
    release = hold("SummaryText")
    button(page, "Retry").click()
    expect(page.locator(".claim", has_text=CLAIM).first).to_be_visible()
    button(page, "Stop").click()
    expect_reports(page, 1)
    expect(page.get_by_test_id("stAlert")).to_contain_text("stopped before it finished")
    expect(page.locator(".claim", has_text=CLAIM).first).to_be_visible()

    release()
    button(page, "Resume").click()
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    expect_reports(page, 1)
