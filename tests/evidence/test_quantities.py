import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.checking.agreement import agreement
from core.evidence.notation import notation
from core.evidence.quantities import cell_quantity, quantities, uses_decimal_comma

quick = settings(derandomize=True, max_examples=100, deadline=None)


def only(text):
    (quantity,) = quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,452.4 million", 1452.4e6, "$"),
        ("€4.6bn", 4.6e9, "EUR"),
        ("USD -7.6 million", -7.6e6, "USD"),
        ("$(33.5) million", -33.5e6, "$"),
        ("£120k", 120e3, "GBP"),
        ("1.234,5 million euros", 1234.5e6, "EUR"),
        ("₹1,20,000 crore", 1.2e12, "INR"),
        ("25 basis points", 0.25, "pp"),
        ("3 percentage points", 3, "pp"),
        ("12.5 per cent", 12.5, "%"),
        ("sales rose (5%)", 5, "%"),
        ("45 cents", 0.45, "$"),
        ("twenty-four bridges", 24, ""),
        ("half a million people", 5e5, ""),
        ("800 m", 800, "m"),
    ],
)
def test_a_quantity_is_read_with_its_sign_scale_and_unit(text, value, unit):
    assert (only(text).value, only(text).unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text", ["its 10-K", "COVID-19", "the 19th", "see Note 7", "one of them", "Other (1)"]
)
def test_digits_in_a_name_are_no_quantity(text):
    assert quantities(text) == []


def test_a_range_is_one_quantity_but_a_move_is_two():
    assert only("$28 to $30 million").upper == 30
    assert [quantity.value for quantity in quantities("from 5 to 7 million")] == [5e6, 7e6]


@given(
    st.integers(1, 10**12), st.sampled_from(["{}", "$ {}", "({})", "$({})", "( {} )", "-{}", "−{}", "{} (a)"])
)
@quick
def test_a_cell_is_negative_in_brackets_or_after_a_minus(tenths, form):
    cell = cell_quantity(form.format(f"{tenths / 10:,.1f}"))
    negative = form not in ("{}", "$ {}", "{} (a)")
    assert cell.number == pytest.approx(-tenths / 10 if negative else tenths / 10)


@given(st.integers(1, 10**10))
@quick
def test_decimal_commas_give_the_same_number(cents):
    continental = f"{cents / 100:,.2f}".translate(str.maketrans(",.", ".,"))
    assert uses_decimal_comma(continental)
    assert cell_quantity(continental, decimal_comma=True).number == pytest.approx(cents / 100)


@pytest.mark.parametrize(
    ("caption", "scale", "unit"),
    [
        ("(in thousands, except per share data)", 1e3, ""),
        ("€m", 1e6, "EUR"),
        ("$'000", 1e3, "$"),
        ("Rainfall (mm)", None, "mm"),
        ("after a $5 million charge", None, ""),
    ],
)
def test_a_caption_gives_scale_and_unit(caption, scale, unit):
    assert (notation(caption).scale, notation(caption).unit) == (scale, unit)


@pytest.mark.parametrize(
    ("claimed", "printed", "result"),
    [
        ("$4.6 billion", "$4,625 million", "agrees"),
        ("$4.7 billion", "$4,625 million", "differs"),
        ("$4,625 million", "$4.6 billion", "unclear"),
        ("about 300", "308", "agrees"),
        ("300", "308", "unclear"),
        ("over 300", "308", "agrees"),
        ("under 300", "308", "differs"),
        ("over 3", "308", "unclear"),
        ("under 300", "over 300", "differs"),
        ("€5 million", "$5 million", "differs"),
        ("€4.6 million", "$5 million", "unclear"),
        ("5%", "5 percentage points", "differs"),
        ("6.2 miles", "10 km", "agrees"),
    ],
)
def test_values_agree_to_the_precision_of_the_claim(claimed, printed, result):
    assert agreement(only(claimed), only(printed)) == result


@given(st.integers(1000, 10**7), st.integers(0, 3))
@quick
def test_any_rounding_agrees_and_two_steps_away_does_not(millions, places):
    source = only(f"${millions:,} million")
    rounded = round(millions / 1000, places)
    assert agreement(only(f"${rounded:.{places}f} billion"), source) == "agrees"
    if places:
        assert agreement(only(f"${rounded + 2 / 10**places:.{places}f} billion"), source) != "agrees"
