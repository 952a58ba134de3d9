import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.memo import paragraphs
from core.sources.files.markdown import markdown_blocks
from core.sources.reading.tables import markdown_table


def parts(memo):
    return [part for paragraph in paragraphs(markdown_blocks(memo)) for part in paragraph.parts]


def claims(memo):
    return [part.claim for part in parts(memo) if part.claim]


@pytest.mark.parametrize(
    "memo",
    [
        "Sales were $5M in 2024\nCosts were $3M in 2024",
        "- Sales were **$5M** in 2024\n- Costs were [$3M](https://example.com/1) in 2024",
        "1. Sales were $5M in 2024[^1]\n2. Costs were\n   $3M in 2024",
        "•\tSales were $5M in 2024\n•\tCosts were $3M in 2024",
        "To: Ana\nDate: 3 May 2025\n\nKey points:\n\n> Sales were $5M in 2024\n\n## Costs were $3M in 2024",
    ],
)
def test_the_same_claims_are_found_however_they_are_typed(memo):
    assert claims(memo) == ["Sales were $5M in 2024", "Costs were $3M in 2024"]


def test_the_bold_words_that_open_a_paragraph_are_a_heading_for_it_alone():
    memo = "# Alder\n\n**North.** Sales were $5M. Costs were $3M.\n\nDebt was $9M."
    assert [part.context for part in parts(memo) if part.claim] == [
        ("Alder", "North"),
        ("Alder", "North"),
        ("Alder",),
    ]


def test_a_line_wrapped_before_a_name_is_one_sentence():
    assert claims("The mill was sold to\nBirch for $5M.") == ["The mill was sold to Birch for $5M."]


@pytest.mark.parametrize(
    ("caption", "header", "row", "expected"),
    [
        ("In millions of US dollars", ["", "2024"], ["Sales", "12.5"], "Sales was 12.5 million in 2024."),
        ("", ["$m", "FY24"], ["Net income", "(4.3)"], "Net income was -$4.3 million in FY24."),
        ("", ["Year", "Sales (€bn)"], ["2024", "1.2"], "Sales was €1.2 billion in 2024."),
        ("", ["$m", "Q3 2024"], ["Gross margin (%)", "27.0"], "Gross margin was 27.0% in Q3 2024."),
        ("($ in millions)", ["", "2024"], ["EPS", "$1.20"], "EPS was $1.20 in 2024."),
        ("", ["% of revenue", "FY24"], ["R&D", "16.1"], "R&D was 16.1% of revenue in FY24."),
        ("Results for 2024", ["Metric", "Value"], ["Sales", "$5M"], "Sales was $5M."),
        ("", ["Company", "Sales 2024"], ["Alder", "$5M"], "Alder Sales 2024 was $5M."),
    ],
)
def test_a_cell_becomes_a_sentence_with_its_unit_and_period(caption, header, row, expected):
    assert claims(markdown_table([header, row], [caption]))[-1] == expected


def test_a_caption_is_not_a_claim():
    table = markdown_table([["", "2024"], ["Sales", "12.5"]], ["Key figures in millions of dollars"])
    assert len(claims(table)) == 1


@given(
    st.lists(st.sampled_from(["Sales rose", "$4.6m", "in 2024", ". ", "\n", "\n\n", "\n- ", ":", "?", " "]))
)
def test_no_word_of_a_draft_is_lost(pieces):
    memo = " ".join(pieces)
    assert [*filter(str.isalnum, "".join(part.text for part in parts(memo)))] == [*filter(str.isalnum, memo)]


@given(st.text("a1 |-\n\t#*>$%(:", max_size=60))
def test_any_text_splits_into_parts_that_show_something(memo):
    assert all(part.text or not part.claim for part in parts(memo))


def test_the_authors_opinion_is_checked_only_if_it_has_a_figure():
    with_figure = "We think sales of $5M are low."
    assert claims(f"We recommend buying the shares. {with_figure}") == [with_figure]
