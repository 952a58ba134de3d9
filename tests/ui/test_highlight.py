import re

from core.evidence.facts import facts_of
from core.schemas.evidence import Excerpt, Grid, Passage, Source
from core.ui.highlight import highlighted

TABLE = "In millions\n\n| | 2024 | 2023 |\n|---|---|---|\n| Sales | 52 | 5 |\n| Costs | 5 | 40 |"


def excerpt(text, **fields):
    source = Source(id="s", title="costs.xlsx", kind="file")
    return Excerpt(passage=Passage(id="p", source_id="s", text=text, **fields), source=source)


def supporting_rows(html):
    return re.findall(r'<tr class="supports"><td>(\w+)', html)


def test_the_quotation_is_marked_even_across_a_line_break():
    html = highlighted(excerpt("It rained. Sales rose\nsharply. Then <b> fell."), ["Sales rose sharply."], [])
    assert "It rained. <mark>Sales rose\nsharply.</mark> Then &lt;b&gt; fell." in html


def test_a_figure_is_marked_in_its_own_sentence():
    cited = excerpt("It had 15 owners. In 2015 it grew 5.2%, with 15 plants.")
    html = highlighted(cited, [], facts_of(cited)[-1:])
    assert 'It had 15 owners. <mark>In 2015 it grew 5.2%, with </mark><mark class="figure">15</mark>' in html


def test_a_fact_marks_its_cell_and_not_the_quoted_row_or_an_equal_number():
    cited = excerpt("Sales 52 5\nCosts 5 40", table=TABLE)
    html = highlighted(cited, ["Costs 5 40"], [fact for fact in facts_of(cited) if fact.at == (0, 2)])
    assert supporting_rows(html) == ["Sales"]
    assert '52</td><td class="number"><mark class="figure">5</mark></td>' in html
    assert html.count("<mark") == 1
    assert "In millions" in html


def test_without_a_fact_the_quoted_row_is_marked():
    html = highlighted(excerpt("Sales 52 5\nCosts 5 40", table=TABLE), ["Costs 5 40"], [])
    assert supporting_rows(html) == ["Costs"]


def test_a_sheet_is_not_named_again_and_shows_its_own_letters_and_numbers():
    grid = Grid(
        caption=("Budget", "In euros"),
        columns=("Item", "Cost"),
        rows=(("Rent", "12"),),
        sheet_rows=(7,),
        sheet_columns=("A", "D"),
    )
    html = highlighted(excerpt("Rent 12", grid=grid, headings=("Budget",)), [], [])
    assert "Budget" not in html
    assert re.findall(r'"address">(\w+)', html) == ["A", "D", "7"]
