from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.facts import facts_of, grid_of
from core.evidence.passages import cut, text_excerpt
from core.schemas.evidence import Block, Excerpt, Grid, Reading, Source, Tag
from core.sources.reading.tables import table_block
from tests.documents import document

COVER = "# Alder Mills Inc. Annual Report\n\nFor the year ended December 31, 2024\n\n"
SOURCE = Source(id="s", title="s", kind="file")


def table(caption, header, *rows):
    lines = [header, "|".join(["---"] * (header.count("|") + 1)), *rows]
    return f"{caption}\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"


def facts_in(read):
    return [fact for p in read.passages for fact in facts_of(Excerpt(passage=p, source=read.source))]


def by_number(text):
    return {fact.printed: fact for fact in facts_in(document(text))}


def test_a_scale_reaches_money_and_shares_but_not_rates_counts_or_amounts_per_share():
    facts = facts_in(
        document(
            table(
                "(dollars in millions, shares in thousands, except per share data)",
                "| 2024",
                "Net sales | $1,200",
                "Interest | (35)",
                "Margin | 12.5%",
                "Diluted earnings per share | 1.57",
                "Shares used in earnings per share | 950",
                "Number of mills | 14",
                "Proceeds from shares sold to employees | 9",
            )
        )
    )
    assert [(fact.value, fact.unit) for fact in facts] == [
        (1.2e9, "$"),
        (-35e6, "$"),
        (12.5, "%"),
        (1.57, "$"),
        (950e3, ""),
        (14, ""),
        (9e6, "$"),
    ]


def test_a_number_with_cents_among_rounded_sums_is_not_scaled():
    rows = ["Net income | $169 | $3,582", "Restructuring | 0.09 | 0.10", "Connections ('000) | 918 | 915"]
    facts = by_number(table("(dollars in millions)", "| 2024 | 2023", *rows))
    assert (facts["0.09"].value, facts["918"].value, facts["918"].unit) == (0.09, 918e3, "")


def test_a_reconciliation_per_share_is_not_scaled_and_a_rows_words_name_no_currency():
    rows = ("Earnings per share | $0.62", "Tax effects | 0.29", "Gain on yen debt | 191")
    facts = by_number(table("(In millions)", "| 2024", *rows))
    assert (facts["0.29"].value, facts["191"].unit) == (0.29, "$")


def test_a_number_in_the_sentence_that_introduces_a_table_is_a_fact():
    facts = by_number(
        table("We employed 1,640 people, as follows:", "| 2024", "Sales | 350", "Other | 1,290")
    )
    assert facts["1,640"].span and facts["350"].at


def test_one_columns_scale_does_not_reach_another_through_a_caption_that_quotes_it():
    header = "Name | Price ($) | Value ($ million)"
    facts = by_number(table('Query: SELECT x AS "Value ($ million)"', header, "Alder | 1.3 | 4.6"))
    assert (facts["1.3"].value, facts["4.6"].value) == (1.3, 4.6e6)


def test_a_sign_on_the_first_row_holds_for_its_column_and_a_change_has_the_later_period():
    facts = by_number(
        table(
            "(in thousands)", "| 2024 | 2023 | Change", "Timber | $110 | $100 | 10%", "Paper | 57 | 60 | (5)"
        )
    )
    assert (facts["57"].value, facts["57"].unit) == (57e3, "$")
    assert (facts["(5)"].value, facts["(5)"].unit, facts["(5)"].period.year) == (-5, "%", 2024)


def test_a_heading_inside_a_table_names_its_rows_and_its_bare_subtotal():
    rows = ["Deferred tax liabilities: |", "Inventories | 12", "Leases | 30", "| 42", "Net position | 7"]
    facts = by_number(table("Taxes", "| 2024", *rows))
    assert facts["12"].headings[-1] == "Deferred tax liabilities:"
    assert facts["42"].label == "Total Deferred tax liabilities"
    assert facts["7"].headings == ("Taxes",)


def test_a_movement_lies_between_the_balances_above_and_below_it():
    rows = ["Balance at January 1, 2024 | 100", "Net income | 25", "Balance at December 31, 2024 | 125"]
    periods = [fact.period for fact in facts_in(document(COVER + table("Equity", "| Total", *rows)))]
    assert [(p.end, p.months) for p in periods] == [
        (date(2023, 12, 31), 0),
        (date(2024, 12, 31), 12),
        (date(2024, 12, 31), 0),
    ]


def test_a_movement_may_stand_between_two_columns_of_balances():
    facts = by_number(
        table("Goodwill", "| March 31, 2024 | Acquired | June 30, 2024", "Timber | 90 | 5 | 95")
    )
    assert [facts[number].period.months for number in ("90", "5", "95")] == [0, 3, 0]


def test_a_balance_sheet_holds_instants_and_a_due_date_is_no_period():
    facts = by_number(COVER + table("## Balance Sheets", "| 2024", "Notes due 2031 | 500"))
    assert (facts["500"].period.end, facts["500"].period.months) == (date(2024, 12, 31), 0)


def test_a_date_of_publication_is_not_lent_to_the_years_in_a_table():
    facts = by_number(table("Updated on March 3, 2026", "Year | Price", "1960 | 1.6", "1961 | 1.5"))
    assert (facts["1.6"].period.year, facts["1.6"].period.end) == (1960, None)


@pytest.mark.parametrize(
    ("caption", "label", "basis"),
    [
        ("Reconciliation of non-GAAP measures", "Operating income", ""),
        ("Reconciliation of non-GAAP measures", "Adjusted operating income", "adjusted"),
        ("Outlook", "Adjusted EPS", "guidance"),
        ("Pro forma results", "Revenue", "pro forma"),
        ("Prices in real 2010 US dollars\n\n(available in nominal and real dollars)", "Tin", "real terms"),
        ("Prices in nominal US dollars\n\n(available in nominal and real dollars)", "Tin", ""),
        ("Investments", "Adjusted cost basis", ""),
    ],
)
def test_the_basis_comes_from_the_words_that_govern_the_cell(caption, label, basis):
    assert by_number(table(caption, "| 2025", f"{label} | 4.5"))["4.5"].basis == basis


def test_a_part_is_known_by_adding_up_to_the_revenue_or_by_a_revenue_of_its_own():
    facts = by_number(
        COVER
        + table("## Beams and Boards", "| 2024", "Revenues | $450", "Operating income | 41")
        + table("## Sales", "| 2024", "Nordics | $700", "Baltics | 300", "Total | 1,000")
        + table("## Markets", "| 2024", "Sweden | $520", "Norway | 180", "Total Nordics sales | 700")
        + table("## Staff costs", "| 2024", "Nordics | $70", "Baltics | 30", "Other | 5", "Total | 105")
        + table(
            "## Consolidated Statements of Income", "| 2024", "Revenues | $1,000", "Operating income | 95"
        )
        + "## Review\n\nBaltics revenue rose 8%. Profit rose 9%, led by Nordics."
    )
    scopes = {number: facts[number].scope for number in ("41", "30", "5", "105", "95", "8%", "9%")}
    assert facts["180"].scope == "Norway"
    assert scopes == {
        "41": "Beams and Boards",
        "30": "Baltics",
        "5": "Other",
        "105": "",
        "95": "",
        "8%": "Baltics",
        "9%": "",
    }


@pytest.mark.parametrize(
    ("sentence", "years"),
    [
        ("Sales were $5 million in 2024 and $4 million in 2023.", [2024, 2023]),
        ("In 2024 and 2023 sales were $5 million and $4 million, respectively.", [2024, 2023]),
        ("Sales were $4 million and $5 million in 2023 and 2024.", [2023, 2024]),
        ("In 2024 sales rose 25% to $5 million, compared with $4 million.", [2024, 2024, None]),
        ("Sales rose 25% to $5 million, compared to $4 million in fiscal 2023.", [None, None, 2023]),
        ("Sales rose from $4 million to $5 million in 2024.", [None, 2024]),
        ("See Note 7 on page 12, of March 3, 2024, or call 212-555-0100.", []),
    ],
)
def test_a_number_in_prose_has_a_period_only_where_its_sentence_makes_it_plain(sentence, years):
    facts = facts_of(text_excerpt(sentence))
    assert [fact.period and fact.period.year for fact in facts] == years
    assert all(sentence[slice(*fact.span)] == fact.printed and fact.label == sentence for fact in facts)


def test_an_uncut_text_gives_its_prose_and_its_table_with_a_header_of_several_rows():
    text = table(
        "We ran 3 mills. Sales were (in millions):",
        "| | Years Ended June 30,",
        "| 2019 | 2018",
        "Sales | $5 | $4",
    )
    excerpt = text_excerpt(text)
    mills, sales, _ = facts_of(excerpt)
    assert (mills.value, sales.value, sales.period.end) == (3, 5e6, date(2019, 6, 30))
    assert grid_of(excerpt.passage).rows[sales.at[0]][sales.at[1]] == "$5"


def test_each_part_of_a_long_grid_keeps_its_section_currency_tags_and_addresses():
    rows = [("Costs:", ""), ("Wages", "$5"), *((f"Cost of mill number {n}", str(n)) for n in range(200))]
    grid = Grid(
        caption=("(in millions)",),
        columns=("", "2024"),
        rows=tuple(rows),
        tags=(Tag(at=(201, 1), concept="last"),),
        sheet_rows=tuple(range(2, 204)),
        sheet_columns=("A", "C"),
    )
    read = cut(Reading(source=SOURCE, blocks=(table_block(grid),)))
    facts = facts_in(read)
    assert len(read.passages) > 2 and len(facts) == 201
    last = facts[-1]
    assert (last.value, last.unit, last.cell, last.concept, last.headings[-1]) == (
        199e6,
        "$",
        "C203",
        "last",
        "Costs:",
    )


def test_hidden_and_scanned_text_has_passages_of_its_own_and_its_facts_say_so():
    blocks = (Block(text="Fee $1."), Block(text="Fee $2.", hidden=True), Block(text="Fee $3.", ocr=True))
    seen, hidden, scanned = facts_in(cut(Reading(source=SOURCE, blocks=blocks)))
    assert (seen.caveat, seen.hidden, hidden.hidden, scanned.hidden) == ("", False, True, False)
    assert "hidden" in hidden.caveat and "OCR" in scanned.caveat


CELLS = [
    "",
    "—",
    "2024",
    "$5",
    "(1)",
    "7%",
    "Total",
    "Change",
    "June 30,",
    "Balance at May 1, 2024",
    "(in millions)",
]


@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), min_size=1, max_size=6))
def test_every_fact_of_any_table_points_at_the_cell_that_prints_it(rows):
    read = document(COVER + table("Sales", "| 2024 | |", *(" | ".join(row) for row in rows)))
    for passage in read.passages:
        for fact in facts_of(Excerpt(passage=passage, source=read.source)):
            assert fact.span or grid_of(passage).rows[fact.at[0]][fact.at[1]] == fact.printed
