from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.glossary import SYNONYMS
from core.evidence.ranking import Index
from core.evidence.statement_pages import primary_statements
from core.evidence.terms import terms
from core.schemas.evidence import Credibility
from tests.documents import annual_report, document


@pytest.fixture(scope="module")
def filings():
    return Index([annual_report(year=2022), annual_report(), annual_report("Birch Paper Corporation")])


def places(index, question, top):
    return [(found.source.title, found.passage.page) for found in index.search(question, top)]


@pytest.mark.parametrize(
    ("question", "place"),
    [
        ("What was Alder's capex in FY2024?", ("Alder-2024.pdf", 4)),
        ("What was Alder's capex in FY22?", ("Alder-2022.pdf", 4)),
        ("What was Birch's revenue?", ("Birch-2024.pdf", 3)),
        ("What were Birch's Timber segment net sales?", ("Birch-2024.pdf", 2)),
        ("Why did Birch's sales rise?", ("Birch-2024.pdf", 2)),
    ],
)
def test_an_analysts_words_find_the_right_company_year_and_page(filings, question, place):
    assert places(filings, question, 1) == [place]


def test_a_measure_that_is_not_printed_finds_the_statements_that_it_is_calculated_from(filings):
    assert {page for _, page in places(filings, "What was Birch's EBITDA?", 2)} == {3, 4}


def test_a_comparison_finds_each_companys_statement(filings):
    found = places(filings, "Compare the revenue of Alder and Birch in 2024", 2)
    assert set(found) == {("Alder-2024.pdf", 3), ("Birch-2024.pdf", 3)}


def test_a_segments_table_is_not_a_primary_statement():
    passages = annual_report().passages
    assert {passages[n].page for parts in primary_statements(passages).values() for n in parts} == {3, 4}


def test_files_can_be_left_out(filings):
    alder = {d.source.id for d in filings.documents if "Alder" in d.source.title}
    assert {found.source.title for found in filings.search("revenue", 9, alder)} == {"Birch-2024.pdf"}


def test_the_more_credible_of_two_equal_passages_comes_first():
    blog, agency = (document("Timber prices doubled.", name) for name in ("blog.md", "agency.md"))
    doubted = blog.source.model_copy(update={"credibility": Credibility(score=0.2)})
    index = Index([blog.model_copy(update={"source": doubted}), agency])
    assert places(index, "timber prices", 1) == [("agency.md", None)]


def test_text_without_spaces_is_searched():
    index = Index([document("# 一\n\n工場は東京にある。\n\n# 二\n\n売上高は増加した。")])
    assert "売上高" in index.search("売上高はいくらか", 1)[0].passage.text


def test_nothing_is_found_where_nothing_is_shared(filings):
    assert filings.search("penguins", 5) == Index([]).search("revenue", 5) == []
    assert Index([document("?!")]).search("revenue", 5) == []


@given(
    st.lists(st.sampled_from(["capex", "Alder", "FY24", "why", "?"]) | st.text(max_size=8)), st.integers(0, 6)
)
def test_any_question_gives_distinct_passages_up_to_the_number_asked_for(filings, words, top):
    found = filings.search(" ".join(words), top)
    assert len(set(found)) == len(found) <= top


def test_no_name_in_the_glossary_stands_for_two_line_items():
    names = Counter(name for group in SYNONYMS for name in {tuple(terms(name)) for name in group})
    assert [name for name, groups in names.items() if groups > 1] == []
