import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agents.statements import plain, repeats
from core.evidence.ledger import Handout, Ledger
from core.evidence.library import whole
from core.schemas.journal import MemoryJournal
from core.workflow.routes.small.writing import attribute
from tests.workflow.asking import document

PIECES = [
    "Sales rose",
    " ",
    "[P1]",
    "(P2, P3)",
    "[4]",
    "https://a.example/x",
    "[site](http://b.example)",
    "**",
    ".",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_no_address_or_citation_mark_survives(text):
    assert not re.search(r"https?:|P\d|\[\d", plain(text))


@pytest.mark.parametrize(
    "text", ["Revenue rose from $5M to $7M.", "Cash flow was (4,625) in [2024].", "P&L up."]
)
def test_ordinary_text_is_left_alone(text):
    assert plain(text) == text


def test_a_sentence_with_another_figure_is_no_repeat():
    earlier = ["Revenue at Brindle Tools was $412.6 million in 2024."]
    assert repeats("In 2024, Brindle Tools revenue was $412.6 million.", earlier)
    assert not repeats("Revenue at Brindle Tools was $371.0 million in 2024.", earlier)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [("Acme", "Bolt", False), ("rose", "fell", False), ("did", "did not", False), ("large", "big", True)],
)
def test_one_word_can_keep_a_long_sentence_from_being_a_repeat(old, new, same):
    said = "Acme did report that margins in the large Spanish hand tools market rose despite weak demand."
    assert repeats(said.replace(old, new), [said]) == same


def test_a_small_models_sentences_get_their_passages_and_lose_a_cut_off_end():
    handout = Handout(Ledger(MemoryJournal()))
    handout.show(whole(document()), 10_000)
    risk, factory = attribute("The main risk is steel. A factory opened in Tarnow. It also", handout)
    passages = {excerpt.passage.id: excerpt.passage.text for excerpt in handout.excerpts}
    assert "steel" in passages[risk.passage_ids[0]] and "Tarnow" in passages[factory.passage_ids[0]]
