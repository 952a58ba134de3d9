import pytest

from tests.simulator import cast
from tests.workflow.asking import ask

pytestmark = pytest.mark.anyio


def in_turn(*replies):
    remaining = list(replies)
    return lambda request: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def weak(problem, heading="", research=""):
    return {"problem": problem, "heading": heading, "research": research}


async def test_a_failed_critique_leads_to_research_and_a_better_report(model):
    gap = weak("Says nothing of risks.", "Risks", "What does Brindle Tools depend on in Spain?")
    model.script["Critique"] = in_turn(cast.marks(5, gap), cast.marks(9))
    report = (await ask()).report
    (round_,) = report.rounds
    assert (round_.score_before, round_.score_after, round_.kept) == (5, 9, True)
    assert any("distributor" in text for text in round_.added)
    assert report.sections[-1].heading == "Risks" and not report.warnings
    # The section that nobody faulted was not written again.
    assert len(model.asked("SectionText")) == 2


async def test_a_report_that_never_passes_keeps_its_best_version_and_says_so(model):
    thin = weak("Too thin.", "Summary")
    model.script["Critique"] = in_turn(cast.marks(4, thin), cast.marks(6, thin), cast.marks(3, thin))

    def summary(request):
        claims, number = request.statements("Claims"), len(model.asked("SummaryText"))
        return cast.summary(request) | {"summary": claims[number : number + 2]}

    model.script["SummaryText"] = summary
    outcome = await ask()
    assert [round_.kept for round_ in outcome.report.rounds] == [True, False]
    assert outcome.report.scores.overall == 6
    assert "6 out of 10" in outcome.report.warnings[0]


async def test_the_pass_mark_and_the_rounds_are_settings(model):
    report = (await ask(settings={"pass_score": 9, "max_rounds": 1})).report
    assert len(report.rounds) == 1 and report.warnings


async def test_a_failed_output_guardrail_feeds_the_loop_and_is_shown(model):
    short = {"text": "The main risk is steel.", "passages": ["P1"]}
    model.script["SummaryText"] = lambda r: cast.summary(r) | {"summary": [short]}
    report = (await ask()).report
    assert "shorter than 50" in model.asked("SummaryText")[1].part("Corrections")
    assert "shorter than 50" in report.warnings[0]


async def test_a_draft_that_breaks_the_house_style_is_corrected(model):
    def writer(request):
        word = "colourful" if "British" in request.part("Corrections") else "colorful"
        claim = {"text": f"Brindle Tools makes {word} hand tools.", "passages": ["P1"]}
        return cast.section_of(claim, *request.statements("Findings"))

    fix = {"heading": "Overview", "fix": "Use British spelling."}
    model.script["SectionText"] = writer
    model.script["StyleReview"] = lambda r: {"ok": False, "fixes": [fix]} if "colorful" in r.prompt else None
    report = (await ask(house_style="British spelling")).report
    assert model.asked("SectionText")[0].part("House style") == "British spelling"
    assert "colourful" in report.sections[0].claims[0].text and not report.warnings
    assert any("colourful" in request.prompt for request in model.asked("Judgements"))
