import re

from core.schemas.claims import Figure
from core.schemas.evidence import Passage
from core.ui.highlight import highlighted

TABLE = "In millions\n\n| | 2024 | 2023 |\n|---|---|---|\n| Sales | 52 | 5 |\n| Costs | 5 | 40 |"


def passage(text, table=None):
    return Passage(id="p", source_id="s", text=text, table=table)


def figure(support, printed, passage_id="p"):
    return Figure(text=printed, status="match", passage_id=passage_id, support=support, printed=printed)


def supporting_rows(html):
    return re.findall(r'<tr class="supports"><td>(\w+)', html)


def test_the_quotation_is_marked_even_across_a_line_break():
    html = highlighted(passage("It rained. Sales rose\nsharply. Then <b> fell."), ["Sales rose sharply."], [])
    assert "It rained. <mark>Sales rose\nsharply.</mark> Then &lt;b&gt; fell." in html


def test_a_figure_is_marked_only_as_a_whole_number_of_its_own_sentence():
    sentence = "In 2015 it grew 5.2%, with 5 plants."
    html = highlighted(passage(f"It had 5 owners. {sentence}"), [], [figure(sentence, "5")])
    assert 'It had 5 owners. <mark>In 2015 it grew 5.2%, with </mark><mark class="figure">5</mark>' in html


def test_a_figure_marks_its_cell_in_its_own_row():
    html = highlighted(
        passage("Sales 52 5\nCosts 5 40", TABLE), ["Costs 5 40"], [figure("| Sales | 52 | 5 |", "5")]
    )
    assert supporting_rows(html) == ["Sales"]
    assert '<td>52</td><td><mark class="figure">5</mark></td>' in html
    assert html.count("<mark") == 1
    assert "In millions" in html


def test_without_a_figure_the_quoted_row_is_marked():
    elsewhere = figure("| Sales | 52 | 5 |", "52", passage_id="another")
    html = highlighted(passage("Sales 52 5\nCosts 5 40", TABLE), ["Costs 5 40"], [elsewhere])
    assert supporting_rows(html) == ["Costs"]
