import pytest

from core.agents.analyst import Analysis
from core.agents.crew import Crew
from core.agents.statements import Cited
from core.evidence.library import Library, whole
from core.schemas.claims import Metric
from core.settings import Settings
from core.workflow.analysis import check_analysis
from core.workflow.composition import as_cited, check
from tests.workflow.small.test_measures import STATEMENTS, filing

pytestmark = pytest.mark.anyio

CHISELS = "\n## Chisels\n\nNet sales were $300 million in 2024. Warranty claims were $4 million in 2024.\n"
FILING = filing(text=STATEMENTS + CHISELS)
CITED = (FILING.passages[-1].id,)


@pytest.fixture
async def crew():
    async with Crew.alone(Settings(), library=Library([FILING]), evidence=whole(FILING)) as crew:
        yield crew


async def checked(crew, cited):
    return (await check(crew, [cited], "Fact-checker", with_model=False))[0]


async def test_a_parts_figure_is_not_verified_as_the_companys(crew):
    claim = await checked(crew, Cited("Net sales were $300 million in 2024.", CITED))
    assert (claim.verdict, claim.figures) == ("needs_context", "unconfirmed")
    assert "1,000" in claim.reason and "1,000" in claim.citations[1].quote
    repeated_in_the_summary = await checked(crew, as_cited(claim))
    assert repeated_in_the_summary.verdict != "verified"


@pytest.mark.parametrize(
    "text", ["Chisels net sales were $300 million in 2024.", "Warranty claims were $4 million in 2024."]
)
async def test_a_figure_that_the_statements_do_not_speak_of_stays_verified(crew, text):
    assert (await checked(crew, Cited(text, CITED))).verdict == "verified"


async def test_a_metric_is_held_against_the_statements_too(crew):
    metric = Metric(entity="Brindle Tools", name="net sales", value=300, unit="USD million", period="2024")
    (listed,) = check_analysis(Analysis([(metric, CITED)]), crew.ledger, []).metrics
    assert listed.verdict == "needs_context" and "1,000" in listed.reason
