import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.lookup import ties_by_value
from core.checking.working import without_latex
from core.evidence.passages import text_excerpt

TABLE = text_excerpt("""Statements of income (in millions of dollars)

| | 2024 | 2023 |
| --- | --- | --- |
| Net sales | $8,189 | $7,682 |
| Operating income | 1,238 | 1,112 |
""")


def outcomes(text):
    return [tie.outcome for tie in ties_by_value(without_latex(text), [TABLE])]


@pytest.mark.parametrize(
    "working",
    [
        "Operating margin = 1,238 / 8,189 = 15.1%",
        "Operating margin = $1,238 / $8,189 = 0.151",
        "Operating margin = 1,238/8,189 ≈ 15.1%",
        "Margin: ($1,238 million / $8,189 million) x 100 = 15.12%",
        "Sales growth = (8,189 - 7,682) / 7,682 = 507 / 7,682 = 6.6%",
        r"\[ \text{Margin} = \frac{1{,}238}{8{,}189} \times 100 \approx 15.1\% \]",
        r"$$\text{Growth} = \frac{8,189 - 7,682}{7,682} = 0.066$$",
    ],
)
def test_right_working_on_the_sources_numbers_is_tied(working):
    assert set(outcomes(working)) == {"tied"}


def test_wrong_arithmetic_is_wrong_with_the_right_result():
    *inputs, result = ties_by_value("Operating margin = 1,238 / 8,189 = 17.1%", [TABLE])
    assert [tie.outcome for tie in inputs] == ["tied", "tied"]
    assert (result.outcome, result.right) == ("wrong", "15.1%")


def test_right_arithmetic_on_an_invented_input_is_not_confirmed():
    assert outcomes("Operating margin = 1,638 / 8,189 = 20.0%")[-1] != "tied"


@given(st.lists(st.sampled_from([*"=≈/×-+()^ ", "1,238", "0", "8.5%", "$4m", "f9", r"\frac{", "}", "{"])))
def test_any_line_of_symbols_gets_a_tie_for_each_figure(pieces):
    text = without_latex(" ".join(pieces))
    assert all(text[tie.start : tie.end] == tie.figure for tie in ties_by_value(text, [TABLE]))


def test_the_end_of_a_sum_is_not_taken_for_the_whole():
    assert outcomes("Sales of 8,189 + rent of 20 + 5 = 8,214")[-1] != "wrong"
