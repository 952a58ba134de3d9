import re

from python_calamine import CalamineWorkbook

from tests.simulator import Failing

RISK, OUTLOOK = "What is the main risk?", "What does the outlook rest on?"


def test_diff_prints_each_change_and_can_hide_rolled_figures(footnote, report_file, tmp_path):
    new = tmp_path / "new.md"
    new.write_text(report_file.read_text().replace("of steel", "of oak").replace("80.0", "85.0"))
    assert [row["rolled"] for row in footnote("diff", report_file, new, "--json").json] == [True, False]
    assert footnote("diff", report_file, new, "--json", "--hide-rolled").json == [
        {
            "section": "Risks",
            "change": "changed",
            "old": "The main risk for Brindle Tools is the price of steel.",
            "new": "The main risk for Brindle Tools is the price of oak.",
            "old_page": None,
            "new_page": None,
            "rolled": False,
        }
    ]
    assert "the price of [-steel.-] {+oak.+}" in footnote("diff", report_file, new).out


def test_a_file_against_itself_gives_nothing(footnote, report_file):
    assert footnote("diff", report_file, report_file, "--json").json == []


def test_a_grid_is_estimated_and_resumed_for_its_failed_cell(footnote, model, report_file, tmp_path):
    model.script["Findings"] = lambda request: Failing(400) if OUTLOOK in request.prompt else None
    first = footnote("grid", "--file", report_file, "--question", RISK, "--question", OUTLOOK, "--json")
    assert first.code == 0 and first.err.startswith("2 cells: about")
    assert [row["verdict"] for row in first.json] == ["verified", None]
    model.script.clear()
    run_id, book = re.search(r"footnote grid --resume (\S+)", first.err)[1], tmp_path / "grid.xlsx"
    second = footnote("grid", "--resume", run_id, "--xlsx", book)
    assert second.code == 0 and "home repairs" in second.out
    assert "home repairs" in CalamineWorkbook.from_path(book).get_sheet_by_name("Grid").to_python()[1][2]


def test_a_grid_needs_files_and_questions(footnote, report_file):
    assert "--file" in footnote("grid", "--question", RISK).err
    assert "between 1 and 20 questions" in footnote("grid", "--file", report_file, "--question", " ").err
