import re

import pytest

from core.runs.drafts import check_with_model
from core.settings import load_settings
from core.sources.files import read_file
from tests.documents import annual_report, document


@pytest.fixture(scope="module")
def filing():
    return annual_report()


def checked(memo, filing):
    reading = read_file("memo.md", memo.encode())
    return check_with_model(reading, memo.encode(), [filing], load_settings()).parts


def cell(request, row, column=1):
    """The address at which the model was shown a row of the statements."""
    for label, body in re.findall(
        r'<passage id="(P\d+)"[^>]*Consolidated[^>]*>(.*?)</passage>', request.prompt, re.S
    ):
        if found := re.search(rf"^(r\d+) \| {row}", body, re.M):
            return f"{label}.{found[1]}c{column}"
    raise AssertionError(f"{row} was not shown")


def says(model, means, **more):
    def answer(request):
        figures = [{"figure": 1, "means": means(request) if callable(means) else means}]
        return {"figures": figures, "supported": [] if more.get("faults") else [1], "faults": []} | more

    model.script["Meanings"] = answer


def test_code_compares_the_fact_that_the_model_chooses(model, filing):
    says(model, lambda request: cell(request, "Net income"))
    (right,), (wrong,) = (checked(f"The owners were left with ${n} million.", filing) for n in (140.6, 98.4))
    assert (right.verdict, right.figures) == ("verified", "match")
    assert (wrong.verdict, wrong.ties[0].right, wrong.ties[0].page) == ("unverified", "$140.6 million", 3)


def test_a_formula_is_worked_out_by_code(model, filing):
    says(model, lambda request: f"{cell(request, 'Net income')} / {cell(request, 'Cost of sales')}")
    (part,) = checked("Net income was 19.6% of what the goods cost.", filing)
    assert (part.figures, part.ties[0].right) == ("mismatch", "15.6%")


def test_a_figure_that_the_model_cannot_place_is_not_accused(model, filing):
    says(model, "none", faults=[{"claim": 1, "why": "not shown", "support": "absent"}])
    (part,) = checked("Net income was $9 million.", filing)
    assert (part.verdict, part.figures) == ("needs_context", "unconfirmed")


def test_a_broken_reference_leaves_the_figure_to_the_scorer(model, filing):
    says(model, "P99.r1c1")
    assert checked("Net income was $140.6 million in 2024.", filing)[0].figures == "match"


def test_the_authors_own_figure_takes_no_verdict(model, filing):
    says(model, "own")
    (part,) = checked("The shares are worth $40.", filing)
    assert (part.verdict, part.ties) == (None, ())
    assert "$40" in part.reason


def test_thirty_figures_take_one_request(model, filing):
    parts = checked("Net income rose to $140.6 million from $98.4 million. " * 15, filing)
    assert {part.verdict for part in parts} == {"verified"}
    assert len(model.requests) == 1


def test_a_ratio_in_a_table_of_percentages_needs_no_sign(model, filing):
    says(model, lambda request: f"{cell(request, 'Net income')} / {cell(request, 'Cost of sales')}")
    table = "| % of cost | 2024 |\n|---|---|\n| Net income | {} |"
    right, wrong = (checked(table.format(share), filing)[-1] for share in (15.6, 19.6))
    assert (right.figures, wrong.figures) == ("match", "mismatch")


def test_a_direction_is_wrong_only_if_the_model_finds_it_so(model, filing):
    memo = "Net income fell to $140.6 million."
    says(model, lambda request: cell(request, "Net income"))
    assert checked(memo, filing)[0].figures == "unconfirmed"
    says(model, lambda request: cell(request, "Net income"), opposite=[1])
    assert checked(memo, filing)[0].figures == "mismatch"


def test_a_change_in_a_percentage_is_in_points_whatever_the_verb(model):
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Gross margin | 43.1% | 45.5% |"
    source = document(table, "margins.md")
    says(model, "P1.r1c1 - P1.r1c2")
    parts = (checked(f"Gross margin eroded by {size}.", source)[0] for size in ("2.4%", "2.4 points"))
    assert [part.figures for part in parts] == ["mismatch", "match"]
