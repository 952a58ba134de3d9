from datetime import date

import pytest

from core.evidence.particulars import particulars_of
from core.evidence.passages import cut
from core.sources.files import read_file

SEC = "SECURITIES AND EXCHANGE COMMISSION\n\n{}\n\nAlder Robotics Corp\n\n(Exact name of registrant)"


@pytest.mark.parametrize(
    ("cover", "form", "end"),
    [
        (
            SEC.format("FORM 10-K\n\nANNUAL REPORT For the fiscal year ended May 31, 2023"),
            "10-K",
            date(2023, 5, 31),
        ),
        (SEC.format("Form 10‑Q\n\nFor the quarterly period ended June 30, 2023"), "10-Q", date(2023, 6, 30)),
        (SEC.format("FORM 8-K\n\nDate of earliest event reported: May 3, 2023"), "8-K", date(2023, 5, 3)),
        (
            "# Alder Robotics Reports Second Quarter Results\n\nAugust 30, 2023. Sales rose in the quarter "
            "ended July 31, 2023. See our Form 10-K.",
            "Earnings release",
            date(2023, 7, 31),
        ),
        (
            "# Alder Robotics Reports Second Quarter Results\n\nAugust 30, 2023. Sales rose.\n\n"
            "| | July 31, 2022 | July 31, 2023 |\n|---|---|---|\n| Cash | 12 | 14 |",
            "Earnings release",
            date(2023, 7, 31),
        ),
        (
            "# Notes on the market\n\nOne maker's Form 10-K for the year ended May 31, 2023 says little.",
            "",
            None,
        ),
    ],
)
def test_the_form_and_period_are_the_covers_own(cover, form, end):
    found = particulars_of(cut(read_file("file.md", cover.encode())))
    assert (found.form, found.period_end) == (form, end)
