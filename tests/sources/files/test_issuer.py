from datetime import date

import pytest

from tests.documents import document

COVER = "Alder Mills Inc.\n\n(Exact name of registrant as specified in its charter)\n\n"


@pytest.mark.parametrize(
    ("text", "issuer"),
    [
        (COVER, "Alder Mills Inc."),
        (COVER.upper(), "Alder Mills Inc."),
        (COVER.replace("Alder Mills Inc.", "AKM PAPERCO PLC") + "PaperCo makes paper.", "AKM PaperCo plc"),
        ("# Alder Mills Reports Fourth Quarter Results", "Alder Mills"),
        ("# Birch Holdings plc Annual Report 2024", "Birch Holdings plc"),
        ("# Consolidated Financial Statements", None),
        ("# Timber market note\n\nAlder Mills Inc. (NYSE: ALD) and Birch plc (LSE: BIR) compete.", None),
    ],
)
def test_the_issuer_is_taken_only_from_a_cover_or_a_reports_title(text, issuer):
    assert document(text).source.entity == issuer


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("For the fiscal year ended January 28, 2023", date(2023, 1, 28)),
        ("For the financial year ended 31 March 2024", date(2024, 3, 31)),
        (
            "For the quarterly period ended December 31, 2022. See the year ended June 30, 2022.",
            date(2023, 6, 30),
        ),
        ("For the fiscal year ended February 31, 2023", None),
        ("We sell timber.", None),
    ],
)
def test_the_fiscal_year_end_is_that_of_the_year_reported_on(text, end):
    assert document(COVER + text).source.fiscal_year_end == end
