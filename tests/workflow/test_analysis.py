import pytest

from tests.simulator import Call, cast
from tests.workflow.asking import ask, document, label_of

pytestmark = pytest.mark.anyio


def figure(request, name, value, period, unit="USD million"):
    passage = label_of(request, "| Operating profit")
    return {"entity": "Brindle Tools", "name": name, "value": value, "unit": unit} | {
        "period": period,
        "basis": "",
        "passage": passage,
    }


def workings(metrics, formula=None, unit="%"):
    calculation = {"entity": "Brindle Tools", "name": "operating margin", "formula": formula, "unit": unit}
    calculations = [calculation | {"period": "2024", "defined_in_question": False}] if formula else []
    return {"metrics": metrics, "calculations": calculations, "insights": [], "recommendations": []}


async def margin_report(model, formula, profit=53.2, unit="%"):
    model.script["Workings"] = lambda r: workings(
        [figure(r, "Operating profit", profit, "2024"), figure(r, "Revenue", 412.6, "2024")], formula, unit
    )
    return (
        await ask("What was Brindle Tools operating profit on revenue?", settings={"max_rounds": 0})
    ).report


async def test_code_works_out_a_formula_and_the_summary_can_cite_it(model):
    def summary(request):
        (result,) = [claim for claim in request.statements("Checked claims") if "margin" in claim["text"]]
        text = "The operating margin of Brindle Tools was 12.9% in 2024."
        return cast.summary(request) | {"summary": [{"text": text, "passages": result["passages"][:1]}]}

    model.script["SummaryText"] = summary
    report = await margin_report(model, "m1 / m2")
    margin = report.metrics[-1]
    assert margin.value == pytest.approx(100 * 53.2 / 412.6, abs=1e-4)
    assert "53.2" in margin.formula and "the model chose" in margin.formula
    assert (report.summary[0].verdict, report.summary[0].figures) == ("verified", "match")
    assert {report.excerpts[c.passage_id].source.kind for c in report.summary[0].citations} == {
        "computed",
        "file",
    }


@pytest.mark.parametrize(
    ("formula", "profit", "unit", "why"),
    [
        ("m1 / m2", 44.5, "%", "was not confirmed"),
        ("m1 * 0 + 87.5", 53.2, "%", "87.5, which has no source"),
        ("m1 / m7", 53.2, "%", "does not name its inputs"),
        ("m1 * 2", 53.2, "EUR million", "without a cited exchange rate"),
    ],
)
async def test_a_formula_that_cannot_be_trusted_is_removed(model, formula, profit, unit, why):
    report = await margin_report(model, formula, profit, unit)
    assert not any(metric.formula for metric in report.metrics)
    assert why in report.removed[-1].reason


async def test_a_metric_from_the_wrong_year_leaves_the_table(model):
    report = await margin_report(model, None, profit=44.5)
    assert [metric.name for metric in report.metrics] == ["Revenue"]
    assert "53.2" in report.removed[0].reason


async def test_a_figure_in_text_that_cites_nothing_is_marked_unless_a_checked_claim_gives_it(model):
    tasks = [cast.sub_question(f"Brindle Tools {topic}?", "Sales up 45%") for topic in ("revenue", "risks")]
    model.script["Routing"] = lambda r: cast.routing("files", *tasks, title="Revenue of $900 million")
    gaps = ["No split of the $412.6 million by country.", "Nothing explains the 14,000 job cuts."]
    questions = ["Why did profit fall 30%?", "What are the 3 main risks for 2025?"]
    model.script["SummaryText"] = lambda r: cast.summary(r) | {"gaps": gaps, "next_questions": questions}
    report = (await ask()).report
    mark = " (its figures are unverified)"
    assert report.title == f"Revenue of $900 million{mark}"
    assert report.sections[0].heading == f"Sales up 45%{mark}"
    assert report.gaps == (gaps[0], gaps[1] + mark) and report.next_questions == (questions[1],)


async def test_a_revision_keeps_the_conflicts_of_the_report_before_it(model):
    documents = [document(), document("Brindle Tools revenue was $398.0 million in 2024.", "news.md")]
    model.script["Findings"] = lambda r: {
        "findings": [s for s in cast.best_sentences(r, "revenue", 5) if "398" not in s["text"]],
        "leads": [],
    }
    first = (await ask(documents=documents)).report
    second = (await ask("Make it shorter", documents=documents, earlier=[first])).report
    assert first.conflicts and [c.subject for c in second.conflicts] == [c.subject for c in first.conflicts]


async def test_a_wrong_figure_in_a_recommendation_is_removed(model):
    advice = "Buy, since revenue was $512.6 million in 2024."
    model.script["Workings"] = lambda r: (
        workings([]) | {"recommendations": [{"text": advice, "passages": [label_of(r, "$412.6")]}]}
    )
    report = (await ask(settings={"max_rounds": 0})).report
    assert not report.recommendations and report.removed[0].text == advice


@pytest.mark.parametrize(
    ("route", "settings"), [("files", {}), ("lookup", {}), ("lookup", {"context_tokens": 4096})]
)
async def test_two_sources_that_disagree_are_both_shown(model, route, settings):
    model.script["Routing"] = lambda r: cast.route(r) | {"route": route}
    news = document("# Trade news\n\nBrindle Tools revenue was $398.0 million in 2024.", "news.md")
    model.script["Workings"] = lambda r: workings([figure(r, "Revenue", 412.6, "2024")])
    report = (
        await ask("What was Brindle Tools revenue in 2024?", documents=[document(), news], settings=settings)
    ).report
    (conflict,) = report.conflicts
    assert {side.value for side in conflict.sides} == {412.6, 398.0}
    assert {source.title for source in report.sources} == {"brindle.md", "news.md"}


async def test_the_analyst_has_tools_for_figures_and_arithmetic(model):
    def analyst(request):
        calls = [
            Call("extract_figures", {"passage": label_of(request, "| Operating profit")}),
            Call("calculate", {"expression": "412.6 - 371"}),
        ]
        return calls[len(request.results)] if len(request.results) < 2 else None

    model.script["Workings"] = analyst
    await ask("What was Brindle Tools operating profit?", depth="standard")
    figures, difference = model.asked("Workings")[2].results
    assert "53.2" in figures and difference == "41.6"


async def test_a_spreadsheet_is_queried_and_the_result_cited(model):
    sheet = document("Sector,Margin\nTools,10\nTools,14\nTools,\nPaint,7\n", "firms.csv")

    def queries(request):
        column = "Margin" if request.part("Failed queries to correct") else "Marginn"
        return {"queries": [f'SELECT Sector, median({column}) AS "Median margin" FROM firms GROUP BY 1']}

    model.script["Queries"] = queries
    finding = {"text": "The median margin for Tools was 12.", "passages": ["P1"]}
    model.script["Findings"] = lambda r: {"findings": [finding], "leads": []}
    report = (await ask("What is the median margin by sector?", documents=[sheet])).report
    assert report.summary[0].figures == "match" and not report.failures
    assert report.sources[0].kind == "computed" and "Blanks skipped: 1" in report.gaps[0]
