import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.claims import check_claims, draft_of
from core.checking.references import Cited, split_references, with_references
from core.checking.ties import ties_for
from core.checking.verdicts import claim_of
from core.checking.wording import Opinion
from core.evidence.ledger import Ledger
from core.evidence.library import whole
from core.evidence.passages import text_excerpt
from core.schemas.journal import MemoryJournal
from tests.workflow.asking import document

FILING = document("""\
# Marlow Glass Inc. Annual Report 2022

## Consolidated Statements of Income

In millions of US dollars

| | 2022 | 2021 | 2020 |
|---|---|---|---|
| Net sales | 9,200 | 9,000 | 7,500 |
| Cost of sales | 6,100 | 5,700 | 5,200 |
| Operating income | 930 | 1,350 | (340) |
| Interest expense | (110) | (120) | (115) |
| Net income | 690 | 1,000 | (260) |
| Effective tax rate | 21.5% | 23.0% | 19.0% |

## Consolidated Balance Sheets

In millions of US dollars

| | 2022 | 2021 |
|---|---|---|
| Cash and cash equivalents | 260 | 410 |
| Inventories | 1,870 | 1,640 |
| Total assets | 19,400 | 19,900 |
| Short-term borrowings | 990 | 740 |
| Long-term debt | 4,060 | 4,340 |
| Total liabilities | 11,300 | 11,800 |

## Consolidated Statements of Cash Flows

In millions of US dollars

| | 2022 | 2021 | 2020 |
|---|---|---|---|
| Net cash provided by operating activities | 1,615 | 2,412 | 1,180 |
| Capital expenditures | (604) | (637) | (377) |
| Share repurchases | (150) | (106) | (200) |

## Consumer segment

In millions of US dollars

| | 2022 | 2021 |
|---|---|---|
| Operating income | 846 | 955 |

## Note 9. Income taxes

Deferred tax liabilities, in millions of US dollars:

| | 2022 | 2021 |
|---|---|---|
| Inventories | 63 | 58 |
| (Gains) losses on hedges | (17) | 12 |
| Gain on the sale of a plant | (41) | (5) |

## Outlook

Sales should be $2.2 billion to $2.4 billion next quarter. Freight costs rose by $37 million.
The rate was 0.8 EUR per USD.
""")
EXCERPTS = whole(FILING)
INCOME, BALANCE, CASH, SEGMENT, TAX = (e.passage.id for e in EXCERPTS if e.passage.table)
LABELS = dict(
    zip(
        ("P1", "P2", "P3", "P4", "P5", "P6"),
        (INCOME, BALANCE, CASH, SEGMENT, TAX, EXCERPTS[-1].passage.id),
        strict=True,
    )
)


def draft(written, *labels, context="", question=""):
    text, references = split_references(written, lambda label: LABELS.get(label, ""))
    ledger = Ledger(MemoryJournal(), EXCERPTS, [FILING])
    ids = tuple(id_ for label, id_ in LABELS.items() if label in written or label in labels)
    return draft_of(
        Cited(text, ids, references, context=context), ledger.get(ids), ledger.statements, question
    )


def outcomes(*arguments, **named):
    return [(tie.outcome, tie.right) if tie.right else tie.outcome for tie in draft(*arguments, **named).ties]


@pytest.mark.parametrize(
    ("written", "count"),
    [
        (
            "Operating cash flow was $1,180m{P3.r1c3}, $2,412m{P3.r1c2} and $1,615m{P3.r1c1} in turn.",
            3,
        ),
        ("Net income fell by $310 million{P1.r5c2 - P1.r5c1}, or 31%{P1.r5c1 / P1.r5c2 - 1}.", 2),
        ("Operating margin was 10.1%{P1.r3c1 / P1.r1c1 * 100}, not 15.0%.", 1),
        ("Net debt was $4.79 billion{P2.r4c1 + P2.r5c1 - P2.r1c1}.", 1),
        ("Free cash flow was $1,011 million{P3.r1c1 - P3.r2c1}, or $1.0bn{P3.r1c1 + P3.r2c1}.", 2),
        ("Capital spending fell by $33 million{P3.r2c1 - P3.r2c2}.", 1),
        ("The margin was 490 basis points{P1.r3c1/P1.r1c1 - P1.r3c2/P1.r1c2} lower.", 1),
        ("It made an operating loss of $340 million{P1.r3c3} in 2020.", 1),
        ("Buybacks took $150 million{abs(P3.r3c1)}.", 1),
        ("Consumer operating income was $846 million{P4.r1c1}.", 1),
        ("It guides to $2.2 billion{P6} to $2.4 billion{P6}.", 2),
        ("The midpoint is $2.3 billion{avg(P6(2.2), P6(2.4))}.", 1),
        ("Net income fell to $690 million{P1.r5c1} from $1,000 million{P1.r5c2} in 2022.", 2),
        ("Selling a plant brought a gain of $41 million{P5.r3c1}.", 1),
        ("Hedging gains were $17 million{abs(P5.r2c1)}.", 1),
        ("Freight was 0.4%{P6(37) / P1.r1c1} of sales.", 1),
        ("Sales were €7,360 million{P1.r1c1 * P6(0.8)}.", 1),
        ("Net sales were $9,200 million{P1.r44c1} in 2022.", 1),
        ("Net sales were $9,200 million{P1.r2c1} in 2022.", 1),
    ],
)
def test_a_true_figure_is_tied(written, count):
    assert outcomes(written) == ["tied"] * count


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Net debt was $5,310 million{P2.r4c1 + P2.r5c1 + P2.r1c1}.", "$4,790 million"),
        ("Interest cover was 0.1x{abs(P1.r4c1) / P1.r3c1}.", "8.5x"),
        ("Buybacks were $510 million{P3.r3c1}.", "$150 million"),
        ("The company's operating income was $846 million{P4.r1c1}.", "$930 million"),
        ("Net sales were $9,000 million{P1.r1c2} in 2022.", "$9,200 million"),
        ("Net sales were $9,200 billion{P1.r1c1}.", "$9.2 billion"),
        ("Net income rose by $310 million{P1.r5c2 - P1.r5c1}.", "$310 million"),
    ],
)
def test_a_wrong_figure_gets_the_right_one(written, right):
    assert outcomes(written) == [("wrong", right)]
    assert claim_of(draft(written), Opinion("supported", "", "high")).verdict == "unverified"


@pytest.mark.parametrize(
    "written",
    [
        "Inventories were $63 million{P5.r1c1}.",
        "Operating income was $340 million{P1.r3c3} in 2020.",
        "Operating income was $340 million{abs(P1.r3c3)} in 2020.",
        "Operating margin was 15.0%{P1.r3c2 / P1.r1c2} in 2022.",
        "Freight costs fell by $37 million{P6}.",
        "Sales will be $2.3 billion{P6}.",
        "The order book is $8,123 million{P1.r1c1 * 0 + 8123}.",
        "Sales were €11,500 million{P1.r1c1 / P6(0.8)}.",
    ],
)
def test_a_figure_that_only_looks_right_is_not_tied(written):
    assert len(outcomes(written)) == 1 and outcomes(written) != ["tied"]
    assert claim_of(draft(written), Opinion("supported", "", "high")).verdict != "verified"


def test_a_segment_may_be_named_by_the_heading_or_the_sentence_before():
    assert outcomes("Operating income was $846 million{P4.r1c1}.", context="Consumer") == ["tied"]


def test_a_figure_with_no_reference_is_looked_up_and_one_that_is_nowhere_fails():
    assert outcomes("Net sales were $9.2 billion in 2022.", "P1") == ["tied"]
    claim = claim_of(draft("It employs 47,300 people.", "P1"), Opinion("supported", "", "high"))
    assert (claim.verdict, claim.figures) == ("unverified", "unconfirmed")


def test_the_questions_own_figure_needs_no_source():
    assert outcomes("No segment grew by 25%.", "P4", question="Which segments grew by 25%?") == []


@pytest.mark.parametrize("support", [None, "contradicted"])
def test_the_same_words_in_another_order_are_not_verified(support):
    passage = text_excerpt("The bank lent to the farmers.")
    swapped = draft_of(Cited("The farmers lent to the bank.", (passage.passage.id,)), [passage])

    async def judge(drafts):
        return [Opinion(support, "", "high")]

    assert asyncio.run(check_claims([swapped], support and judge))[0].verdict != "verified"


@pytest.mark.parametrize("cell", ["-590", "8", "(3)"])
def test_a_small_or_negative_cell_needs_its_source(cell):
    labels = "Net income, 2020: "
    cited = Cited(labels + cell, (INCOME,), cell_at=len(labels))
    (tie,) = ties_for(cited, EXCERPTS)
    assert tie.outcome != "tied"


def test_an_exact_figure_in_words_needs_its_source():
    (outcome,) = outcomes("Net sales rose forty percent in 2022.", "P1")
    assert outcome != "tied"


PIECES = [
    "Sales",
    " ",
    "5%",
    "$9,200m",
    "{",
    "}",
    "P1",
    ".r1c1",
    "(",
    ")",
    "/",
    "-",
    "0",
    "{P1.r1c1}",
    "{P9}",
    " to ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_reference_gives_ties_that_stand_at_their_figures(written):
    checked = draft(written, "P1")
    assert all(checked.text[tie.start : tie.end] == tie.figure for tie in checked.ties)


def test_references_survive_being_shown_under_other_labels():
    text, references = split_references("Up 5%{P1.r2c1 / r2c2 - 1} to $7m{P2}.", {"P1": "aa", "P2": "bb"}.get)
    shown = with_references(Cited(text, (), references), {"aa": "P8", "bb": "P9"}.get)
    assert (text, shown) == ("Up 5% to $7m.", "Up 5%{P8.r2c1 / P8.r2c2 - 1} to $7m{P9}.")


def test_a_change_in_a_percentage_is_in_points():
    said = "The tax rate shed {}{{P1.r6c2 - P1.r6c1}}."
    assert outcomes(said.format("1.5%")) == [("wrong", "1.5 percentage points")]
    assert outcomes(said.format("150 basis points")) == ["tied"]
