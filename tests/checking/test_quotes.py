from hypothesis import given
from hypothesis import strategies as st

from core.checking.quotes import LONGEST_QUOTE, cite, closest_sentences
from core.evidence.passages import text_excerpt
from core.schemas.claims import Figure

TEXT = "Orla Mills spins wool. Its plant is in Galway.  It employs weavers and dyers. Exports go to Japan."


def test_the_quote_is_the_sentence_that_bears_on_the_claim():
    assert cite("The firm exports to Japan.", text_excerpt(TEXT)).quote == "Exports go to Japan."


def test_a_claim_that_joins_two_sentences_quotes_both_as_printed():
    quote = cite("The Galway plant employs weavers.", text_excerpt(TEXT)).quote
    assert quote == "Its plant is in Galway.  It employs weavers and dyers."


def test_a_figure_from_a_table_quotes_its_printed_row():
    plain = text_excerpt("2024 2023\nRevenue 310 290\nInterest paid 41 30\nCapital spending (41) (38)")
    excerpt = plain.model_copy(
        update={"passage": plain.passage.model_copy(update={"table": "| a |", "page": 7})}
    )
    row = "| Capital spending | (41) | (38) |"
    figure = Figure(text="$41m", status="match", passage_id=plain.passage.id, support=row, printed="41")
    citation = cite("Capex was $41m in 2024.", excerpt, [figure])
    assert (citation.quote, citation.page) == ("Capital spending (41) (38)", 7)


def test_text_without_full_stops_is_quoted_near_the_claims_words():
    quote = cite("Wool exports", text_excerpt("menu item " * 300 + "wool exports " + "link " * 300)).quote
    assert "wool exports" in quote
    assert len(quote) <= LONGEST_QUOTE


def test_closest_sentences_keep_the_texts_order_and_the_room():
    claim = "Exports of wool go to Japan."
    assert closest_sentences(claim, TEXT, most=3) == ["Orla Mills spins wool.", "Exports go to Japan."]
    assert closest_sentences(claim, TEXT, most=3, room=25) == ["Exports go to Japan."]


@given(
    st.text(),
    st.lists(st.sampled_from([". ", "\n", " ", "Wool", "é", "|", "x" * 700]) | st.text()).map("".join),
)
def test_a_quote_is_always_verbatim_and_bounded(claim, text):
    quote = cite(claim, text_excerpt(text)).quote
    assert quote in text
    assert len(quote) <= LONGEST_QUOTE
    assert bool(quote) == bool(text.strip())


def test_a_claim_that_shares_no_word_quotes_a_sentence_rather_than_a_heading():
    excerpt = text_excerpt(f"Results\n\n{TEXT}")
    assert cite("Hedge the currency.", excerpt).quote == "It employs weavers and dyers."
