import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.export.csv import claims_csv, draft_csv, metrics_csv, sources_csv
from core.export.formats import FORMATS, SITE_TABLE, formats_for
from tests.reports import REVENUE, hostile_report, metric, sample_report, site_report
from tests.tied_reports import sample_draft, tied_report


def records(content):
    assert content.startswith(b"\xef\xbb\xbf"), "Excel needs the mark to read UTF-8"
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"), newline="")))


def test_metrics_keep_accents_numbers_verdicts_and_both_sides_of_a_conflict():
    rows = records(metrics_csv(sample_report()))
    assert [row["value"] for row in rows] == ["412.6", "351", "-18.2", "17.5", "298", "12", "305"]
    assert (rows[5]["entity"], rows[5]["verdict"]) == ("Bjørk Systèmes", "unverified")
    assert (rows[0]["source"], rows[0]["page"]) == ("alder-annual-report-2024.pdf", "41")
    assert [row["value"] for row in rows if row["conflict"]] == ["298", "305"]


@pytest.mark.parametrize(
    ("value", "text"), [(0.1 + 0.2, "0.3"), (-2.5e12, "-2500000000000"), (3.6e-05, "0.000036")]
)
def test_a_number_is_written_plainly(value, text):
    report = sample_report(metrics=(metric("A", "B", value, "2024", REVENUE),), conflicts=())
    assert records(metrics_csv(report))[0]["value"] == text


def test_claims_say_where_they_stand_and_a_judgement_is_not_verified():
    rows = records(claims_csv(sample_report()))
    assert len(rows) == 12
    verdicts = {row["section"]: row["verdict"] for row in rows}
    assert (verdicts["Summary"], verdicts["Recommendations"]) == ("verified", "judgement")
    assert verdicts["Removed"] == "unverified"


def test_sources_list_their_footnotes():
    rows = records(sources_csv(sample_report()))
    assert [(row["notes"], row["credibility"]) for row in rows] == [
        ("[1] [3]", "high"),
        ("[2]", "high"),
        ("[4]", "low"),
    ]


def test_a_sites_table_has_a_column_for_each_field():
    rows = records(SITE_TABLE.render(site_report()))
    assert (rows[1]["Service"], rows[1]["Description"]) == ("Maintenance", "'=SUM(A1)")


def test_a_checked_draft_lists_only_its_claims():
    assert [row["figures"] for row in records(draft_csv(sample_draft()))] == ["match", "mismatch"]


@given(st.text('=+-@;,"\t\r\n \x00A(＝', max_size=8))
def test_no_text_becomes_a_formula_whether_excel_splits_at_commas_or_semicolons(text):
    report = hostile_report(text)
    for name in ("metrics", "claims", "sources"):
        content = FORMATS[name].render(report).decode("utf-8-sig")
        for separator in ",;":
            for row in csv.reader(StringIO(content, newline=""), delimiter=separator):
                cells = [cell.lstrip() for cell in row if cell != "-18.2"]
                assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_a_reports_tables_download_as_shown_and_its_metrics_as_written():
    [tables] = [kind for kind in formats_for(tied_report()) if kind.suffix == "-tables.csv"]
    assert tables.render(tied_report()).decode().splitlines()[-1] == "Operating margin,10.1%,-8.7%,-14.7%"
    assert records(metrics_csv(tied_report()))[-1]["as_written"] == "$1.50"
