import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from core.checking.rulings import ruled
from core.evidence.facts import facts_of
from core.evidence.passages import cut
from core.schemas.evidence import Document, Excerpt
from core.schemas.runs import Upload
from core.settings import Settings
from core.sources.files import read_file
from core.store import uploads
from core.store.attempts import Ending
from core.store.database import open_database
from core.ui.gate import browser_owner
from tests.browser.steps import button, download
from tests.browser.stored import store_run
from tests.documents import pdf
from tests.reports import sample_report
from tests.tied_reports import INCOME, SERVICES, cell, tabulated, tie, tied, tied_report

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def read(app, page, identity):
    """Stores a report with the PDF that the sample cites, and opens it."""

    def store_and_open(report):
        owner = browser_owner(identity)
        run = store_run(app.data_dir, owner, "How is Alder doing?", Ending("completed", report=report))
        pages = ["Cover"], INCOME.passage.grid.rows, ["Not cited"], [SERVICES.passage.text], ["Not cited"]
        upload = Upload(name=INCOME.source.title, content=pdf(*pages))
        file = uploads.ReadUpload.of(upload, Document(source=INCOME.source, passages=()))
        with closing(open_database(Settings(data_dir=app.data_dir))) as database, database.write() as db:
            uploads.add(db, owner, run.id, [file])
        page.goto(f"/?conversation={run.conversation_id}")
        return page.get_by_role("dialog")

    return store_and_open


def test_a_figure_opens_its_formula_each_inputs_cell_and_the_printed_page(page, read):
    drawer = read(tied_report())
    page.locator(".exhibit .fig", has_text="−8.7%").click()
    expect(drawer.locator(".formula")).to_contain_text("−30.5 / 351.0")
    expect(drawer.locator("td mark")).to_have_text(["(30.5)"])
    drawer.locator(".input", has_text="Revenue").click()
    expect(drawer.locator("td mark")).to_have_text(["351.0"])
    expect(drawer.locator(".fact")).to_contain_text(re.compile("Revenue.*2023.*Alder Robotics.*millions"))
    expect(drawer.locator(".paper mark.figure")).to_have_count(1)
    button(drawer, "Next ›").click()
    expect(drawer).to_contain_text("Page 3 of 5")
    expect(drawer.locator(".paper mark")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(drawer).to_have_count(0)

    page.locator(".claim .fig.doubtful").press("Enter")
    expect(drawer.locator(".passage mark.figure")).to_have_text(["$7M"])
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Corrected claims (1)").click()
    expect(page.locator("del")).to_contain_text("$351.0 million")
    button(page, "Download").click()
    assert download(page, "PDF")[1].startswith(b"%PDF")


def test_a_colleague_turns_only_to_cited_pages_and_is_not_told_that_they_supplied_the_file(page, read, visit):
    read(tied_report())
    button(page, "Share").click()
    button(page, "Create a link").click()
    colleague = visit()
    colleague.goto(page.locator("code", has_text="shared?token=").inner_text())
    colleague.locator(".claim .fig").first.click()
    drawer = colleague.get_by_role("dialog")
    expect(drawer).to_contain_text("Page 2 of 5")
    expect(drawer).to_contain_text("supplied by the report's author")
    expect(button(drawer, "‹ Previous")).to_be_hidden()
    button(drawer, "Next ›").click()
    expect(drawer).to_contain_text("Page 4 of 5")


def test_on_a_phone_a_wide_table_says_that_it_scrolls_and_keeps_its_labels(page, read):
    page.set_viewport_size(PHONE)
    wide = tabulated("Wide", ("", *"ABCDEFGHI"), {"Revenue": [tie("412.6", cell(0, 1))] * 9})
    read(tied_report(tables=(wide,)))
    expect(page.locator(".exhibit").get_by_text("Scroll sideways")).to_be_visible()
    page.locator(".exhibit .fig").last.scroll_into_view_if_needed()
    expect(page.get_by_role("rowheader", name="Revenue")).to_be_in_viewport(ratio=1)
    page.locator(".metrics tr").last.scroll_into_view_if_needed()
    expect(page.locator(".metrics tr").last).to_contain_text("$1.50")
    expect(page.locator(".metrics .cite").last).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_spreadsheets_cell_is_named_and_in_view(page, read):
    rows = ["Item," + ",".join(f"Region {n}" for n in "ABCDEF")]
    rows += [f"Item {r}," + ",".join(f"{r}{c}00.5" for c in range(6)) for r in range(1, 9)]
    sheet = cut(read_file("costs.csv", "\n".join(rows).encode()))
    excerpts = [Excerpt(passage=passage, source=sheet.source) for passage in sheet.passages]
    fact = next(fact for excerpt in excerpts for fact in facts_of(excerpt) if fact.value == 8500.5)
    page.set_viewport_size(PHONE)
    parts = {"tables": (), "sections": (), "metrics": (), "corrections": ()}
    summary = (tied("It cost 8500.5.", tie("8500.5", fact)),)
    drawer = read(tied_report(summary=summary, sources=(sheet.source,), passages=sheet.passages, **parts))
    page.locator(".claim .fig").click()
    expect(drawer).to_contain_text("Cell G9")
    expect(drawer.locator("td mark")).to_be_in_viewport(ratio=1)


def test_a_metric_of_the_last_release_opens_at_its_cell_and_can_be_challenged(page, read):
    drawer = read(sample_report())
    page.locator(".metrics .fig", has_text="$351.0 million").click()
    expect(drawer.locator("td mark")).to_have_text(["351.0"])
    expect(button(drawer, "Challenge this claim")).to_be_visible()


def test_a_claim_that_a_debate_rejected_says_so_and_so_does_the_tally(page, read):
    report = sample_report()
    read(ruled(report, "c1", report.debates[0].model_copy(update={"ruling": "rejected"})))
    expect(page.locator(".lead .marks").first).to_contain_text("Rejected in debate")
    expect(page.locator(".byline .chip")).to_have_text(["7 of 10 claims verified", "1 rejected in debate"])
