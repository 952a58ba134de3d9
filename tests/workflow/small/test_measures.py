import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.workflow.routes.small.measures import answer, left_out
from tests.workflow.asking import document

STATEMENTS = """\
## Consolidated statements of income

In millions of US dollars.

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Net sales | 1,000 | 800 | 640 |
| Cost of goods sold | (600) | (520) | (400) |
| Marketing | 75 | 60 | 50 |
| Product development | 33 | 30 | 28 |
| Operating profit | 150 | 100 | 64 |
| Net earnings | 90 | 60 | 30 |
| Net earnings attributable to noncontrolling interests | 5 | 4 | 3 |
| Net earnings attributable to Brindle | 85 | 56 | 27 |

## Consolidated balance sheets

In millions of US dollars.

| | June 30, 2024 | June 30, 2023 |
|---|---|---|
| Inventories, net | 130 | 110 |
| Property and equipment | 900 | 850 |
| Property and equipment, net | 600 | 580 |
| Operating leases | 45 | 44 |
| Total current assets | 400 | 350 |
| Total assets | 1,300 | 1,200 |
| Accounts payable | 70 | 50 |
| Total current liabilities | 250 | 200 |

## Consolidated statements of cash flows

In millions of US dollars.

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Depreciation and amortization | 40 | 35 | 30 |
| Inventories | (20) | (5) | 3 |
| Net cash provided by operating activities | 140 | 120 | 90 |
| Purchases of property and equipment | (50) | (48) | (32) |
| Net cash (used for)/provided by financing activities | (30) | 12 | (8) |
"""


def filing(name="Brindle Tools, Inc.", text=STATEMENTS):
    read = document(text, f"{name}.md")
    return read.model_copy(update={"source": read.source.model_copy(update={"entity": name})})


FILING = filing()


def values(question, files=(FILING,)):
    return [each.metric.value for each in answer(question, files) if each.leads]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was Brindle's revenue in 2023?", 800),
        ("How much did Brindle spend on capex in FY24?", 50),
        ("inventories 2024", 130),
        ("What was net income attributable to shareholders in 2024?", 85),
        ("Roughly how much inventory did Brindle hold?", 130),
        ("What was net PP&E as of June 30, 2023?", 580),
        ("What was cash flow from financing activities in 2024?", -30),
        ("What were Brindle's marketing costs in 2023?", 60),
        ("What were product development expenses in 2024?", 33),
        ("How fast did marketing expenses grow in 2024?", 25),
        ("What was working capital in 2024 (inventories minus payables)?", 60),
        ("What is the gross margin?", 40),
        ("What was the EBITDA margin in fiscal 2024?", 19),
        ("What was free cash flow in 2023, in USD billions?", 0.072),
        ("By how much did sales grow in 2024?", 25),
        ("What is the revenue CAGR from 2022 to 2024?", 25),
        ("Did the operating margin improve between 2023 and 2024?", 2.5),
        ("What is the 2022-2024 average of capex as a percentage of sales?", 5.3),
        ("What was ROA in 2024? Round to two decimal places.", 7.2),
        ("What was ROA in 2024? ROA is defined as net income / total assets.", 6.9),
        ("What is working capital in 2024? Define working capital as inventories less accounts payable.", 60),
        (
            "What is FY2024 DPO? DPO is defined as: 365 * (average payables between FY2023 and FY2024) "
            "/ (FY2024 COGS + change in inventory between FY2023 and FY2024).",
            35.32,
        ),
    ],
)
def test_a_plain_question_is_worked_out(question, value):
    assert values(question) == [value]


@pytest.mark.parametrize(
    "question",
    [
        "What was revenue in Europe in 2024?",
        "What was revenue in 2024? I mean the chisel business.",
        "What was adjusted EBITDA in 2024?",
        "What was revenue in Q4 2024?",
        "What was revenue in 2019?",
        "What was Pfizer's revenue in 2024?",
        "Why did revenue grow in 2024?",
        "What was revenue per employee in 2024?",
        "What was the ratio between revenue and net income in 2024?",
        "What was net income on revenue in 2024?",
        "What was goodwill in 2024?",
        "What were unit sales in 2024?",
        "What were like-for-like sales in 2024?",
        "What was revenue in the United States in 2024?",
        "What were inventories on March 31, 2024?",
        "How much did Brindle spend on PP&E in 2024?",
        "What was the operating lease expense in 2024?",
        "What was marketing as a percentage of payroll in 2024?",
        "What was EBITDA in 2024? Calculate it before stock-based compensation.",
        "What is ROA? ROA is defined as net income / tangible assets.",
    ],
)
def test_a_question_with_any_word_left_over_is_not_answered(question):
    assert answer(question, [FILING]) == []


def test_each_company_named_is_answered_from_its_own_filing():
    rival = filing("Alder Works Ltd", STATEMENTS.replace("1,000", "2,000"))
    assert values("Compare Brindle and Alder revenue", [FILING, rival]) == [1000, 2000]
    assert answer("What was revenue?", [FILING, rival]) == []


@pytest.mark.parametrize("listed", ["revenue and operating margin", "revenue, operating margin and capex"])
def test_neighbouring_measures_do_not_run_together(listed):
    assert values(f"What were {listed} in 2024?")[:2] == [1000, 15]


def test_each_measure_listed_is_answered():
    assert values("What were revenue and net income in 2024?") == [1000, 90]


def test_a_list_may_hold_rows_that_only_this_company_prints():
    question = "How much did marketing and free cash flow change in 2024?"
    assert values(question) == [15, 18]
    assert answer("What were marketing and payroll in 2024?", [FILING]) == []


WORDS = (
    "what revenue ROA margin average change growth CAGR % / ( ) - 2024 2023 1990 3 is defined as ? . Brindle"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_wording_gives_a_tied_answer_or_nothing(question):
    for each in answer(question, [FILING]):
        (tie,) = each.ties
        assert each.sentence[tie.start : tie.end] == tie.figure
        assert {fact.passage_id for fact in tie.facts} == {excerpt.passage.id for excerpt in each.excerpts}


def test_an_answer_shows_its_formula_and_then_its_inputs():
    lead, *inputs = answer("What was free cash flow in 2024?", [FILING])
    assert lead.sentence == "Brindle Tools' free cash flow was USD 90 million in FY2024."
    assert (lead.ties[0].formula, lead.ties[0].value) == ("140 - 50", 90e6)
    assert [each.metric.value for each in inputs] == [140, 50]


def test_an_answer_has_to_name_the_measure_and_the_year():
    question = "What was the operating margin in 2024?"
    assert left_out(question, "Operating income was $150 million in 2024.") == ["operating margin"]
    assert left_out(question, "The operating margin was 12.5% in 2023.") == ["2024"]
    assert left_out(question, "The operating margin was 15% in 2024.") == []
    assert left_out("Who founded Brindle?", "Its revenue is unknown.") == []
