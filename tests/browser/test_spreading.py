from io import BytesIO

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.steps import LARKSPUR, attach, button, download, expect_idle, go


def choose(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    expect_idle(page)


def test_a_filing_is_spread_and_each_cell_opens(page, model):
    page.goto("/")
    go(page, "Spread")
    attach(page, page.get_by_test_id("stFileUploader"), LARKSPUR)
    button(page, "Spread the filings").click()
    expect(page.get_by_role("button", name="482.6")).to_be_visible()
    expect(page.locator(".question")).to_have_text(f"Spread {LARKSPUR.name}")
    page.reload()
    choose(page, "Measures")
    page.get_by_role("button", name="27.0%").click()
    drawer = page.get_by_role("dialog")
    expect(drawer).to_contain_text("Defined as gross profit / revenue")
    expect(drawer.locator(".formula")).to_contain_text("130.3")
    page.keyboard.press("Escape")
    button(page, "Download").click()
    _, book = download(page, "Excel")
    assert "Standard measures" in CalamineWorkbook.from_filelike(BytesIO(book)).sheet_names
    assert model.requests == []


def test_one_click_sets_the_examples_side_by_side(page):
    page.goto("/")
    button(page, "Spread the example filings").click()
    expect(page.get_by_role("row", name="Gross margin")).to_contain_text("19.0%")
    page.get_by_role("combobox", name="Chart a line").click()
    page.get_by_role("option", name="Revenue", exact=True).click()
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
