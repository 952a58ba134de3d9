import asyncio
import io

import pytest
import xlsxwriter

from core.checking import draft
from core.runs.drafts import check_with_model
from core.schemas.errors import FootnoteError
from core.settings import load_settings
from core.sources.files import read_file
from tests.documents import add_table, annual_report, word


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


def test_a_sentence_takes_its_segment_from_its_heading(filings):
    claim = "Net sales rose to $611.8 million."
    assert figures(f"# Alder\n\n## Timber\n\n{claim}", filings) == ["match"]
    assert figures(f"# Alder\n\n## Results\n\n{claim}", filings) in (["mismatch"], ["unconfirmed"])


def test_the_authors_estimates_are_left_alone(filings):
    memo = "# Alder\n\nWe forecast net sales of $1.6bn. Net income of $140.6m beat consensus of $131m."
    _, forecast, beat = check(memo, filings).parts
    assert (forecast.verdict, forecast.ties) == (None, ())
    assert ([tie.figure for tie in beat.ties], beat.figures) == (["$140.6m"], "match")
    assert "$1.6bn" in forecast.reason
    assert "$131m" in beat.reason


def test_parts_keep_their_lines_and_ties_their_places(filings):
    memo = (
        "# Alder\n\nIt makes beams.\nNet income was **$140.6m**.\n\n| $m | 2024 |\n|--|--|\n| Capex | 87.1 |"
    )
    result = check(memo, filings)
    assert [block.kind for block in result.blocks] == ["heading", "text", "header", "row"]
    tied = [(part.line, part.text[tie.start : tie.end]) for part in result.parts for tie in part.ties]
    assert tied == [(4, "$140.6m"), (8, "87.1")]
    assert result.parts[-1].reads == "Capex was $87.1 million in 2024."


def test_a_workbooks_typed_numbers_are_checked_and_its_formulas_left_alone(filings):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet("Alder")
        for r, row in enumerate(
            [["$m", "2024", "2023"], ["Net sales", 1452.4, 1164.2], ["Net income", 140.6]]
        ):
            sheet.write_row(r, 0, row)
        sheet.write_formula("C3", "=B3/2", None, 70.3)
    content = saved.getvalue()
    result = asyncio.run(draft.check_draft(read_file("model.xlsx", content), content, filings))
    checked = {part.text: part.figures for part in result.parts if part.verdict}
    assert checked == {"1452.4": "match", "1164.2": "mismatch", "140.6": "match"}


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
    assert [block.parts for block in result.blocks] == [(0,), (1, 2), (3,)]
    assert (result.parts[1].verdict, result.parts[1].citations) == ("needs_context", ())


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


@pytest.mark.parametrize("amount", ["140.6", "21.7"])
def test_the_figure_of_a_company_that_no_source_mentions_is_neither_right_nor_wrong(filings, amount):
    (part,) = check(f"Tidewell's net income was ${amount} million in 2024.", filings[:1]).parts
    assert part.figures == "unconfirmed" and "No source mentions Tidewell" in part.reason
