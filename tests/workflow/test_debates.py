import pytest

from core.schemas.errors import NotFound
from core.teams import PRESETS
from tests.simulator import Failing, team_cast
from tests.teams.casting import asked, script, speakers
from tests.workflow.asking import ask, document, label_of

pytestmark = pytest.mark.anyio

REPORTED = "Brindle Tools revenue was $412.6 million in 2024."
RUMOURED = "Brindle Tools revenue was $398.0 million in 2024."


def sources():
    return [document(), document(f"# Trade news\n\n{RUMOURED} Rivals did better.", "news.md")]


def saying(text, cites=None, **more):
    return lambda r: team_cast.reply(
        r, findings=[{"text": text, "passages": [label_of(r, cites or text)]}], **more
    )


async def challenge(**settings):
    first = (await ask()).report
    claim = next(claim for claim in first.claims if claim.text == REPORTED)
    return await ask(
        f"Challenge: {claim.text}",
        challenge=claim.id,
        earlier=[first],
        documents=sources(),
        settings=settings,
    )


def cited(report, claims):
    return [(c.text, report.excerpts[c.citations[0].passage_id].source.title) for c in claims]


async def test_a_challenged_claim_is_argued_both_ways_and_ruled_on(model):
    script(model, Advocate=saying(REPORTED), Opponent=saying(RUMOURED))
    outcome = await challenge()
    report, debate = outcome.report, outcome.report.debates[0]
    assert (outcome.status, report.plan.route, debate.motion) == ("completed", "debate", REPORTED)
    assert report.path == ("Advocate", "Opponent", "Judge") and debate.ruling == "upheld"
    assert cited(report, debate.case_for) == [(REPORTED, "brindle.md")]
    assert cited(report, debate.case_against) == [(RUMOURED, "news.md")]


async def test_a_small_model_argues_only_with_the_sources_sentences_on_the_motion(model):
    debate = (await challenge(context_tokens=4096)).report.debates[0]
    offered = asked(model, "Opponent")[0].schema["properties"]["sentences"]["items"]["enum"]
    assert RUMOURED in offered and not any("412.6" in text or "steel" in text for text in offered)
    assert RUMOURED in [claim.text for claim in debate.case_against] and debate.ruling == "open"


async def test_a_debate_has_at_most_two_rounds(model):
    script(model, Opponent={"hand_off_to": "Advocate"})
    await challenge()
    assert speakers(model) == ["Advocate", "Opponent", "Advocate", "Opponent", "Judge"]


async def test_no_side_wins_on_a_claim_that_fails_the_check(model):
    invented = saying("Brindle Tools revenue was $100.0 million in 2024.", cites=RUMOURED)
    script(model, Opponent=invented, Judge={"ruling": "rejected"})
    debate = (await challenge()).report.debates[0]
    assert (debate.ruling, debate.case_against) == ("open", ())


async def test_a_wrong_figure_leaves_the_judges_reasoning(model):
    script(model, Judge={"reason": "The annual report is first-hand. Revenue was $555.5 million in 2024."})
    assert (await challenge()).report.debates[0].reasoning == "The annual report is first-hand."


async def test_without_a_judge_the_question_stays_open(model):
    script(model, Judge=lambda r: Failing(400))
    outcome = await challenge()
    assert (outcome.status, outcome.report.debates[0].ruling) == ("partial", "open")


async def test_only_a_claim_of_the_conversation_can_be_challenged(model):
    with pytest.raises(NotFound):
        await ask(challenge="unknown")


@pytest.mark.parametrize(("depth", "team"), [("standard", None), ("deep", None), ("deep", "market-brief")])
async def test_sources_that_disagree_are_both_shown_and_in_a_deep_run_debated(model, depth, team):
    script(model, Advocate=saying(REPORTED), Opponent=saying(RUMOURED), Judge={"ruling": "open"})
    outcome = await ask(depth=depth, team=PRESETS.get(team), documents=sources())
    report = outcome.report
    assert outcome.status == "completed"
    assert {side.value for side in report.conflicts[0].sides} == {412.6, 398.0}
    debated = [cited(report, (*debate.case_for, *debate.case_against)) for debate in report.debates]
    assert debated == ([[(REPORTED, "brindle.md"), (RUMOURED, "news.md")]] if depth == "deep" else [])
