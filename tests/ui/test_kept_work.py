"""Each action is done more than once, or with a reload between."""

import pytest

from core.schemas.errors import FootnoteError
from core.service import get_service
from core.teams import PRESETS
from tests.ui.steps import click, labelled, write

MINE = PRESETS["market-brief"].replace("market-brief", "mine")


def test_every_save_of_a_house_style_holds(analyst):
    page = analyst.open("settings")
    for style in ("British spelling", "No advice", "Short", ""):
        labelled(page.text_area, "Guidelines").set_value(style)
        click(page, "Save house style")
        assert get_service().house_style(analyst.owner) == style


def test_every_click_on_a_team_selects_it(analyst):
    get_service().save_team(analyst.owner, MINE)
    page = analyst.open("teams")
    assert not page.query_params
    for name in ("vendor-review", "mine", "investment-review", "market-brief"):
        page.pills[0].set_value(name).run()
        assert f'name = "{name}"' in labelled(page.text_area, "Definition").value


@pytest.mark.parametrize(
    ("name", "label"),
    [("settings", "Guidelines"), ("teams", "Definition"), ("teams", "Question"), ("teams", "Text to work")],
)
def test_unsaved_text_survives_a_reload(analyst, name, label):
    for text in ("A first thought", "A second"):
        write(analyst.open(name), label, text)
        assert labelled(analyst.open(name).text_area, label).value == text


def test_edits_to_a_team_outlast_a_look_at_another_until_they_are_discarded(analyst):
    page = write(analyst.open("teams"), "Definition", MINE)
    for name in ("vendor-review", "market-brief"):
        page.pills[0].set_value(name).run()
    assert labelled(page.text_area, "Definition").value == MINE
    assert labelled(click(page, "Discard my edits").text_area, "Definition").value == PRESETS["market-brief"]


def test_a_team_is_deleted_only_after_a_question(analyst):
    get_service().save_team(analyst.owner, MINE)
    page = click(analyst.open("teams", team="mine"), "Delete")
    assert "mine" in get_service().teams(analyst.owner)
    assert labelled(page.button, "Delete for good")


def test_a_team_is_not_saved_over_another_without_a_question(analyst):
    get_service().save_team(analyst.owner, MINE)
    other = PRESETS["vendor-review"].replace("vendor-review", "mine")
    page = click(write(analyst.open("teams", team="vendor-review"), "Definition", other), "Save")
    assert get_service().teams(analyst.owner)["mine"] == MINE
    assert labelled(page.button, "Replace it")


@pytest.mark.parametrize("name", ["research", "teams"])
def test_the_web_stays_off_after_a_reload(analyst, name, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", "true")
    labelled(analyst.open(name).toggle, "Search the web").set_value(False).run()
    assert labelled(analyst.open(name).toggle, "Search the web").value is False


def test_a_team_runs_with_the_options_that_were_chosen(analyst, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", "true")
    asked = []

    def refuse(owner, query, *rest):
        asked.append(query)
        raise FootnoteError("Not today.")

    monkeypatch.setattr(get_service(), "ask", refuse)
    page = write(analyst.open("teams"), "Question", "Is this contract safe?")
    labelled(page.toggle, "Search the web").set_value(False)
    click(write(page, "Focus areas", "liability, term"), "Run this team")
    assert [(query.web, query.focus, query.team) for query in asked] == [
        (False, ("liability", "term"), PRESETS["market-brief"])
    ]


@pytest.mark.parametrize(("name", "label"), [("check", "Also judge"), ("grid", "One row for each")])
def test_a_switch_stays_as_it_was_turned_after_a_reload(analyst, name, label):
    for _ in range(2):
        switch = labelled(analyst.open(name).toggle, label)
        turned = not switch.value
        switch.set_value(turned).run()
        assert labelled(analyst.open(name).toggle, label).value is turned


@pytest.mark.parametrize("web", [True, False])
def test_edgar_is_offered_only_with_the_web_on(analyst, web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", str(web))
    assert labelled(analyst.open("library").button, "Add from EDGAR").disabled is not web
