"""Back, Forward, Esc and reload, which only a browser has."""

import re

from playwright.sync_api import expect

from core.store.attempts import Ending
from core.teams import PRESETS
from core.ui.gate import browser_owner
from tests.browser.steps import LARKSPUR, ask, attach, button, download, expect_idle, expect_reports, go
from tests.browser.stored import store_run
from tests.reports import sample_report


def test_back_and_forward_take_one_step_each(app, page, identity):
    report = sample_report()
    store_run(app.data_dir, browser_owner(identity), "A question", Ending("completed", report=report))
    headings = ["History", report.title, "Trace", "Teams", "vendor-review"]

    def expect_page(heading):
        expect(page.get_by_role("group" if heading in PRESETS else "heading", name=heading)).to_be_visible()
        expect_idle(page)

    page.goto("/history")
    expect_page("History")
    entries = page.evaluate("history.length")
    moves = (
        page.get_by_test_id("stMain").get_by_role("link", name=report.title).click,
        button(page, "Trace").click,
        lambda: go(page, "Teams"),
        page.get_by_role("radio", name="vendor-review").click,
    )
    for move, heading in zip(moves, headings[1:], strict=True):
        move()
        expect_page(heading)
    assert page.evaluate("history.length") == entries + len(moves)
    for heading in ("market-brief", *reversed(headings[:3])):
        page.go_back()
        expect_page(heading)
    for heading in headings[1:]:
        page.go_forward()
        expect_page(heading)


def test_on_a_phone_the_menu_closes_over_the_chosen_page(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("/")
    expect(page.get_by_test_id("stChatInput")).to_be_visible()
    for name in ("Teams", "History"):
        page.get_by_test_id("stExpandSidebarButton").click()
        go(page, name)
        expect(page.get_by_role("heading", name=name)).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_esc_on_the_offer_of_a_recent_report_keeps_the_question_and_its_files(page):
    question = "What was Larkspur's revenue?"
    page.goto("/")
    ask(page, question, LARKSPUR)
    expect_reports(page, 1)
    button(page, "New question").click()
    expect(page.get_by_text("What do you need to know?")).to_be_visible()
    ask(page, question, LARKSPUR)
    for _ in range(2):
        expect(page.get_by_text("You asked this recently")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stChatInputTextArea")).to_have_value(question)
        expect(page.get_by_role("button", name=LARKSPUR.name[:30]).first).to_be_visible()
        page.get_by_test_id("stChatInputSubmitButton").click()
    button(page, "Research again").click()
    expect(page.locator(".question")).to_contain_text(LARKSPUR.name)
    expect_reports(page, 1)


def test_an_unsent_question_stays_in_its_own_box_until_it_is_sent(page):
    box = page.get_by_test_id("stChatInputTextArea")

    def expect_after_reloads(text):
        for _ in range(2):
            page.reload()
            expect(box).to_be_enabled()
            expect_idle(page)
            expect(box).to_have_value(text)

    question = "What was Larkspur's revenue?\nAnd its margin?"
    page.goto("/")
    box.fill(question)
    expect_after_reloads(question)
    attach(page, page.get_by_test_id("stChatInput"), LARKSPUR)
    page.get_by_test_id("stChatInputSubmitButton").click()
    expect_reports(page, 1)
    expect(page.locator(".question")).to_contain_text(question)

    box.fill("And in 2024?")
    expect_after_reloads("And in 2024?")
    button(page, "New question").click()
    expect(page.get_by_text("What do you need to know?")).to_be_visible()
    expect_after_reloads("")
    page.go_back()
    expect_reports(page, 1)
    expect(box).to_have_value("And in 2024?")
    box.press("Enter")
    expect_reports(page, 2)
    expect_after_reloads("")


def test_an_unsent_question_is_not_shown_to_the_next_visitor_in_the_tab(page):
    box = page.get_by_test_id("stChatInputTextArea")
    page.goto("/")
    box.fill("Should we bid for Tidewell?")
    page.context.clear_cookies()
    page.reload()
    expect(box).to_be_enabled()
    expect(box).to_have_value("")


def test_a_team_is_typed_reloaded_saved_replaced_and_deleted(page):
    def edit(preset):
        page.get_by_role("radio", name=preset).click()
        expect(editor).to_have_value(PRESETS[preset])
        editor.fill(PRESETS[preset].replace(preset, "mine"))
        expect(page.get_by_role("group", name="mine")).to_be_visible()

    page.goto("/teams")
    editor, tab = page.get_by_role("textbox", name="Definition"), page.get_by_role("tab", name="Edit")
    tab.click()
    edit("vendor-review")
    page.reload()
    tab.click()
    button(page, "Save").click()
    mine = page.get_by_role("radio", name="mine")
    expect(mine).to_be_checked()
    edit("market-brief")
    button(page, "Save").click()
    button(page, "Replace it").click()
    expect(mine).to_be_checked()
    expect(editor).to_have_value(PRESETS["market-brief"].replace("market-brief", "mine"))
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(mine).to_have_count(0)


def test_history_follows_a_run_and_a_new_name_reaches_the_heading_and_the_downloads(page, hold):
    release = hold("Routing")
    page.goto("/")
    ask(page, "What was Larkspur's revenue?", LARKSPUR)
    expect(button(page, "Stop")).to_be_visible()
    go(page, "History")
    expect(page.get_by_text("Running", exact=True)).to_be_visible()
    release()
    expect(page.get_by_text(re.compile("claims? verified"))).to_be_visible()

    page.locator('[class*="st-key-menu-"]').get_by_role("button").first.click()
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_label("Title").fill("For the board")
    button(page, "Save").click()
    page.get_by_test_id("stMain").get_by_role("link", name="For the board").click()
    expect(page.get_by_role("heading", name="For the board")).to_be_visible()
    button(page, "Download").click()
    name, content = download(page, "Markdown")
    assert (name, content.splitlines()[0]) == ("for-the-board.md", b"# For the board")
