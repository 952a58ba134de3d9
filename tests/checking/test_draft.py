import asyncio

import pytest

from core.checking import draft
from core.runs.drafts import check_with_model
from core.schemas.errors import FootnoteError
from core.settings import load_settings
from core.sources.files import read_file
from tests.documents import add_table, annual_report, document, word


@pytest.fixture(scope="module")
def filings():
    return [annual_report(), annual_report("Birch Paper Corporation", revenue="2,871.9")]


def check(memo, sources):
    content = memo.encode() if isinstance(memo, str) else memo
    return asyncio.run(draft.check_draft(read_file("memo.md", content), content, sources))


def figures(memo, sources):
    return [part.figures for part in check(memo, sources).parts if part.verdict]


@pytest.mark.parametrize(
    ("claim", "status", "pages"),
    [
        ("Alder's net sales were $1.45 billion in 2024.", "match", [3]),
        ("Alder's net sales were $1,452.4 million in 2023.", "mismatch", [3]),
        ("Alder's capex was $87.1 million in 2024.", "match", [4]),
        ("Alder's Timber segment net sales were $611.8 million in 2024.", "match", [2]),
        ("Alder's capex was 6.0% of net sales in 2024.", "match", [3, 4]),
        ("In 2024 Alder's net income was $140.6 million and its capex was $87.1 million.", "match", [3, 4]),
    ],
)
def test_a_claim_is_checked_against_the_pages_that_hold_its_figures(filings, claim, status, pages):
    result = check(claim, filings)
    (part,) = result.parts
    assert (part.figures, sorted(citation.page for citation in part.citations)) == (status, pages)
    assert {excerpt.passage.id for excerpt in result.excerpts} == {c.passage_id for c in part.citations}


def test_a_segments_figure_does_not_pass_for_the_companys(filings):
    (part,) = check("Alder's net sales were $611.8 million in 2024.", filings).parts
    assert (part.verdict, part.figures) == ("unverified", "mismatch")
    assert "1,452.4" in part.reason


def test_a_figure_is_not_confirmed_by_one_passage_when_a_closer_one_differs():
    notes = document(
        "# Backlog\n\nBacklog was $710 million in 2024.\n\n"
        "# Paper\n\nThe mills ran all year, with few stoppages. Backlog was $95 million in 2024."
    )
    (part,) = check("Backlog was $95 million in 2024.", [notes]).parts
    assert (part.verdict, part.figures, len(part.citations)) == ("needs_context", "unconfirmed", 2)
    assert "710" in part.reason


@pytest.mark.parametrize("opening", ["# {}\n\n", "{} makes paper. ", "{} in brief:\n\n- "])
def test_a_claim_that_names_no_company_is_about_the_one_named_before_it(filings, opening):
    claim = "Net sales were $2,871.9 million in 2024."
    assert figures(opening.format("Birch") + claim, filings)[-1] == "match"
    assert figures(opening.format("Alder") + claim, filings)[-1] == "mismatch"


def test_a_heading_gives_its_year_to_the_claims_under_it(filings):
    memo = "# Alder in 2023\n\n- Net income was $98.4 million\n- Operating income was $203.3 million"
    assert figures(memo, filings) == ["match", "mismatch"]


def test_each_cell_of_a_word_table_is_a_claim(filings):
    def write(memo):
        memo.add_heading("Alder")
        add_table(memo, [["$m", "2024", "2023"], ["Net sales", "1,452.4", "1,164.2"]])

    assert figures(word(write), filings) == ["match", "mismatch"]


def test_the_whole_draft_comes_back_in_order_with_its_paragraphs(filings):
    result = check(
        "# Memo\n\nPenguins cannot swim backwards. Is that so?\n\nAlder's net income was $9m.", filings
    )
    assert [part.verdict is not None for part in result.parts] == [False, True, False, True]
    assert [block.parts[0] for block in result.blocks] == [0, 1, 3]
    assert (result.parts[1].verdict, result.parts[1].reason) == (
        "unverified",
        "Nothing in the sources bears on it.",
    )


def test_a_model_judges_wording_but_cannot_overrule_a_figure(model, filings):
    memo = "Birch's timber sales rose as builders ordered more beams. Its net income was $9 million in 2024."
    result = check_with_model(read_file("memo.md", memo.encode()), memo.encode(), filings, load_settings())
    assert [part.verdict for part in result.parts] == ["verified", "unverified"]
    assert result.model
    assert check(memo, filings).parts[0].verdict == "needs_context"


def test_a_draft_past_the_limit_is_refused(filings, monkeypatch):
    monkeypatch.setattr(draft, "MAX_CLAIMS", 2)
    with pytest.raises(FootnoteError, match="3 claims, and the limit is 2"):
        check("Sales rose by 3%. " * 3, filings)
