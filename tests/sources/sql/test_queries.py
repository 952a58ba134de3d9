import pytest

from core.evidence.passages import cut
from core.sources.files import read_file
from core.sources.sql import QueryFailed, engine, run_query
from core.sources.sql.catalogue import sheets
from core.sources.sql.query import SqlQuery, understand
from tests.sources.sheets.saving import as_xlsx


def test_a_result_is_computed_evidence_with_its_query_rows_and_blanks(files):
    sql = 'SELECT Sector, median("Price/Earnings") AS "Median" FROM companies GROUP BY 1 ORDER BY 1'
    result = cut(run_query(files, f"{sql};"))
    assert result.tables[0].rows == (("Energy", 15), ("Health Care", 31.5), ("O'Neil's", 7))
    assert (result.source.kind, result.source.title) == ("computed", "Computed from companies.csv")
    [passage] = result.passages
    assert f"Query: {sql}\n" in passage.content
    assert "Rows used: 6 of 6. Blanks skipped: 2 in Price/Earnings." in passage.content


@pytest.mark.parametrize(
    ("where", "account"),
    [
        ("c.Sector = 'Energy'", "3 of 6. Blanks skipped: 1 in"),
        ('"Price/Earnings" IS NOT NULL', "4 of 6. Blanks skipped: 2 in"),
        ("\"Price/Earnings\" > 15 AND Sector = 'Energy'", "1 of 6. Blanks skipped: 1 in"),
        ("year(Listed) < 2011", "2 of 6. Blanks skipped: none"),
    ],
)
def test_blanks_are_counted_among_the_rows_asked_for_even_if_the_filter_drops_them(files, where, account):
    result = run_query(files, f'SELECT avg("Price/Earnings") FROM companies c WHERE {where}')
    assert f"Rows used: {account}" in result.blocks[0].table


def test_a_filter_that_needs_a_with_clause_is_counted_too(files):
    sql = "WITH top AS (SELECT max(Staff) n FROM companies) SELECT * FROM companies WHERE Staff = (FROM top)"
    result = run_query(files, sql)
    assert result.tables[0].rows == (("AAA", "Energy", "2001-05-04", 10, 100),)
    assert "Rows used: 1 of 6" in result.blocks[0].table


def test_the_sheets_title_and_the_columns_unit_and_notes_stand_over_the_result(files):
    text = run_query(files, 'SELECT Year, "Poultry **" FROM Real WHERE Year > 2015').blocks[0].table
    assert "Computed from prices.xlsx, sheet Real\nAnnual prices, real 2010 US dollars" in text
    assert "Note on Poultry **: Poultry changed from Canada to Chile in 2021." in text
    assert "| Year | Poultry ** ($/kg) |" in text
    assert "okoume" not in text


def test_a_join_names_both_sheets_and_a_ratio_takes_no_unit(files):
    oil = '"Oil, North Sea"'
    sql = f"SELECT Year, n.{oil} / r.{oil} AS ratio FROM Nominal n JOIN Real r USING (Year) WHERE Year = 2010"
    text = run_query(files, sql).blocks[0].table
    assert "nominal US dollars" in text
    assert "Rows used: all 3, before the query's filters and joins." in text
    assert "real 2010 US dollars" in text
    assert "| Year | ratio |\n| --- | --- |\n| 2010 | 1 |" in text


def test_a_comment_is_not_cited(files):
    query = understand("SELECT Staff -- Staff doubled in 2024\nFROM companies", sheets(files))
    assert query.sql == "SELECT Staff FROM companies"


@pytest.mark.parametrize("sql", ["SELECT #5 FROM companies", "SELECT c FROM companies c", "FROM companies"])
def test_columns_that_a_query_uses_without_naming_them_are_loaded(files, sql):
    assert understand(sql, sheets(files)).every_column


def test_sheets_of_the_same_name_in_two_files_are_told_apart():
    books = [
        cut(read_file(f"{year}.xlsx", as_xlsx({"Sheet1": [("Item", "Cost"), ("a", year - 2000)]})))
        for year in (2023, 2024)
    ]
    assert run_query(books, 'SELECT sum(Cost) FROM "2024 Sheet1"').tables[0].rows == ((24,),)


def test_a_long_result_is_cut_and_says_so(files):
    result = run_query(files, "SELECT Symbol FROM companies, range(1000)")
    assert len(result.tables[0].rows) == engine.MOST_ROWS
    assert "Only the first 200" in result.blocks[0].table


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("DELETE FROM companies", "Only one SELECT"),
        ("SELECT * FROM companies; DROP TABLE companies", "Only one SELECT"),
        ("COPY companies TO 'out.csv'", "Only one SELECT"),
        ("SET enable_external_access = true", "Only one SELECT"),
        ("SELECT * FROM read_csv('other.csv'), companies", "Only one SELECT"),
        ("", "Only one SELECT"),
        ("SELECT * FROM 'other.csv'", 'no table "other.csv". The tables are: "companies", "Nominal"'),
        ("SELEC 1", "not valid SQL"),
        ("SELECT 'Revenue was five billion'", "reads no table"),
        ("SELECT 42.5 AS median FROM companies", "must come from the table"),
        ("SELECT * FROM (VALUES (42.5)) t(median), companies", "must come from the table"),
        ("WITH companies AS (FROM Real) FROM companies", "cannot take the name"),
        ("SELECT Staf FROM companies", 'Candidate bindings: "Staff"'),
        ("SELECT avg(Staff) FROM companies WHERE Sector = 'Retail'", "found no values"),
        ("SELECT " + "-(" * 600 + "Staff" + ")" * 600 + " FROM companies", "nested too deeply|depth"),
        ("SELECT Staff FROM companies" + " " * 5000 + "LIMIT 1", "longer than 4,000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_query_that_cannot_be_cited_is_refused_with_the_reason(files, sql, message):
    with pytest.raises(QueryFailed, match=message):
        run_query(files, sql)


def test_the_engine_has_no_file_access_even_for_a_query_that_was_not_vetted(files, tmp_path):
    (own := tmp_path / "own.csv").write_text("a\n1\n")
    scans = understand("SELECT Staff FROM companies", sheets(files)).scans
    with pytest.raises(QueryFailed, match="disabled by configuration"):
        engine.run(SqlQuery(f"SELECT * FROM read_csv('{own}')", scans, every_column=False, units=()))


def test_a_query_past_the_time_limit_is_ended(files, monkeypatch):
    monkeypatch.setattr(engine, "SECONDS", 0.5)
    with pytest.raises(QueryFailed, match=r"longer than 0\.5 seconds"):
        run_query(files, "SELECT sum(Staff * range) FROM companies, range(1000000000000)")


def test_a_query_past_the_memory_limit_is_ended(files, monkeypatch):
    monkeypatch.setattr(engine, "MEMORY_MB", 256)
    with pytest.raises(QueryFailed, match="256 MB of memory"):
        run_query(files, "SELECT max(repeat(Sector, 100000000)) FROM companies")
