import pytest

from core.checking.formulas import Formula, work_out
from core.schemas.claims import Metric
from core.schemas.errors import FootnoteError

METRICS = [
    Metric(entity=entity, name=name, value=value, unit=unit, period=period, figures="match")
    for entity, name, value, unit, period in [
        ("Acme", "revenue", 400, "USD million", "2024"),
        ("Acme", "profit", 50, "$ million", "2024"),
        ("Acme", "margin", 12.5, "%", "2024"),
        ("Acme", "margin", 10, "%", "2023"),
        ("Acme", "revenue", 320, "USD million", "2023"),
        ("Euro area", "exchange rate", 0.9, "EUR per USD", "2024"),
        ("Bolt", "revenue", 270, "€ million", "2024"),
        ("Acme", "staff", 2000, "employees", "2024"),
    ]
]


def result(formula, unit, entity="Acme", period="2024", name="measure"):
    return work_out(Formula(entity, name, formula, unit, period, "chosen"), METRICS)[0].value


@pytest.mark.parametrize(
    ("formula", "unit", "value"),
    [
        ("m2 / m1", "%", 12.5),
        ("round(M2 / M1 * 100, 1)", "%", 12.5),
        ("m1 * m3", "USD million", 50),
        ("m1 * m3 / 100", "USD million", 50),
        ("(m3 - m4) / m4", "%", 25),
        ("m2 / m1 - m4", "percentage points", 2.5),
        ("(m3 - m4) * 100", "basis points", 250),
        ("100 - m3", "%", 87.5),
        ("m1 / m5 - 1", "% YOY", 25),
        ("m1 / m5 * 100", "index", 125),
        ("m1 * m6", "EUR million", 360),
        ("m1 + m7 / m6", "USD billion", 0.7),
        ("m1 / m8", "USD per employee", 200_000),
    ],
)
def test_percentages_scales_and_currencies_come_out_right_however_they_are_written(formula, unit, value):
    assert result(formula, unit) == pytest.approx(value)


@pytest.mark.parametrize(
    ("formula", "unit", "labels", "why"),
    [
        ("m1 / m6", "EUR million", {}, "the right way round"),
        ("m2 + m7", "$ million", {}, "mixes EUR and USD"),
        ("m1 / m2", "USD million", {}, "cannot give a result in USD million"),
        ("m1 - m5", "%", {}, "cannot give a result in %"),
        ("m1 * 0 + 25", "USD", {}, "cannot give"),
        ("round(m2 / m1, 1) * 100", "%", {}, "rounds"),
        ("m2 / m1", "%", {"entity": "Bolt"}, "figures of Acme, not of Bolt"),
        ("m5", "USD million", {}, "for 2023, not for 2024"),
        ("m1 / m5 - 1", "%", {"period": "FY2023"}, "not for FY2023"),
        ("m2 / m1", "%", {"name": "margin on sales of $900 million"}, "name holds a figure"),
    ],
)
def test_a_result_that_its_inputs_cannot_give_is_refused(formula, unit, labels, why):
    with pytest.raises(FootnoteError, match=why):
        result(formula, unit, **labels)


def test_the_working_names_any_other_entity_whose_figure_it_uses():
    metric, _ = work_out(Formula("Acme", "lead", "m1 - m7 / m6", "USD million", "2024", "chosen"), METRICS)
    assert metric.formula.startswith("[revenue 2024: USD 400 million] - [Bolt revenue 2024: €270 million]")


@pytest.mark.parametrize("period", ["2024", "FY2023 to FY2024", "2023-24", "2024 vs 2023", ""])
def test_a_change_may_name_its_period_in_any_way(period):
    assert result("m1 / m5 - 1", "%", period=period, name="1-year growth") == 25
