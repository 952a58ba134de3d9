import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.agreement import written_like
from core.checking.stated import figures_in


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        (
            "Net income fell by $590 million, or 31%, in 2022.",
            [("$590 million", "change", -1), ("31%", "change", -1)],
        ),
        ("EPS rose to $1.54 in 2022 from $1.28.", [("$1.54", "to", 1), ("$1.28", "from", 1)]),
        ("Sales of $14.2bn were 5% lower.", [("$14.2bn", "level", 0), ("5%", "change", -1)]),
        ("The margin was 10.1%, not 15.0%.", [("10.1%", "level", 0)]),
        ("It closed on December 31, 2022.", []),
    ],
)
def test_a_figure_has_its_part_in_the_movement(text, figures):
    assert [(s.quantity.text, s.role, s.direction) for s in figures_in(text)] == figures


@given(st.lists(st.sampled_from(["rose", "to", "$4.1m", "12%", "in 2023", "from", ",", "1,438", "not"])))
def test_offsets_point_at_the_figure(words):
    text = " ".join(words)
    assert all(text[s.quantity.start : s.quantity.end] == s.quantity.text for s in figures_in(text))


@pytest.mark.parametrize(
    ("figure", "value", "right"),
    [
        ("$5,100 million", 1.5e9, "$1,500 million"),
        ("about 0.1x", 8.43, "8.4x"),
        ("$1.4 billion", 1.44e6, "$0.0014 billion"),
    ],
)
def test_the_right_value_is_written_as_the_claim_wrote_its_own(figure, value, right):
    assert written_like(figures_in(f"It was {figure}.")[0].quantity, value) == right
