"""How sentences become statements, and tables become facts."""

import pytest

from core.checking.figures.evidence import read
from core.checking.figures.statements import statements
from core.checking.figures.words import telling
from core.evidence.passages import text_excerpt


def said(sentence):
    return [
        (
            " ".join(word.text for word in telling(s.subject)),
            s.kind,
            s.quantity.number,
            s.period and s.period.year,
        )
        for s in statements(sentence)
    ]


def facts(text):
    found = read(text_excerpt(text)).facts
    return {(fact.line.name, fact.period and fact.period.year): fact.quantity.value for fact in found}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Sales rose 5% to $21 in 2019 from $20 a year earlier.",
            [("Sales", "change", 5, 2019), ("Sales", "level", 21, 2019), ("Sales", "level", 20, 2018)],
        ),
        (
            "Debt was $3 and $1 in 2019 and 2018, respectively.",
            [("Debt", "level", 3, 2019), ("Debt", "level", 1, 2018)],
        ),
        (
            "In 2019 rent was $3 while wages were $8, driven by hiring.",
            [("rent", "level", 3, 2019), ("wages", "level", 8, 2019)],
        ),
        ("Exports made up 40% of sales.", [("Exports", "share", 40, None)]),
    ],
)
def test_each_quantity_gets_its_subject_role_and_period(sentence, expected):
    assert said(sentence) == expected


def test_guidance_stays_with_its_own_sentence():
    found = read(text_excerpt("Sales were $5 million. We expect sales of $6 million.")).facts
    assert [fact.basis for fact in found] == [set(), {"guidance"}]


@pytest.mark.parametrize(
    "table",
    [
        "(in thousands)\n\n| | 2024 | 2023 |\n|---|---|---|\n| Rent | (5) | (4) |\n| Sales | 70 | 60 |",
        "| | | Year ended |\n|---|---|---|\n| | 2024 | 2023 |\n| | | (in thousands) |\n| Rent | (5) | (4) |\n"
        "| Sales | 70 | 60 |",
        "$'000\t2024\t2023\nRent\t-5\t-4\nSales\t70\t60",
        "(in thousands)\n2024 2023\nRent (5) (4)\nSales $ 70 $ 60",
        "<table><tr><th>In thousands</th><th colspan=2>2024</th><th colspan=2>2023</th></tr>"
        "<tr><td>Rent</td><td>(5</td><td>)</td><td>(4</td><td>)</td></tr>"
        "<tr><td>Sales</td><td>$</td><td>70</td><td>$</td><td>60</td></tr></table>",
    ],
)
def test_every_form_of_a_table_gives_the_same_facts(table):
    assert facts(table) == {
        ("Rent", 2024): -5e3,
        ("Rent", 2023): -4e3,
        ("Sales", 2024): 7e4,
        ("Sales", 2023): 6e4,
    }


def test_rows_without_values_are_not_taken_for_the_header():
    assert facts("| | 2024 |\n|---|---|\n| Rent | n/a |\n| Sales | 70 |") == {("Sales", 2024): 70}


def test_amounts_per_share_escape_the_tables_scale():
    table = "| In millions | 2024 |\n|---|---|\n| Net income | 70 |\n| Earnings per share | 1.25 |"
    assert facts(table) == {("Net income", 2024): 7e7, ("Earnings per share", 2024): 1.25}
