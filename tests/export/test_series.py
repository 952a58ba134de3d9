import pytest

from core.export.series import chartable
from core.schemas.claims import Metric


def revenue(period, value=1, **changes):
    fields = {"entity": "Alder", "name": "Revenue", "unit": "USD million", "verdict": "verified"}
    return Metric(period=period, value=value, **fields | changes)


@pytest.mark.parametrize(
    "stranger",
    [
        revenue("2024", verdict="unverified"),
        revenue("2024", verdict="needs_context"),
        revenue("2024", unit="EUR million"),
        revenue("2024", unit="USD billion"),
        revenue("2024", basis="guidance"),
        revenue("2024", name="Net income"),
        revenue("Q4 2024"),
    ],
)
def test_a_chart_holds_only_verified_figures_of_one_kind(stranger):
    series = revenue("2022"), revenue("2023")
    assert [chart.points for chart in chartable([*series, stranger])] == [series]


def test_a_disputed_point_is_left_out_and_a_repeated_one_drawn_once():
    metrics = [revenue("2022"), revenue("2022"), revenue("2023"), revenue("2024", 5), revenue("2024", 6)]
    assert [point.period for point in chartable(metrics)[0].points] == ["2022", "2023"]


@pytest.mark.parametrize(
    "periods",
    [
        ["Q3 2023", "Q4 2023", "Q1 2024"],
        ["FY2022", "2023", "fiscal 2024"],
        ["December 2023", "March 2024", "April 2024"],
        ["2024-02-09", "2024-02-10", "2024-11-01"],
    ],
)
def test_periods_run_in_order_of_time(periods):
    (chart,) = chartable(revenue(period) for period in reversed(periods))
    assert [point.period for point in chart.points] == periods
