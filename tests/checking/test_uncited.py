import pytest

from core.checking.uncited import stray_figures

CHECKED = ["Revenue rose 11.2% to $412.6 million in 2024."]


@pytest.mark.parametrize(
    "text",
    [
        "Outlook 2025-2030",
        "What about 2025?",
        "No data for 31 December 2023, Q3 FY25 or the 52-week range",
        "Form 10-K and the S&P 500",
        "Why did revenue rise 11% to $413 million?",
    ],
)
def test_dates_names_and_checked_figures_pass(text):
    assert stray_figures(text, CHECKED) == []


@pytest.mark.parametrize("figure", ["45%", "$412.6 billion", "2,000", "$2024"])
def test_any_other_figure_is_found(figure):
    assert stray_figures(f"Sales of {figure} in 2024", CHECKED) == [figure]
