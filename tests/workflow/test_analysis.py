import pytest

from core.schemas.journal import MemoryJournal
from tests.simulator import Call, cast
from tests.workflow.asking import ask, document, events, label_of

pytestmark = pytest.mark.anyio

PROFIT = "What was Brindle Tools operating profit on revenue?"


def margins(profit_2024="53.2{P.r2c1}"):
    def analyst(request):
        rows = [
            ["Operating profit", "44.5{P.r2c2}", profit_2024],
            ["Operating margin", "12.0%{P.r2c2 / P.r1c2}", "12.9%{P.r2c1 / P.r1c1}"],
        ]
        label = label_of(request, "| Operating profit")
        rows = [[cell.replace("P.", f"{label}.") for cell in row] for row in rows]
        table = {"title": "Brindle Tools (USD million)", "columns": ["", "2023", "2024"], "rows": rows}
        return {"tables": [table], "insights": []}

    return analyst


@pytest.fixture
def tabulating(model):
    def researcher(request):
        finding = cast.said(
            f"Operating profit was $53.2 million{{{label_of(request, '| Operating profit')}.r2c1}}."
        )
        return {"findings": [finding, *cast.findings(request)["findings"]], "leads": []}

    model.script["Routing"] = lambda r: cast.route(r) | {"measures": ["Operating profit", "Operating margin"]}
    model.script |= {"Findings": researcher, "Workings": margins()}
    return model


async def test_every_cell_of_a_table_is_tied_and_is_a_metric(tabulating):
    report = (await ask(PROFIT)).report
    (table,) = report.tables
    assert table.rows == (("Operating profit", "44.5", "53.2"), ("Operating margin", "12.0%", "12.9%"))
    assert [(cell.claim.verdict, cell.claim.figures) for cell in table.cells] == [("verified", "match")] * 4
    assert table.cells[-1].claim.ties[0].formula == "53.2 / 412.6"
    profit, margin = report.metrics[1], report.metrics[3]
    assert (profit.name, profit.value, profit.unit, profit.period) == (
        "Operating profit",
        53.2,
        "USD million",
        "2024",
    )
    assert (margin.value, margin.unit) == (pytest.approx(100 * 53.2 / 412.6), "%")


async def test_the_summary_can_use_a_cells_formula(tabulating):
    def summary(request):
        cell = next(claim for claim in request.statements("Claims") if "12.9%" in claim["text"])
        text = f"The operating margin of Brindle Tools in 2024 was {cell['text'].split(': ')[1]}."
        return cast.summary(request) | {"summary": [cast.said(text)]}

    tabulating.script["SummaryText"] = summary
    (claim,) = (await ask(PROFIT)).report.summary
    assert (claim.text[-6:], claim.verdict, claim.ties[0].formula) == ("12.9%.", "verified", "53.2 / 412.6")


async def test_a_wrong_cell_is_corrected_alone_and_the_trace_shows_it_as_first_written(tabulating):
    tabulating.script["Workings"] = margins("44.5{P.r2c2}")
    report = (await ask(PROFIT, journal=(journal := MemoryJournal()))).report
    assert report.tables[0].rows[0] == ("Operating profit", "44.5", "53.2") and not report.removed
    (event,) = events(journal, "correction")
    assert (event.text, event.data["now"]) == ("Operating profit, 2024: 44.5", "Operating profit, 2024: 53.2")
    assert "2023" in event.data["reason"] and report.corrections[0].first.text == event.text
    assert len(tabulating.asked("Workings")) == len(tabulating.asked("Repairs")) == 1


async def test_a_cell_that_cannot_be_mended_is_left_empty(tabulating):
    tabulating.script["Workings"] = margins("87.5{P.r9c1}")
    tabulating.script["Repairs"] = lambda _: {"repairs": []}
    report = (await ask(PROFIT)).report
    assert report.tables[0].rows[0] == ("Operating profit", "44.5", "") and "87.5" in report.removed[0].text


async def test_a_follow_up_extends_the_report_and_checks_only_what_is_new(tabulating):
    first = (await ask(PROFIT)).report
    tabulating.script.clear()
    tabulating.requests.clear()
    risks = cast.sub_question("What does Brindle Tools depend on in Spain? Risks", "Risks")
    tabulating.script["Routing"] = lambda r: cast.routing(
        "extend", risks, question=f"{PROFIT} And its risks?"
    )
    risk = "Brindle Tools relies on a single distributor in Spain."
    tabulating.script["SectionText"] = lambda r: cast.section_of(cast.said(risk, *r.passages))
    second = (await ask("Now add the risks", earlier=[first])).report
    assert [section.heading for section in second.sections] == [first.sections[0].heading, "Risks"]
    assert second.version == 2 and second.tables[0].rows == first.tables[0].rows
    assert len(tabulating.asked("SectionText")) == 1 and "12.9%" in tabulating.asked("SummaryText")[0].prompt


async def test_an_extension_under_an_old_heading_writes_that_section_again_with_its_claims(model):
    first = (await ask(depth="standard")).report
    heading, old = first.sections[0].heading, first.sections[0].claims[0].text
    more = cast.sub_question("What does Brindle Tools depend on in Spain?", heading)
    model.script["Routing"] = lambda r: cast.routing("extend", more)
    second = (await ask("Now add Spain", earlier=[first], depth="standard")).report
    assert [s.heading for s in second.sections] == [s.heading for s in first.sections]
    assert [claim.text for claim in second.sections[0].claims].count(old) == 1


async def test_a_metric_takes_its_name_from_the_source_and_not_from_the_words_beside_it(model):
    def researcher(request):
        table = label_of(request, "| Operating profit")
        text = f"It had $80.0 million{{{table}.r3c1}} in stock and $53.2 million{{{table}.r2c1}} of profit."
        return {"findings": [cast.said(text)], "leads": []}

    model.script |= {"Routing": lambda r: cast.routing("lookup"), "Findings": researcher}
    metrics = (await ask(PROFIT)).report.metrics
    assert {metric.name: metric.value for metric in metrics} == {"Inventories": 80, "Operating profit": 53.2}


async def test_a_section_holds_paragraphs_a_list_and_a_judgement(model):
    def writer(request):
        first, *others = request.statements("Findings")
        view = cast.said("Brindle Tools looks sound.", *first["passages"], judgement=True)
        return {"paragraphs": [{"statements": [view, first]}, {"is_list": True, "statements": others[:2]}]}

    model.script["SectionText"] = writer
    claims = (await ask()).report.sections[0].claims
    assert [claim.layout for claim in claims] == ["paragraph", "sentence", "item", "item"]
    assert claims[0].verdict is None and claims[0].rests_on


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
    model.script["SummaryText"] = lambda r: cast.summary(r) | {"recommendations": [cast.said(advice, "P1")]}
    report = (await ask(settings={"max_rounds": 0})).report
    assert not report.recommendations and report.removed[0].text == advice


@pytest.mark.parametrize(
    ("route", "settings"), [("files", {}), ("lookup", {}), ("lookup", {"context_tokens": 4096})]
)
async def test_two_sources_that_disagree_are_both_shown(model, route, settings):
    model.script["Routing"] = lambda r: cast.route(r) | {"route": route}
    news = document("# Trade news\n\nBrindle Tools revenue was $398.0 million in 2024.", "news.md")
    question = "What was Brindle Tools revenue in 2024?"
    report = (await ask(question, documents=[document(), news], settings=settings)).report
    (conflict,) = report.conflicts
    assert {side.value for side in conflict.sides} == {412.6, 398.0}
    assert {source.title for source in report.sources} == {"brindle.md", "news.md"}


async def test_a_change_in_one_source_does_not_conflict_with_a_level_in_another(model):
    news = document("Brindle Tools revenue increased by $41.6 million in 2024.", "news.md")
    report = (await ask("What was Brindle Tools revenue in 2024?", documents=[document(), news])).report
    assert report.metrics and not report.conflicts


async def test_a_researcher_sees_an_outline_reads_a_section_whole_and_searches_one_file(model):
    filler = [f"Risk {n} is that supplier number {n} stops its deliveries for good." * 9 for n in range(40)]
    long = document(
        "# Notes\n\n## Dangers\n\n" + "\n\n".join(filler) + "\n\n## Other\n\nZinc is cheap.", "notes.md"
    )
    calls = [
        Call("outline", {"file": "notes"}),
        Call("read_file", {"file": "notes.md", "section": "dangers"}),
        Call("search", {"keywords": "zinc steel", "file": "notes.md"}),
    ]
    model.script["Routing"] = lambda r: cast.routing("lookup")
    model.script["Findings"] = lambda r: calls[len(r.results)] if len(r.results) < 3 else None
    await ask(documents=[document(), long], depth="standard", settings={"context_tokens": 200_000})
    outline, section, found = model.asked("Findings")[-1].results
    assert outline.splitlines() == ["Notes", "  Dangers", "  Other"]
    assert all(f"Risk {n} " in section for n in range(40)) and "Zinc" not in section
    assert "Zinc" in found and "steel" not in found


async def test_a_spreadsheet_is_queried_and_the_result_shown_as_a_table(model):
    sheet = document("Sector,Margin\nTools,10\nTools,14\nTools,\nPaint,7\n", "firms.csv")

    def queries(request):
        column = "Margin" if request.part("Failed queries to correct") else "Marginn"
        return {
            "queries": [
                f'SELECT Sector, median({column}) AS "Median margin" FROM firms GROUP BY 1 ORDER BY 1'
            ]
        }

    finding = cast.said("The median margin for Tools was 12{P1.r2c1}.")
    model.script["Queries"] = queries
    model.script["Findings"] = lambda r: {"findings": [finding], "leads": []}
    model.script["SectionText"] = lambda r: cast.section_of(
        finding, tables=[{"title": "Medians", "copy_of": "P1"}]
    )
    report = (await ask("What is the median margin by sector?", documents=[sheet])).report
    assert report.summary[0].figures == "match" and not report.failures
    assert report.tables[0].rows == (("Paint", "7"), ("Tools", "12"))
    assert {(m.entity, m.name, m.value) for m in report.metrics} == {
        ("Paint", "Median margin", 7),
        ("Tools", "Median margin", 12),
    }
    assert report.sources[0].kind == "computed" and "Blanks skipped: 1" in report.gaps[0]
