"""What an analyst does on a page."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.app import ROOT

LARKSPUR = ROOT / "examples" / "sources" / "larkspur-annual-report-2025.md"


def button(page, name):
    """By its words, whatever icon stands beside them."""
    return page.get_by_role(
        "button", name=re.compile(rf"^(\w+ icon |\w+ )?{re.escape(name)}( \w+ icon| \w+)?$")
    )


def go(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()


def expect_idle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def write(box, text):
    box.fill(text)
    box.blur()
    expect_idle(box.page)


def attach(page, uploader, *files):
    for file in files:
        with page.expect_response(re.compile("upload_file")):
            uploader.locator("input[type=file]").set_input_files(file)


def ask(page, question, *files):
    box = page.get_by_test_id("stChatInput")
    expect(box.locator("textarea")).to_be_enabled()
    attach(page, box, *files)
    box.locator("textarea").fill(question)
    page.get_by_test_id("stChatInputSubmitButton").click()


def expect_reports(page, number):
    expect(page.get_by_text("Written by")).to_have_count(number)
    expect_idle(page)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def parameter(page, name):
    page.wait_for_url(re.compile(f"[?&]{name}="))
    return parse_qs(urlsplit(page.url).query)[name][0]
