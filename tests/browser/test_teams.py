from playwright.sync_api import expect

from core.teams import PRESETS
from tests.browser.steps import LARKSPUR, ask, button, download, expect_reports, go, write

PATH = "Market analyst → Competitor analyst → Sceptic → Editor"


def test_a_preset_is_edited_saved_and_run_on_pasted_text_and_a_claim_is_debated(page):
    edited = PRESETS["market-brief"].replace("market-brief", "my-brief").replace("Risk analyst", "Sceptic")
    page.goto("/teams")
    page.get_by_role("tab", name="Edit").click()
    editor = page.get_by_role("textbox", name="Definition")
    write(editor, edited.replace("shape =", "shap ="))
    expect(page.get_by_test_id("stAlert")).to_contain_text("shap")
    write(editor, edited)
    graph = page.get_by_test_id("stMermaidChart").locator("img")
    expect(graph).to_be_visible()
    assert "Sceptic" in graph.evaluate("image => fetch(image.src).then(reply => reply.text())")
    assert "Sceptic" in download(page, "Download the graph")[1].decode()
    button(page, "Save").click()
    expect(page.get_by_role("radio", name="my-brief")).to_be_checked()

    page.reload()
    page.get_by_role("tab", name="Run").click()
    page.get_by_label("Question for this team").fill("How is Larkspur doing?")
    page.get_by_label("Text to work on").fill(LARKSPUR.read_text())
    button(page, "Run this team").click()
    expect_reports(page, 1)
    expect(page.locator(".question")).to_contain_text("Pasted text.md · Team: my-brief")
    button(page, "Trace").click()
    expect(page.locator(".lane", has_text="Sceptic")).to_be_visible()
    expect(page.locator(".path")).to_contain_text(PATH)

    page.get_by_role("link", name="Back to the conversation").click()
    claim = page.locator(".claim").first.inner_text()
    page.locator(".cite").first.click()
    button(page, "Challenge this claim").click()
    debate = page.locator(".debate")
    expect(debate.locator("h4")).to_have_text(claim)
    expect(debate).to_contain_text("Upheld")
    for side in debate.locator(".sides > div").all():
        expect(side.locator(".cite").first).to_be_visible()


def test_a_saved_house_style_reaches_the_writer_and_a_team_takes_up_the_report(page, model):
    page.goto("/settings")
    page.get_by_label("Guidelines").fill("British spelling")
    button(page, "Save house style").click()
    expect(page.get_by_text("House style saved")).to_be_visible()
    go(page, "Research")
    ask(page, "How did Larkspur's revenue change?", LARKSPUR)
    expect_reports(page, 1)
    for agent in ("SectionText", "StyleReview"):
        assert "British spelling" in model.asked(agent)[0].prompt

    page.locator(".st-key-options").get_by_role("button").first.click()
    page.get_by_role("combobox", name="Team").click()
    page.get_by_role("option", name="investment-review").click()
    page.locator(".question").click()
    ask(page, "Review this report")
    expect_reports(page, 2)
    expect(page.locator(".path")).to_contain_text("Chair → Bull → Chair")
