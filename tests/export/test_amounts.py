import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.checking.calculator import calculate
from core.export.amounts import amount, period
from core.export.untied import metric_claim, with_ties
from core.export.workings import in_numbers, terms
from tests.reports import REVENUE, claim, metric, sample_report
from tests.tied_reports import cell, margin, tie


@pytest.mark.parametrize(
    ("value", "unit", "quote", "shown"),
    [
        (0.0004, "USD", "par value of $0.0004", "$0.0004"),
        (1.5, "USD", "", "$1.50"),
        (31, "%", "a margin of 31.0% on 310 units", "31.0%"),
        (351, "$ million", "Revenue 412.6 351.0", "$351.0 million"),
        (-1438, "EUR million", "(1,438)", "−€1,438 million"),
        (2.5, "CHF bn", "", "CHF 2.5 billion"),
        (2.3, "x", "", "2.3x"),
        (12000, "employees", "", "12,000 employees"),
    ],
)
def test_a_value_is_written_as_an_analyst_would_at_its_sources_precision(value, unit, quote, shown):
    cited = REVENUE.model_copy(update={"quote": quote})
    assert amount(metric("A", "B", value, "2024", cited, unit=unit)) == shown


@pytest.mark.parametrize(("figure", "shown"), [("10.1%", "10.1%"), ("10%", "10%"), ("a tenth", "10.11%")])
def test_a_derived_value_is_rounded_as_the_report_rounds_it(figure, shown):
    worked = margin(figure, 1)
    assert (
        amount(metric("A", "B", worked.value, "", REVENUE, unit="%", formula=worked.formula, ties=(worked,)))
        == shown
    )


def test_a_year_is_spelt_as_the_text_spells_it():
    cited = sample_report().metrics[0].citations
    report = sample_report(summary=(claim("c", "Sales rose in FY2024.", *cited),))
    assert period(report.metrics[0], report) == "FY2024"


def test_figures_and_metrics_of_the_last_release_open_at_their_cells():
    report = sample_report()
    stated = with_ties(report.summary[0], report.excerpts)
    [figure] = stated.ties
    assert (stated.text[figure.start : figure.end], figure.facts[0].at) == ("$412.6 million", (0, 1))
    assert [metric_claim(m, report.excerpts).ties[0].facts[0].at for m in report.metrics[1:3]] == [
        (0, 2),
        (1, 1),
    ]


@given(st.lists(st.sampled_from(["5", "15", "5.2", "1,005", "(5)", "$5", "5%"]), min_size=1, max_size=5))
def test_each_input_of_a_formula_is_found_in_order_and_no_constant_is_taken_for_one(printed):
    facts = [cell(0, 1).model_copy(update={"printed": text}) for text in printed]
    found = terms(tie("1", *facts, formula=" - ".join(printed) + " * 365 / 0.55"))
    assert [term for term in found if isinstance(term, int)] == list(range(len(printed)))
    assert found[-1] == " * 365 / 0.55"


@given(
    st.lists(
        st.tuples(st.sampled_from([" + ", " - ", " * ", " / "]), st.sampled_from(["{}", "-{}", "abs({})"])),
        min_size=3,
        max_size=3,
    ),
    st.permutations([(0, 1), (1, 2), (1, 3)]),
)
def test_a_formula_keeps_its_value_when_its_signs_are_tidied(steps, places):
    facts = [cell(*at) for at in places]
    shape = "7" + "".join(operator + form for operator, form in steps)
    written = in_numbers(tie("1", *facts, formula=shape.format(*(fact.printed for fact in facts))))
    assert "(" not in written
    assert calculate(written, {}) == pytest.approx(
        calculate(shape.format(*(f"({f.value / 1e6})" for f in facts)), {})
    )


def test_an_outflow_is_shown_subtracted():
    for formula in ("412.6 + (30.5)", "412.6 - -(30.5)", "412.6 - abs((30.5))"):
        assert in_numbers(tie("1", cell(0, 1), cell(1, 2), formula=formula)) == "412.6 − 30.5"
