import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.checking.calculator import calculate
from core.schemas.errors import FootnoteError


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("(1,452.4 − 1,146.2) ÷ 2", 153.1),
        ("(m1 / m2) ^ (1 / 2) - 1", 1),
        ("2 * 3 ^ 2", 18),
        ("avg(m1, m2) + abs(-1)", 6),
    ],
)
def test_arithmetic_is_worked_out(formula, result):
    assert calculate(formula, {"m1": 8, "m2": 2}) == pytest.approx(result)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1 / 0", "divides by zero"),
        ("9 ^ 9 ^ 9", "no finite result"),
        ("(-8) ^ 0.5", "no finite result"),
        ("m9 + 1", "m9"),
        ("open('x')", "not arithmetic"),
        ("(1).real", "not arithmetic"),
        ("max(1,452)", "ambiguous"),
        ("", "not arithmetic"),
        ("1+" * 300 + "1", "longer than"),
    ],
)
def test_anything_else_is_refused_with_its_cause(formula, cause):
    with pytest.raises(FootnoteError, match=cause):
        calculate(formula, {})


@given(st.floats(-1e12, 1e12), st.floats(1, 1e12))
@settings(derandomize=True, deadline=None)
def test_numbers_written_out_give_the_same_result_as_inputs(a, b):
    assert calculate(f"({a} - {b}) / {b}", {}) == calculate("(a - b) / b", {"a": a, "b": b}) == (a - b) / b
