from string import ascii_uppercase

import pytest

from core.schemas.errors import NoEvidence
from tests.simulator import Raw, cast
from tests.workflow.asking import ask, document

pytestmark = pytest.mark.anyio

SMALL = {"context_tokens": 4096}


@pytest.fixture
def looking_up(model):
    model.script["SmallRouting"] = lambda r: {"route": "lookup", "questions": ["What else?"]}
    return model


async def test_a_small_model_gets_short_prompts_and_no_tools(model):
    long = document("\n\n".join(f"Brindle Tools risk note {n} says that steel is dear." for n in range(999)))
    report = (
        await ask("What risks does Brindle Tools face?", documents=[document(), long], settings=SMALL)
    ).report
    assert report.summary[0].verdict == "verified" and report.sections and report.scores
    assert all(not request.tools and len(request.prompt) < 4096 for request in model.requests)


async def test_code_works_out_a_ratio_and_a_follow_up_takes_it_to_another_year(model):
    first = (await ask("What was the operating margin in 2024?", settings=SMALL)).report
    assert "12.9% in FY2024" in first.summary[0].text and "53.2 / 412.6" in first.metrics[0].formula
    assert all(claim.verdict == "verified" for claim in first.summary) and not first.warnings
    second = (await ask("and in 2023?", earlier=[first], settings=SMALL)).report
    assert "12% in FY2023" in second.summary[0].text
    third = (await ask("And what about revenue?", earlier=[first, second], settings=SMALL)).report
    assert "371 million in FY2023" in third.summary[0].text
    assert {request.agent for request in model.requests} <= {"SmallRouting", "Judgements"}


@pytest.mark.parametrize("question", ["What was revenue in 2024?", "What was Brindle Tools revenue?"])
async def test_the_year_before_keeps_the_subject(model, question):
    first = (await ask(question, settings=SMALL)).report
    second = (await ask("and the year before?", earlier=[first], settings=SMALL)).report
    assert "371 million" in second.summary[0].text and "2023" in second.summary[0].text


async def test_a_true_figure_that_was_not_asked_for_is_no_answer(looking_up):
    looking_up.script[""] = lambda r: Raw("Brindle Tools revenue was $412.6 million in 2024.")
    report = (await ask("What was the ratio of revenue to total assets in 2024?", settings=SMALL)).report
    assert not report.summary and "No checked statement" in report.gaps[0]
    assert "412.6" in report.sections[0].claims[0].text


async def test_the_sources_own_sentence_stands_in_for_a_wrong_answer(looking_up):
    looking_up.script[""] = lambda r: Raw("Brindle Tools sells its hand tools in twelve countries.")
    looking_up.script["Judgements"] = lambda r: cast.judgements(r, lambda claim: "contradicted")
    report = (
        await ask(
            "In how many countries does Brindle Tools sell hand tools?", settings=SMALL | {"max_rounds": 0}
        )
    ).report
    assert "eleven countries" in report.summary[0].text and "twelve" not in str(report.claims)


async def test_a_sentence_made_of_words_from_no_passage_is_no_finding(model):
    model.script[""] = lambda r: Raw("Brindle Tools faces supply chain disruption and volatile markets.")
    report = (await ask("What risks does Brindle Tools face?", settings=SMALL)).report
    assert "steel" in report.summary[0].text and not any("volatile" in claim.text for claim in report.claims)


async def test_a_spreadsheet_is_queried_by_form_and_every_row_of_the_result_is_a_metric(looking_up):
    rows = "".join(
        f"Sector {name},{n + extra}\n" for n, name in enumerate(ascii_uppercase) for extra in (1, 2)
    )
    sheet = document(f"Sector,Margin\n{rows}Sector A,\n", "firms.csv")
    looking_up.script["Form"] = lambda r: {"work_out": "median", "column": "Margin", "for_each": "Sector"}
    report = (await ask("What is the median margin by sector?", documents=[sheet], settings=SMALL)).report
    expected = {f"Sector {name}": n + 1.5 for n, name in enumerate(ascii_uppercase)}
    assert {m.entity: m.value for m in report.metrics if m.verdict == "verified"} == expected
    assert "26.5" in report.summary[0].text and "Blanks skipped: 1" in report.gaps[0]


async def test_the_models_answer_chooses_which_sentence_comes_first(looking_up):
    note = document(
        "The mill opened in spring after delays. Ada Roke cut the ribbon at the mill.", "mill.txt"
    )
    looking_up.script[""] = lambda r: Raw("Ada Roke opened the mill.")
    report = (await ask("Who opened the mill?", documents=[note], settings=SMALL)).report
    assert report.summary[0].text == "Ada Roke cut the ribbon at the mill."


async def test_a_sentence_that_leans_on_the_one_before_brings_it_along(looking_up):
    text = "Ada Roke ran the mill for years. She sold the looms to a weaver from Galway."
    report = (
        await ask("Who bought the looms?", documents=[document(text, "mill.txt")], settings=SMALL)
    ).report
    assert (report.summary[0].text, report.summary[0].verdict) == (text, "verified")


async def test_a_question_that_no_sentence_touches_gives_no_report(looking_up):
    with pytest.raises(NoEvidence):
        await ask("Which volcano erupted near the Icelandic glacier with steel?", settings=SMALL)


async def test_a_request_to_shorten_is_a_revision(model):
    first = (await ask("What risks does Brindle Tools face?", settings=SMALL)).report
    second = (await ask("Make it shorter", earlier=[first], settings=SMALL)).report
    assert second.version == 2 and second.quality.words < first.quality.words
