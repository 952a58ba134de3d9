import pytest

from core.schemas.errors import SourceFailed
from core.settings import Settings
from core.sources.data import readiness, sec
from tests.servers.loopback import Reply, json_reply

FACTS = "/api/xbrl/companyfacts/CIK0000000101.json"


def test_years_are_told_by_their_dates_and_show_restated_figures_across_renamed_concepts(ask):
    reading = ask(sec.company_financials, "ALDR", ["net sales"])
    [table] = reading.tables
    assert table.columns[1:] == (
        "Year ended December 29, 2024",
        "Year ended December 31, 2023",
        "Year ended January 1, 2023",
    )
    assert table.rows == (("Revenue (USD)", 412_600_000, 351_000_000, 290_000_000),)
    assert "| Revenue (USD) | 412600000 |" in reading.blocks[0].table
    assert (reading.source.kind, reading.source.credibility.rating) == ("data", "high")
    assert reading.source.entity == "ALDER ROBOTICS CORP"


def test_usual_measures_come_from_the_statements_and_missing_ones_are_named(ask):
    reading = ask(sec.company_financials, "Alder Robotics", first_year=2024)
    assert dict(reading.tables[0].rows) == {
        "Revenue (USD)": 412_600_000,
        "Net income (USD)": -18_200_000,
        "Diluted earnings per share (USD per share)": -0.42,
        "Total assets (USD)": 910_000_000,
    }
    assert "no Operating income, Operating cash flow" in reading.source.caveats[0]


def test_a_quarter_is_never_the_year_to_date(ask):
    [table] = ask(sec.company_financials, "ALDR", ["revenue"], quarterly=True).tables
    assert table.columns == ("Measure", "Quarter ended June 30, 2024")
    assert table.rows == (("Revenue (USD)", 101_000_000),)


def test_a_year_that_ends_in_the_first_days_of_january_is_the_year_before(ask):
    [table] = ask(sec.company_financials, "ALDR", ["revenue"], first_year=2022, last_year=2022).tables
    assert table.rows == (("Revenue (USD)", 290_000_000),)


def test_any_other_line_is_found_by_its_label(ask):
    assert ask(sec.company_financials, "ALDR", ["goodwill"]).tables[0].rows == (("Goodwill (USD)", 55e6),)


def test_a_foreign_filer_keeps_its_own_currency(ask):
    [table] = ask(sec.company_financials, "Bjørk Systèmes", ["revenue"]).tables
    assert table.rows == (("Revenue (EUR)", 275_000_000),)


@pytest.mark.parametrize("typed", ["aldr", " $ALDR ", "ALDR.B", "Alder Robotics", "alder robotics, inc."])
def test_a_company_is_found_as_people_type_it(ask, typed):
    assert ask(sec.company_financials, typed).source.url.endswith("CIK=101")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Cedar", r"Cannot tell.*Cedar Bank Inc \(\$CDRB\); Cedar Foods"),
        ("Nobody Ltd", "lists no company"),
        ("Inc.", "lists no company"),
        ("$ALDER", "has no Revenue.* for Aldebaran Mining"),
        ("CDRB", "HTTP 404"),
    ],
)
def test_a_company_is_never_guessed(ask, typed, message):
    with pytest.raises(SourceFailed, match=message):
        ask(sec.company_financials, typed)


def test_without_a_contact_the_sec_is_not_asked(ask, services):
    with pytest.raises(SourceFailed, match="FOOTNOTE_CONTACT"):
        ask(sec.company_financials, "ALDR", settings={"contact": None})
    assert not services.requests
    assert [line.ready for line in readiness(Settings(web=True))] == [False, True, True, True]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("Request Rate Threshold Exceeded", 403), "refused the request"),
        (Reply("<html>Maintenance</html>"), "other than JSON"),
        (json_reply({"facts": {"us-gaap": {"Revenues": []}}}), "form that Footnote does not know"),
    ],
)
def test_a_failure_names_the_service(ask, services, reply, message):
    services.fail(FACTS, reply)
    with pytest.raises(SourceFailed, match=f"SEC EDGAR.*{message}"):
        ask(sec.company_financials, "ALDR")


def test_a_passing_error_is_retried(ask, services):
    services.fail(FACTS, Reply(status=503))
    assert ask(sec.company_financials, "ALDR").tables
    assert len(services.asked(FACTS)) == 2


def test_filings_are_the_companys_own_newest_first_and_their_links_open(ask):
    reading = ask(sec.filings, "ALDR")
    assert [link.url.rpartition("/")[2] for link in reading.links] == ["annual-2024.htm", "annual-2023.htm"]
    assert [row[:2] for row in reading.tables[0].rows] == [("10-K", "2025-02-20"), ("10-K", "2024-02-20")]
    page = ask(lambda web, _: web.read(reading.links[0].url), settings={"allow_private_hosts": True})
    assert "tariffs" in page.blocks[-1].text


def test_filings_are_narrowed_by_words_form_and_year(ask):
    assert len(ask(sec.filings, "ALDR", "10-k", "tariffs").links) == 1
    assert ask(sec.filings, "ALDR", last_year=2024).links[0].url.endswith("annual-2023.htm")
    with pytest.raises(SourceFailed, match="found no 8-K filings"):
        ask(sec.filings, "ALDR", "8-K")
