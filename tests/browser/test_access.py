import httpx
import pytest
from playwright.sync_api import expect

from core.schemas.errors import NotFound
from core.service import Service
from core.settings import Settings
from core.store.attempts import Ending
from core.ui.gate import COOKIE, browser_owner
from tests.browser.steps import LARKSPUR, ask, button, expect_reports, go, parameter
from tests.browser.stored import store_run
from tests.reports import sample_report
from tests.simulator import Failing

OWN_KEY = "sk-proj-the-visitors-own-key"


def test_a_share_link_opens_for_a_colleague_until_it_is_revoked(app, page, identity, visit):
    report = sample_report()
    run = store_run(
        app.data_dir, browser_owner(identity), "A private question", Ending("completed", report=report)
    )
    page.goto(f"/?conversation={run.conversation_id}")
    button(page, "Share").click()
    promise = page.get_by_text("The link shows this report")
    expect(promise).to_contain_text("its cited passages and the PDF pages that they are on")
    expect(promise).to_contain_text("does not show other pages, whole files, other turns")
    button(page, "Create a link").click()
    link = page.get_by_test_id("stCode").inner_text().strip()

    colleague = visit()
    colleague.goto(link)
    expect(colleague.get_by_role("heading", name=report.title)).to_be_visible()
    colleague.get_by_role("button", name="Citation 1").first.click()
    expect(colleague.get_by_role("dialog").locator("mark.figure")).to_have_text("412.6")
    expect(button(colleague, "Challenge this claim")).to_have_count(0)
    colleague.keyboard.press("Escape")
    button(colleague, "Download").click()
    with colleague.expect_download() as started:
        button(colleague, "Markdown").click()
    address = started.value.url
    assert report.title in colleague.request.get(address).text()
    assert httpx.get(address, trust_env=False).status_code == page.request.get(address).status == 403
    expect(colleague.get_by_text("A private question")).to_have_count(0)
    expect(colleague.get_by_test_id("stChatInput")).to_have_count(0)

    button(page, "Revoke the link").click()
    expect(button(page, "Create a link")).to_be_visible()
    assert colleague.request.get(address).status == 403
    expect(colleague.get_by_text("This link does not work")).to_be_visible()


def expect_kept_out(stranger, conversation_id, run_id):
    for address, words in (
        (f"/trace?run={run_id}", "No such run"),
        (f"/?conversation={conversation_id}", "No such conversation"),
        (f"/shared?token={run_id}", "This link does not work"),
        ("/history", "Your reports will be kept here"),
    ):
        stranger.goto(address)
        expect(stranger.get_by_text(words)).to_be_visible()
        for hidden in (
            stranger.get_by_text("Larkspur"),
            button(stranger, "Stop"),
            button(stranger, "Download"),
        ):
            expect(hidden).to_have_count(0)


def ask_with_own_key(page):
    page.goto("/settings")
    page.get_by_label("API key", exact=True).fill(OWN_KEY)
    button(page, "Use this key").click()
    expect(page.get_by_text("Your runs use your key")).to_be_visible()
    go(page, "Research")
    ask(page, "What was Larkspur's revenue?", LARKSPUR)


def test_a_run_stays_its_owners_across_a_restart_which_forgets_their_key(app, page, visit, model, hold):
    release = hold("SummaryText")
    ask_with_own_key(page)
    conversation_id = parameter(page, "conversation")
    page.get_by_role("link", name="Watch the trace").click()
    run_id = parameter(page, "run")

    stranger = visit()
    expect_kept_out(stranger, conversation_id, run_id)
    (cookie,) = (cookie for cookie in stranger.context.cookies() if cookie["name"] == COOKIE)
    assert cookie["httpOnly"]
    service = Service(Settings(data_dir=app.data_dir))
    with pytest.raises(NotFound):
        service.stop(browser_owner(cookie["value"]), run_id)
    service.close()
    expect(page.get_by_text("Running", exact=True).first).to_be_visible()

    for tab in (page, stranger):
        tab.goto("about:blank")
    app.stop()
    app.start()
    expect_kept_out(stranger, conversation_id, run_id)

    release()
    page.goto(f"/?conversation={conversation_id}")
    page.get_by_label("API key", exact=True).fill(OWN_KEY)
    button(page, "Resume").click()
    expect_reports(page, 1)
    assert {request.key for request in model.requests} == {OWN_KEY}


def test_retry_and_resume_ask_for_the_key_that_a_restart_forgot(app, visit, model, hold):
    failed, stopped = visit(), visit()
    model.script["Routing"] = lambda request: Failing(400)
    ask_with_own_key(failed)
    expect(failed.get_by_text("This run failed")).to_be_visible()
    del model.script["Routing"]
    release = hold("SummaryText")
    ask_with_own_key(stopped)
    expect(stopped.locator(".claim").first).to_be_visible()
    button(stopped, "Stop").click()
    expect_reports(stopped, 1)
    release()

    ways_on = [(failed, failed.url, "Retry"), (stopped, stopped.url, "Resume")]
    for tab in (failed, stopped):
        tab.goto("about:blank")
    app.stop()
    app.start()
    for tab, address, way_on in ways_on:
        model.requests.clear()
        tab.goto(address)
        button(tab, way_on).click()
        dialog = tab.get_by_role("dialog")
        expect(dialog).to_contain_text("Paste your key again")
        assert model.requests == []
        dialog.get_by_label("API key", exact=True).fill(OWN_KEY)
        button(dialog, "Resume").click()
        expect(tab.get_by_test_id("stAlert")).to_have_count(0)
        expect_reports(tab, 1)
        assert {request.key for request in model.requests} == {OWN_KEY}
