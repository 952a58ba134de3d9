from playwright.sync_api import expect

from tests.browser.steps import button


def test_a_key_needs_its_provider_and_the_setup_test_tries_it(page, model):
    model.script["*"] = lambda _: {"word": "Hello"}
    page.goto("/settings")
    page.get_by_label("API key", exact=True).fill("sk-could-be-anyones")
    button(page, "Use this key").click()
    expect(page.get_by_text("Choose its provider")).to_be_visible()

    page.get_by_role("combobox", name="Provider").click()
    page.get_by_role("option", name="OpenAI at 127.0.0.1").click()
    button(page, "Use this key").click()
    expect(page.get_by_text("Your runs use your key")).to_be_visible()

    button(page, "Test the setup").click()
    expect(page.get_by_text("Your key, with openai:simulated")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("SQLite is up to date")).to_be_visible()
    assert "sk-could-be-anyones" in {request.key for request in model.requests}
