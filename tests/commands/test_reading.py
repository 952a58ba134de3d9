import pytest
from reportlab.pdfgen.canvas import Canvas

from core.teams import PRESETS
from tests.servers.loopback import Loopback, html_page

SENTENCES = ("Brindle Tools makes hand tools for carpenters.", "The main risk is the price of steel.")


@pytest.fixture
def pdf(tmp_path):
    canvas = Canvas(str(tmp_path / "brindle.pdf"))
    for sentence in SENTENCES:
        canvas.drawString(72, 500, sentence)
        canvas.showPage()
    canvas.save()
    return tmp_path / "brindle.pdf"


def test_read_counts_pages_from_one(footnote, pdf):
    read = footnote("read", pdf, "--json").json
    assert (read["title"], read["tables"]) == ("brindle.pdf", [])
    assert [(passage["page"], passage["text"]) for passage in read["passages"]] == list(
        enumerate(SENTENCES, 1)
    )


def test_read_gives_a_spreadsheets_table(footnote, tmp_path):
    (path := tmp_path / "sales.csv").write_text("Region,Units\nNorth,3\nSouth,4\n")
    (table,) = footnote("read", path, "--json").json["tables"]
    assert table["name"]
    assert (table["columns"], table["rows"]) == (["Region", "Units"], [["North", 3], ["South", 4]])


def test_read_fetches_a_private_address_only_when_allowed(footnote, monkeypatch):
    page = html_page("About Brindle", f"<article><p>{' '.join(SENTENCES * 5)}</p></article>")
    with Loopback({"/about": page}) as server:
        refused = footnote("read", f"{server.url}/about", "--json")
        assert (refused.code, refused.out, server.requests) == (1, "", [])
        monkeypatch.setenv("FOOTNOTE_ALLOW_PRIVATE_HOSTS", "true")
        read = footnote("read", f"{server.url}/about", "--json").json
    assert (read["title"], read["passages"][0]["page"]) == ("About Brindle", None)


def test_a_source_cannot_control_the_terminal(footnote, tmp_path):
    (path := tmp_path / "notes.txt").write_text("Café sales \x1b[2Jrose \u202ein the spring of that year.")
    shown = footnote("read", path).out
    assert "Café sales" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_find_lists_the_best_passages_first_without_a_model(footnote, model, pdf, report_file):
    (best,) = footnote("find", "What is the main risk?", "--file", pdf, "--top", 1, "--json").json
    assert (best["text"], best["source"], best["page"]) == (SENTENCES[1], "brindle.pdf", 2)
    found = footnote("find", "Where is the second factory?", "-f", pdf, "-f", report_file, "--json").json
    assert (found[0]["source"], found[0]["page"]) == ("brindle.md", None)
    assert model.requests == []


def test_team_show_draws_a_preset_and_a_file_alike(footnote, tmp_path):
    (path := tmp_path / "team.toml").write_text(PRESETS["market-brief"], encoding="utf-8-sig")
    preset = footnote("team", "show", "market-brief")
    assert preset.out.startswith("flowchart")
    assert footnote("team", "show", path) == preset


def test_one_option_takes_all_the_files_of_a_shell_pattern(footnote, report_file, tmp_path):
    (other := tmp_path / "other.md").write_text("Revenue doubled.")
    found = footnote("find", "revenue", "--file", report_file, other, "--top", 20, "--json").json
    assert {passage["source"] for passage in found} == {"brindle.md", "other.md"}


def test_reading_html_leaves_standard_error_empty(processes, tmp_path):
    (page := tmp_path / "page.html").write_text("<html><p>Sales rose.</p></html>")
    out, err = processes.start("read", str(page)).communicate()
    assert ("Sales rose." in out, err) == (True, "")
