"""Whole claims against whole passages. The cases are in cases.toml."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.lookup import ties_by_value
from core.checking.stated import figures_in
from core.checking.verdicts import figure_status
from core.evidence.passages import text_excerpt
from core.schemas.evidence import Excerpt

PASSAGES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
ACCEPTED = {"match": {"match"}, "mismatch": {"mismatch"}, "not_match": {"mismatch", "unconfirmed"}}


def excerpt(name):
    its = PASSAGES[name]
    plain = text_excerpt(its["text"])
    about = {"entity": its.get("entity"), "fiscal_year_end": its.get("year_end")}
    return Excerpt(passage=plain.passage, source=plain.source.model_copy(update=about))


@pytest.mark.parametrize("name", PASSAGES)
def test_each_claim_about_a_passage_gets_its_status(name):
    claims = [(claim, status) for status in ACCEPTED for claim in PASSAGES[name].get(status, ())]
    got = {claim: figure_status(tuple(ties_by_value(claim, [excerpt(name)]))) for claim, _ in claims}
    assert {claim: got[claim] for claim, status in claims if got[claim] not in ACCEPTED[status]} == {}


@pytest.mark.parametrize(
    ("claim", "right", "slip"),
    [
        ("Gross profit was $1,500 million in 2024.", "$1,850 million", "the figure for 2023"),
        ("Gross profit was $1,580 million in 2024.", "$1,850 million", "digits may be swapped"),
        ("Gross profit was $1.85 million in 2024.", "$1,850.0 million", "the scale differs"),
        ("Gross profit fell 23.3% in 2024.", "up 23.3%", "it went up"),
        ("Gross profit fell to $1,850 million in 2024.", "a rise to $1,850 million", "it went up"),
    ],
)
def test_a_wrong_figure_gets_the_right_value_and_the_likely_slip(claim, right, slip):
    (tie,) = ties_by_value(claim, [excerpt("income_statement")])
    assert (tie.outcome, tie.right) == ("wrong", right)
    assert slip in tie.reason


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Net cash used in operating activities was $178.5 million in 2024.",
            "Operating activities consumed $178.5 million of cash in 2024.",
            "Operating activities generated $178.5 million of cash in 2024.",
        ),
        (
            PASSAGES["income_statement"]["text"],
            "Research and development fell to 10.0% of net sales in 2024.",
            "Research and development rose to 10.0% of net sales in 2024.",
        ),
    ],
)
def test_the_right_number_with_the_wrong_meaning_is_not_tied(source, true, false):
    outcomes = [ties_by_value(claim, [text_excerpt(source)])[0].outcome for claim in (true, false)]
    assert [outcome == "tied" for outcome in outcomes] == [True, False]


def test_a_hidden_fact_confirms_nothing():
    shown = text_excerpt("Revenue was $412.6 million in 2025.")
    hidden = Excerpt(passage=shown.passage.model_copy(update={"hidden": True}), source=shown.source)
    assert [ties_by_value(shown.passage.text, [e])[0].outcome for e in (shown, hidden)] == [
        "tied",
        "not_found",
    ]


WORDS = [
    "sales",
    "margin",
    "rose",
    "from",
    "to",
    "of",
    "in 2024",
    "Q2",
    ",",
    "(",
    ")",
    "vs",
    "doubled",
    "per",
]
FIGURES = ["$4.6bn", "0", "-12%", "150 bps", "2.3x", "$0", "4-5%", "over 1,850", "7 km", "€2 million"]


@given(st.lists(st.sampled_from(WORDS + FIGURES), max_size=10), st.sampled_from(sorted(PASSAGES)))
def test_every_figure_gets_one_tie_with_a_reason(words, name):
    text = " ".join(words)
    ties = ties_by_value(text, [excerpt(name)])
    assert [tie.figure for tie in ties] == [stated.quantity.text for stated in figures_in(text)]
    assert all(tie.reason.endswith(".") and (tie.facts or tie.outcome == "not_found") for tie in ties)


def test_two_amounts_exchanged_in_a_copied_sentence_are_not_tied():
    said = "Snack sales for 2019 were {}, a decrease of {} compared to 2018."
    source = text_excerpt(said.format("$4.12 billion", "$6.3 million"))
    ties = ties_by_value(said.format("$6.3 million", "$4.12 billion"), [source])
    assert len(ties) == 2 and "tied" not in {tie.outcome for tie in ties}


def test_a_standard_ratio_upside_down_is_not_tied():
    source = text_excerpt(
        "Consolidated balance sheets (in millions)\n\n| | 2024 | 2023 |\n|---|---|---|\n"
        "| Total current assets | $ 3,120 | $ 3,300 |\n| Total current liabilities | 4,430 | 3,910 |"
    )
    said = "Current assets of $3,120m against current liabilities of $4,430m give a current ratio of {}."
    ties = (ties_by_value(said.format(ratio), [source])[-1] for ratio in ("0.70x", "1.42x"))
    assert [tie.outcome == "tied" for tie in ties] == [True, False]
