import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.wording import Draft, overlap
from core.evidence.passages import text_excerpt
from core.schemas.claims import Tie

NAMES = st.lists(
    st.sampled_from(["Norvik", "Pellam", "Ilse Varga", "Halden Foods", "Éire Labs", "Tomas Reik"]),
    min_size=3,
    max_size=3,
    unique=True,
)
VERBS = st.sampled_from(["sued", "acquired", "hired", "outsold", "is older than"])


def found(claim, passage, title="Evidence"):
    return overlap(Draft(claim, (text_excerpt(passage, title),)))


@pytest.mark.parametrize(
    ("claim", "passage", "objection"),
    [
        ("Tara spins wool.", "Orla spins wool.", 'mention "Tara"'),
        ("Anna Doyle retired.", "Maeve Doyle retired.", '"Maeve" where the claim has "Anna"'),
        ("It spins wool in Cork.", "It spins wool in Galway and has a shop in Cork.", '"Galway" where'),
        ("Doyle retired in 2016.", "Doyle joined in 2016. Doyle retired in 2019.", '"2019" where'),
        ("The mill opened in 1961.", "The mill opened long ago.", 'mention "1961"'),
        ("Copper is more reactive than iron.", "Iron is more reactive than copper.", "changed places"),
        ("Demand fell in Poland.", "Demand rose in Poland. In Italy it fell.", "opposite"),
        ("The mill leaked dye.", "The mill denied leaking dye.", "negated"),
        ("The mill doesn’t sell tweed.", "The mill sells tweed.", "negated"),
        ("The mill leaked dye.", "The mill allegedly leaked dye.", "someone's view"),
    ],
)
def test_a_small_change_of_sense_draws_an_objection(claim, passage, objection):
    assert objection in found(claim, passage).objection


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("Maeve Doyle retired.", "Doyle retired."),
        ("Overall, sales grew.", "Sales grew."),
        ("Despite the recall, sales grew.", "Sales grew in spite of the recall."),
        ("It sells in Poland.", "It sells in France, Spain, Italy and Poland."),
        ("Pellam was acquired by Norvik.", "Norvik acquired Pellam."),
        ("Orla Mills had weavers.", "It runs a plant at Dunmere, and had weavers."),
        ("The mill sells tweed.", "The mill not only sells tweed but dyes it."),
    ],
)
def test_a_faithful_rewording_draws_none(claim, passage):
    assert found(claim, passage, title="Orla Mills").objection == ""


def test_another_name_for_a_line_item_counts_as_the_same_words():
    assert found("Capex grew.", "Capital spending grew.")[::2] == (1, "")


@given(NAMES, VERBS)
def test_swapping_or_replacing_an_actor_always_draws_an_objection(names, verb):
    one, other, bystander = names
    passage = f"{one} {verb} {other} last spring. {bystander} made no comment."
    assert not found(f"{one} {verb} {other}.", passage).objection
    for first, second in ((other, one), (bystander, other), (one, bystander)):
        assert found(f"{first} {verb} {second}.", passage).objection


@given(st.text(), st.text())
def test_any_text_gives_a_share(claim, passage):
    assert 0 <= found(claim, passage).share <= 1


@pytest.mark.parametrize(
    "passage",
    ["CONSOLIDATED STATEMENTS OF CASH FLOWS", "| Total cash flows | 5 | 4 |"],
    ids=["caption", "row"],
)
def test_the_capitals_of_a_statement_name_no_other_company(passage):
    plain = text_excerpt(passage)
    cited = plain.model_copy(update={"source": plain.source.model_copy(update={"entity": "Norvik, Inc."})})
    assert (
        overlap(Draft("Norvik's cash flows were 5.", (cited,), (Tie(figure="5", outcome="tied"),))).objection
        == ""
    )
