import re

from playwright.sync_api import expect

from tests.browser.steps import LARKSPUR, ask, attach, button, expect_idle, expect_reports, go

TIDEWELL = LARKSPUR.with_name("tidewell-annual-report-2025.md")


def tick_first_row(page):
    """The table is drawn on a canvas."""
    expect_idle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
    expect(page.get_by_text("With 1 file:")).to_be_visible()


def test_files_are_kept_searched_asked_about_corrected_and_deleted(page, visit, tmp_path):
    damaged = tmp_path / "damaged.pdf"
    damaged.write_bytes(b"%PDF-1.7 and nothing more")
    page.goto("/library")
    button(page, "Add files").click()
    dialog = page.get_by_role("dialog")
    attach(page, dialog, LARKSPUR, damaged, TIDEWELL)
    expect_idle(page)
    dialog.get_by_role("combobox").fill("Batteries *[new]*")
    page.keyboard.press("Enter")
    expect_idle(page)
    button(page, "Add to library").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("damaged.pdf")
    expect(page.get_by_text("With 2 files:")).to_be_visible()

    page.get_by_placeholder("Search the text").fill("Tidewell revenues")
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_have_text(re.compile("revenue|tidewell", re.I))
    page.get_by_role("button", name=TIDEWELL.name).first.click()
    expect(dialog.locator(".passage")).to_contain_text(re.compile("revenue", re.I))

    page.goto("/library?collection=Batteries *[new]*")
    button(page, "Ask").click()
    expect(page.get_by_text("Batteries *[new]* · collection of 2 files")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Batteries *[new]* · collection of 2 files")).to_be_visible()
    ask(page, "How did Larkspur's revenue change in 2025?")
    expect_reports(page, 1)
    expect(page.locator(".question")).to_contain_text(TIDEWELL.name)

    go(page, "Library")
    tick_first_row(page)
    button(page, "Correct").click()
    dialog.get_by_label("Company").fill("Aardvark Cells")
    button(page, "Save").click()
    expect(page.get_by_role("gridcell", name="Aardvark Cells", include_hidden=True)).to_be_attached()
    button(page, "Delete").click()
    expect(dialog).to_contain_text("Cited by 1 report")
    button(page, "Delete for good").click()
    expect(page.get_by_text(re.compile("^1 file · "))).to_be_visible()

    stranger = visit()
    stranger.goto("/library")
    expect(stranger.get_by_text("Keep the filings that you come back to")).to_be_visible()
