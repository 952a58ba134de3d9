import re

from playwright.sync_api import expect

from core.schemas.events import Event
from core.store.attempts import Ending
from core.ui.gate import browser_owner
from tests.browser.steps import button, go
from tests.browser.stored import store_run
from tests.reports import hostile_report, sample_report

TYPED = (
    "![x](//a.test/x.png) [b](javascript:c) <img src=x> $x^2$ :red[d] **e** "
    ":smile: -> www.f.test g@h.test :material/home:"
)
# Whatever the text could turn into.
MARKUP = (
    "img[src*='x.png'], img[src='x'], a[href*='.test'], a[href^='javascript'], .katex, "
    ".stMarkdownColoredText:text-is('d')"
)


def test_text_stays_text_on_every_page(app, page, identity):
    owner = browser_owner(identity)
    kinds = "agent_started", "agent_text", "tool_call", "tool_result", "handover", "guardrail", "failure"
    data = dict.fromkeys(("model", "arguments", "result", "to"), TYPED)
    events = [
        Event(key=kind, kind=kind, agent=TYPED, step="one", at=1, text=TYPED, data=data) for kind in kinds
    ]
    failed = store_run(app.data_dir, owner, TYPED, Ending("failed", TYPED))
    run = store_run(app.data_dir, owner, TYPED, Ending("completed", report=hostile_report(TYPED)), events)

    def expect_as_typed(*places):
        for place in places:
            expect(place.first).to_contain_text(TYPED)
        expect(page.locator(MARKUP)).to_have_count(0)

    page.goto(f"/?conversation={failed.conversation_id}")
    expect_as_typed(page.get_by_test_id("stAlert"), page.locator(".question"))
    page.goto(f"/?conversation={run.conversation_id}")
    expect_as_typed(page.locator("h2"), page.locator(".claim"), page.locator(".st-key-suggestions"))
    page.get_by_role("button", name="Citation 2").first.click()
    expect_as_typed(page.get_by_role("dialog").locator(".passage"))
    page.keyboard.press("Escape")
    button(page, "Trace").click()
    expect_as_typed(page.locator(".entry"), page.locator(".lane"))
    go(page, "History")
    expect_as_typed(page.locator("[class*=st-key-line-]"))


def test_a_report_shows_its_doubts_and_history_renames_and_deletes_it(app, page, identity):
    owner, report = browser_owner(identity), sample_report()
    for number in range(15):
        store_run(app.data_dir, owner, f"Older question {number}", Ending("failed", "The model refused."))
    store_run(app.data_dir, owner, "How is Alder doing?", Ending("completed", report=report))
    page.goto("/history")
    lines = page.locator("[class*=st-key-line-]")
    expect(lines).to_have_count(15)
    page.get_by_role("button", name="Page 2").click()
    expect(lines).to_have_count(1)
    page.get_by_placeholder("Search your reports").fill("alder")
    lines.get_by_text(report.title).click()

    expect(page.locator(".claim.unverified + .marks").first).to_contain_text("Unverified")
    expect(page.locator(".amount")).to_have_text(["$298 million", "$305 million"])
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(1)
    page.locator("button.opinion").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("It rests on.*Verified"))
    page.keyboard.press("Escape")

    go(page, "History")
    lines.first.get_by_role("button", name="More options").click()
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_label("Title").fill("Robots")
    button(page, "Save").click()
    expect(lines.first).to_contain_text("Robots")
    lines.first.get_by_role("button", name="More options").click()
    page.get_by_role("menuitem", name="Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_placeholder("Search your reports").clear()
    expect(page.get_by_text("15 conversations")).to_be_visible()
