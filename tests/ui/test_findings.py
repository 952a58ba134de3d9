from core.ui.findings import figure_card
from core.ui.focus import Focus
from tests.tied_reports import cell, tie


def test_an_input_that_a_formula_uses_twice_is_listed_once():
    new, old = cell(0, 1), cell(0, 2)
    growth = tie("17.5%", new, old, old, formula=f"({new.printed} - {old.printed}) / {old.printed}")
    card = figure_card(growth, Focus(claim="c1", figure=0, fact=1), {})
    assert (card.count('class="fig"'), card.count('class="input"')) == (3, 2)
    assert card.count("aria-current") == 3
