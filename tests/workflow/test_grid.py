from io import BytesIO

import pytest
from python_calamine import CalamineWorkbook

from core.export.grid import grid_rows, grid_workbook
from core.runs.estimate import grid_estimate
from core.schemas.errors import ModelFailed
from core.schemas.journal import MemoryJournal
from core.settings import Settings
from tests.documents import annual_report
from tests.simulator import Call, Failing, cast
from tests.workflow.asking import ANNUAL_REPORT, ask, document, events, label_of

pytestmark = pytest.mark.anyio

PROFIT, RISK, AUDITOR = "What was operating profit?", "What is the main risk?", "Who is the auditor?"
FILES = [document(), document(ANNUAL_REPORT.replace("53.2", "61.7").replace("steel", "oak"), "other.md")]


def researcher(request):
    question = request.part("Your sub question")
    if question == PROFIT:
        label = label_of(request, "| Operating profit")
        figure = "53.2" if "53.2" in request.passages[label] else "61.7"
        found = [cast.said(f"Operating profit was ${figure} million{{{label}.r2c1}} in 2024.")]
    else:
        found = cast.best_sentences(request, question, 1) if question == RISK else []
    return {"findings": found, "leads": []}


@pytest.fixture
def answering(model):
    model.script["Findings"] = researcher
    return model


async def fill(*questions, documents=FILES, **named):
    return await ask("Grid", documents=documents, work="grid", questions=questions, **named)


async def test_each_cell_is_answered_from_its_own_row_in_one_request_with_one_check_a_row(answering):
    report = (await fill(PROFIT, RISK, AUDITOR)).report
    rows = grid_rows(report)
    assert [(row["source"], row["answer"], row["verdict"]) for row in rows] == [
        ("brindle.md", "Operating profit was $53.2 million in 2024.", "verified"),
        ("brindle.md", "The main risk for Brindle Tools is the price of steel.", "verified"),
        ("brindle.md", "not stated", None),
        ("other.md", "Operating profit was $61.7 million in 2024.", "verified"),
        ("other.md", "The main risk for Brindle Tools is the price of oak.", "verified"),
        ("other.md", "not stated", None),
    ]
    assert all(citation["source"] == row["source"] for row in rows for citation in row["citations"])
    assert (len(answering.asked("Findings")), len(answering.asked("Judgements"))) == (6, 2)
    book = CalamineWorkbook.from_filelike(BytesIO(grid_workbook(report)))
    assert book.get_sheet_by_name("Grid").to_python()[2][3] == "not stated"
    assert [row[4] for row in book.get_sheet_by_name("Figures").to_python()[1:]] == [53.2, 61.7]


async def test_a_researchers_tools_reach_no_other_rows_files(model):
    model.script["Findings"] = lambda r: None if r.results else Call("search", {"keywords": "oak steel"})
    await fill(AUDITOR)
    found = [request.results[0] for request in model.asked("Findings") if request.results]
    assert sorted(("oak" in text, "steel" in text) for text in found) == [(False, True), (True, False)]


async def test_an_answer_that_fails_its_check_is_not_shown(answering):
    answering.script["Judgements"] = lambda request: cast.judgements(request, lambda _: "contradicted")
    cell, _ = (await fill(PROFIT)).report.grid.cells
    assert (cell.answer, cell.verdict) == ("not verified", "unverified")


async def test_a_failed_cell_is_asked_again_alone(answering):
    def failing(request):
        return Failing(400) if "oak" in request.prompt and RISK in request.prompt else researcher(request)

    journal, answering.script["Findings"] = MemoryJournal(), failing
    first = await fill(PROFIT, RISK, journal=journal)
    assert first.status == "partial" and first.message.startswith("1 of 4 cells failed.")
    answering.requests.clear()
    answering.script["Findings"] = researcher
    second = await fill(PROFIT, RISK, journal=journal)
    assert second.status == "completed" and len(answering.requests) == 1
    told = [cell["status"] for event in events(journal, "cells") for cell in event.data["cells"]]
    assert told[0] == "waiting" and "failed" in told and told[-1] == "answered"


async def test_a_grid_stops_at_the_runs_limit_and_keeps_its_cells(answering):
    outcome = await fill(PROFIT, RISK, settings={"run_requests": 3})
    assert outcome.status == "partial" and "FOOTNOTE_RUN_REQUESTS" in outcome.message
    assert (
        len(answering.requests) == 3 == sum(cell.status == "answered" for cell in outcome.report.grid.cells)
    )


async def test_a_grid_whose_every_cell_fails_fails_with_the_cause(model):
    model.script["Findings"] = lambda request: Failing(401)
    with pytest.raises(ModelFailed, match="key"):
        await fill(PROFIT)


async def test_a_small_model_fills_a_row_for_each_company(model):
    files = [annual_report(year=2023), annual_report(), annual_report("Birch Corp.", revenue="900.5")]
    questions = "What was revenue in 2024?", "Why did timber sales rise?"
    outcome = await fill(*questions, documents=files, by_company=True, settings={"context_tokens": 4096})
    alder, birch = outcome.report.grid.rows.values()
    assert "1,452.4" in alder[0].answer and "900.5" in birch[0].answer and "beams" in birch[1].answer
    assert {cell.verdict for cell in (*alder, *birch)} == {"verified"}
    assert not any(request.tools for request in model.requests)


def test_the_estimate_has_a_price_where_the_model_has_and_warns_of_the_limit():
    priced, local = Settings(model="openai:gpt-4o"), Settings(model="local")
    assert grid_estimate(priced, 5, 4).startswith("20 cells: about 29 requests") and "$" in grid_estimate(
        priced, 5, 4
    )
    assert "$" not in grid_estimate(local, 5, 4)
    assert "limit" in grid_estimate(priced, 40, 5) and "limit" not in grid_estimate(priced, 5, 4)
