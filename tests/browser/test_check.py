from io import BytesIO

import docx
from playwright.sync_api import expect

from tests.browser.steps import LARKSPUR, attach, button, download, go, write
from tests.documents import word

MEMO = "Larkspur's revenue was $482.6 million in 2025. Larkspur's net income was $30.2 million in 2024."


def open_form(page):
    page.goto("/check")
    page.get_by_text("Also judge the wording").click()
    attach(page, page.locator(".st-key-draft-sources"), LARKSPUR)


def test_a_draft_is_marked_up_kept_downloaded_and_corrected_with_no_model(page, model):
    open_form(page)
    write(page.get_by_placeholder("Paste your memo here"), MEMO)
    button(page, "Check the draft").click()
    expect(page.locator(".draft .fig.tied")).to_have_text(["$482.6 million"])
    address = page.url
    go(page, "Check a draft")
    write(page.get_by_placeholder("Paste your memo here"), MEMO.replace("2024", "2025"))
    button(page, "Check the draft").click()
    expect(page.get_by_text("2 of 2 claims verified")).to_be_visible()

    page.goto(address)
    page.locator(".fault .fig.wrong", has_text="$30.2 million").click()
    expect(page.get_by_role("dialog").locator("td mark")).to_have_text(["10.9"])
    page.keyboard.press("Escape")
    button(page, "Download").click()
    assert "mismatch" in download(page, "CSV")[1].decode("utf-8-sig")
    assert model.requests == []


def test_the_owner_gets_their_own_word_file_back_and_a_colleague_only_what_the_page_shows(
    page, visit, tmp_path
):
    def memo(document):
        document.core_properties.subject = "Private"
        document.add_paragraph(MEMO)

    (tmp_path / "memo.docx").write_bytes(word(memo))
    open_form(page)
    write(page.get_by_placeholder("Paste your memo here"), "An earlier draft, left in the other tab.")
    page.get_by_role("tab", name="Upload the draft").click()
    attach(page, page.locator(".st-key-draft-file"), tmp_path / "memo.docx")
    button(page, "Check the draft").click()
    button(page, "Share").click()
    button(page, "Create a link").click()
    colleague = visit()
    colleague.goto(page.locator("code", has_text="shared?token=").inner_text())
    page.keyboard.press("Escape")
    own, shared = (
        docx.Document(BytesIO(download(tab, "Word with comments")[1])) for tab in (page, colleague)
    )
    assert (own.core_properties.subject, shared.core_properties.subject) == ("Private", "")
    assert len(own.comments) == len(shared.comments) == 1


def test_one_click_on_the_front_page_checks_the_example_memo(page, model):
    page.goto("/")
    button(page, "Check the example memo").click()
    expect(page.locator(".fault", has_text="$655.1 billion")).to_contain_text("Wrong")
    go(page, "History")
    expect(page.locator("[class*=st-key-line-]")).to_contain_text("Check of “")
    assert model.requests == []
