from io import BytesIO

import docx
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.steps import LARKSPUR, attach, button, download, expect_idle, go, write
from tests.documents import pdf
from tests.simulator import Failing, cast

STEEL = "The price of steel may rise faster than the prices of our chisels."
HACKERS = "Criminals have tried to break into our ordering system."


def test_two_files_are_compared_and_a_colleague_opens_a_changes_page(page, visit, model, tmp_path):
    old, new = tmp_path / "2023.pdf", tmp_path / "2024.pdf"
    old.write_bytes(pdf([STEEL, "We had 40 suppliers in 2023."]))
    new.write_bytes(pdf([STEEL, "We had 44 suppliers in 2024."], [HACKERS]))
    page.goto("/")
    go(page, "Compare")
    for place, file in enumerate((old, new)):
        attach(page, page.get_by_test_id("stFileUploader").nth(place), file)
    button(page, "Compare the files").click()
    expect(page.locator("ins")).to_have_text(["44", "2024.", HACKERS])
    page.reload()
    page.get_by_text("Hide changes of dates").click()
    expect(page.locator("ins")).to_have_text([HACKERS])
    button(page, "Download").click()
    assert HACKERS in docx.Document(BytesIO(download(page, "Word")[1])).paragraphs[-1].text
    page.keyboard.press("Escape")
    button(page, "Share").click()
    button(page, "Create a link").click()
    colleague = visit()
    colleague.goto(page.get_by_test_id("stCode").inner_text())
    colleague.get_by_role("button", name="New p. 2").click()
    expect(colleague.get_by_role("img", name="Page 2 as printed")).to_be_visible()
    expect(colleague.locator(".paper mark")).not_to_have_count(0)
    assert model.requests == []


def test_a_grid_is_estimated_fills_cell_by_cell_and_retries_a_failed_cell(page, model, hold):
    def researcher(request):
        question = request.part("Your sub question")
        found = [] if "auditor" in question else cast.best_sentences(request, question, 1)
        return {"findings": found, "leads": []}

    model.script["Findings"] = lambda request: (
        Failing(400) if "auditor?" in request.prompt else researcher(request)
    )
    page.goto("/")
    go(page, "Grid")
    attach(page, page.get_by_test_id("stFileUploader"), LARKSPUR)
    write(page.get_by_label("Questions, one on each line"), "How did revenue change?\nWho is the auditor?")
    expect(page.get_by_text("2 cells: about")).to_be_visible()
    button(page, "Fill the grid").click()
    expect(page.get_by_text("1 of 2 cells failed")).to_be_visible()
    model.requests.clear()
    release = hold("Findings")
    button(page, "Resume").click()
    expect(button(page, "Stop")).to_be_visible()
    expect(page.locator(".answers .claim")).to_be_visible()
    model.script["Findings"] = researcher
    release()
    expect(page.get_by_text("Click a figure or a note mark")).to_be_visible()
    expect_idle(page)
    assert len(model.requests) == 1
    page.get_by_role("button", name="Citation 1").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(LARKSPUR.name)
    page.keyboard.press("Escape")
    button(page, "Download").click()
    assert "Grid" in CalamineWorkbook.from_filelike(BytesIO(download(page, "Excel")[1])).sheet_names
