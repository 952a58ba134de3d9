import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.schemas.evidence import Document, Source, Table
from core.sources.sql import AGGREGATES, Filter, Form, QueryFailed, choices, describe, run_form
from core.sources.sql.catalogue import sheets
from core.sources.sql.form import form_query
from core.sources.sql.query import understand


def document(columns, *rows):
    table = Table(name="t", columns=columns, rows=rows)
    return Document(source=Source(id="s", title="t.csv", kind="file"), passages=(), tables=(table,))


def test_the_likeliest_table_and_columns_come_first(files):
    best = choices(files, "What is the median price/earnings ratio for all sectors?")[0]
    assert (best.table, best.values[0], best.labels[0]) == ("companies", "Price/Earnings", "Sector")
    assert best.filters == ()
    assert choices(files, "Did oil rise from 2010 to 2023?")[0].table == "Nominal"
    assert choices(files, "Did oil rise in real terms?")[0].table == "Real"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Staff in health care and Energy", Filter("Sector", ("Energy", "Health Care"))),
        ("What about ALL?", Filter("Symbol", ("ALL",))),
        ("Oil in 2010 and 2023", Filter("Year", (2010, 2023))),
        ("Oil between 2010 and 2020", Filter("Year", (2010, 2020), span=True)),
        ("Oil since 2020", Filter("Year", (2020, 2023), span=True)),
    ],
)
def test_names_and_years_in_the_question_become_filters(files, question, expected):
    assert choices(files, question)[0].filters == (expected,)


def test_a_name_inside_a_longer_one_is_no_filter():
    countries = document(("Country", "GDP"), ("Sudan", 1), ("South Sudan", 2))
    assert choices([countries], "GDP of South Sudan")[0].filters == (Filter("Country", ("South Sudan",)),)


@pytest.mark.parametrize(
    ("form", "rows"),
    [
        (
            Form("companies", "median", "Staff", "Sector"),
            (("Energy", 75), ("Health Care", 15), ("O'Neil's", 5)),
        ),
        (Form("companies", "count", filters=(Filter("Sector", ("O'Neil's",)),)), (("O'Neil's", 1),)),
        (Form("Real", "list", "Logs, Gabon", filters=(Filter("Year", (2023,)),)), ((2023, 330),)),
        (
            Form("Real", "average", "Logs, Gabon", filters=(Filter("Year", (2010, 2023), True),)),
            (("2010 to 2023", 370),),
        ),
    ],
)
def test_a_form_is_run_as_a_query(files, form, rows):
    assert run_form(files, form).tables[0].rows == rows


def test_the_highest_value_of_a_column_comes_with_its_label_first(files):
    assert run_form(files, Form("companies", "maximum", "Staff", "Symbol")).tables[0].rows[0] == ("AAA", 100)


@pytest.mark.parametrize("form", [Form("companies", "mode", "Staff"), Form("companies", "sum")])
def test_an_incomplete_form_is_refused(files, form):
    with pytest.raises(QueryFailed):
        run_form(files, form)


@given(st.text("a\"';- \\é(", min_size=1), st.text("a\"';- \\é("), st.sampled_from(AGGREGATES))
def test_names_and_values_never_become_sql(column, value, aggregate):
    form = Form("t", aggregate, "Value", column, (Filter(column, (value,)),))
    [scan] = understand(form_query(form), sheets([document((column, "Value"), (value, 1))])).scans
    assert 0 in scan.columns


def test_the_description_has_what_a_query_needs(files):
    text = describe(files, "poultry in real terms")
    assert text.startswith('Table "Real" in prices.xlsx, 3 rows\nTitle: Annual prices, real 2010 US dollars')
    assert '- "Poultry **" number in $/kg: 1.3 to 1.9. Note: Poultry changed' in text
    assert "- \"Sector\" text: 'Energy', 'Health Care', 'O''Neil''s'" in text
    assert '- "Listed" date: 2001-05-04 to 2022-03-03' in text


@given(st.integers(300, 6000))
def test_a_wide_table_fits_the_budget_and_keeps_the_column_asked_for(budget):
    wide = document((*(f"Series {n}" for n in range(900)), "Zinc"), tuple(range(901)))
    text = describe([wide], "What did zinc cost?", budget)
    assert len(text) <= budget
    assert '- "Zinc" number' in text
