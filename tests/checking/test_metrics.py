import pytest

from core.checking.metrics import base_value, candidate_figures, check_metric, find_conflicts
from core.evidence.passages import text_excerpt
from core.schemas.claims import Citation, Metric

RESULTS = text_excerpt(
    """Harbor Tools, in millions of US dollars

| | 2024 | 2023 |
|---|---|---|
| Revenue | 412.6 | 380.0 |
| Capital spending | (46.2) | (40.1) |
| Adjusted EBITDA | 58.0 | 51.0 |
| Diluted earnings per share | 2.01 | 1.09 |
| Operating margin | 12.5% | 11.0% |"""
)


def metric(name="Revenue", value=412.6, unit="USD million", period="FY2024", source="a", **more):
    citations = (Citation(passage_id=source, source_id=source, quote=""),)
    fields = {"entity": "Harbor Tools", "citations": citations} | more
    return Metric(name=name, value=value, unit=unit, period=period, **fields)


@pytest.mark.parametrize(
    ("row", "status"),
    [
        (metric(), "match"),
        (metric(value=0.41, unit="$bn"), "match"),
        (metric(value=412_600_000, unit="USD"), "match"),
        (metric(entity="N/A"), "match"),
        (metric(basis="as reported"), "match"),
        (metric("Capex", 46.2), "match"),
        (metric("EBITDA", 58, basis="adjusted"), "match"),
        (metric("Diluted EPS", 2.01, "USD per share"), "match"),
        (metric("Operating margin", 12.5, "percent"), "match"),
        (metric("Revenue growth (YoY)", 8.6, "%"), "match"),
        (metric("Revenue growth", 8.6, "%", "FY2023-FY2024"), "match"),
        (metric("EBITDA", 58), "mismatch"),
        (metric(period="2023"), "mismatch"),
        (metric(unit="USD billion"), "mismatch"),
        (metric(unit="EUR million"), "mismatch"),
        (metric(entity="Summit Foods"), "unconfirmed"),
        (metric(value=float("nan")), "unconfirmed"),
    ],
)
def test_a_row_is_checked_like_a_claim(row, status):
    check = check_metric(row, [RESULTS])
    assert check.status == status, check.reason


def test_every_candidate_passes_the_check():
    found = candidate_figures(RESULTS)
    assert len(found) == 10
    assert (found[2].name, base_value(found[2]), found[2].period) == ("Capital spending", -46.2e6, "2024")
    assert {check_metric(candidate, [RESULTS]).status for candidate in found} == {"match"}


def test_two_sources_that_differ_are_a_conflict():
    sides = (metric(), metric("Net sales", 0.45, "$ billion", "2024", "b", entity="Harbor Tools, Inc."))
    assert [conflict.sides for conflict in find_conflicts(sides)] == [sides]


@pytest.mark.parametrize(
    "other",
    [
        metric(value=0.41, unit="USD billion", source="b"),
        metric(value=410, source="b"),
        metric(value=450, period="2023", source="b"),
        metric(value=450, period="Q4 2024", source="b"),
        metric(value=450, basis="pro forma", source="b"),
        metric(value=450, unit="EUR million", source="b"),
        metric(value=450, entity="Summit Foods", source="b"),
        metric(value=450),
    ],
)
def test_rounding_or_another_subject_is_no_conflict(other):
    assert find_conflicts([metric(), other]) == []
