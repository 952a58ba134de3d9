"""What the check reports, and properties that hold for any table."""

from hypothesis import given, settings
from hypothesis import strategies as st

from core.checking.figures import check_figures
from core.evidence.passages import text_excerpt

quick = settings(derandomize=True, max_examples=60, deadline=None)

LABELS = [
    "Revenue",
    "Deferred revenue",
    "Total liabilities",
    "Total current liabilities",
    "Other",
    "Goodwill",
]
WORDINGS = ["{} was ${:,} million in {}.", "{} came to USD {:,}m for fiscal {}.", "{}: ${:,} million ({})"]
SALES = text_excerpt("| $ million | 2019 | 2018 |\n|---|---|---|\n| Sales | 1,452.4 | 1,146.2 |")

# Values far enough apart that no rounding turns one into another.
tables = st.permutations([int(101 * 1.3**n) for n in range(2 * len(LABELS))])
cells = st.tuples(st.integers(0, len(LABELS) - 1), st.integers(0, 1))


def table(values):
    rows = (f"| {label} | {values[2 * n]:,} | {values[2 * n + 1]:,} |" for n, label in enumerate(LABELS))
    return text_excerpt("\n".join(["| In millions | 2023 | 2024 |", "|---|---|---|", *rows]))


@given(tables, cells, st.sampled_from(WORDINGS))
@quick
def test_of_all_the_values_in_a_table_only_the_named_cell_matches(values, cell, wording):
    row, column = cell
    claims = {value: wording.format(LABELS[row], value, 2023 + column) for value in values}
    matching = [
        value for value, claim in claims.items() if check_figures(claim, [table(values)]).status == "match"
    ]
    assert matching == [values[2 * row + column]]


@given(tables, st.integers(0, len(LABELS) - 1))
@quick
def test_a_change_matches_in_its_own_direction_only(values, row):
    percent = (values[2 * row + 1] / values[2 * row] - 1) * 100
    statuses = [
        check_figures(f"{LABELS[row]} {verb} {abs(percent):.1f}% in 2024.", [table(values)]).status
        for verb in ("rose", "fell")
    ]
    assert statuses == (["match", "mismatch"] if percent > 0 else ["mismatch", "match"])


PIECES = "Sales|rose|from|to|and|of|in|2019|2018|Q4|0|0%|5|1e9|$|(|)|-|,|.|million|times|CAGR|average|May 3"
soup = st.lists(
    st.sampled_from([*PIECES.split("|"), "|", "\n", "<table>", "</table>", "¤", "²"]), max_size=25
)


@given(soup.map(" ".join), soup.map(" ".join))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_any_text_gets_a_status_that_its_figures_bear_out(claim, passage):
    check = check_figures(claim, [text_excerpt(passage), SALES])
    statuses = {figure.status for figure in check.figures}
    assert (check.status == "match") == (statuses == {"match"})
    assert (check.status == "mismatch") == ("mismatch" in statuses)


def test_a_mismatch_says_what_the_source_gives():
    check = check_figures("Sales were $1,452.4 million in 2018.", [SALES])
    assert check.reason == "The source gives 1,452.4 million for Sales in 2019; 2018 is 1,146.2 million."


def test_a_match_points_at_its_cell():
    (figure,) = check_figures("Sales were $1.15 billion in 2018.", [SALES]).figures
    assert (figure.passage_id, figure.printed) == (SALES.passage.id, "1,146.2")
    assert figure.support == "| Sales | 1,452.4 | 1,146.2 |"


def test_a_ratio_takes_its_inputs_from_two_passages_and_shows_them():
    capex = text_excerpt("| $ thousands | 2019 |\n|---|---|\n| Capital spending | (145,240) |")
    (figure,) = check_figures("Capex was 10% of sales in 2019.", [SALES, capex]).figures
    assert figure.status == "match"
    assert (
        figure.calculation
        == "[Capital spending, 2019: (145,240) thousand] / [Sales, 2019: 1,452.4 million] = 10%"
    )


def test_it_says_how_a_fiscal_year_was_read():
    sales = text_excerpt("| $m | Year ended June 30, 2019 |\n|---|---|\n| Sales | 12.5 |")
    reason = check_figures("Sales were $12.5 million in FY19.", [sales]).reason
    assert "fiscal 2019 was read as the year ended June 30, 2019" in reason


def test_a_claim_past_the_limit_is_refused_with_the_remedy():
    check = check_figures("Sales were 5. " * 300, [SALES])
    assert (check.status, check.reason) == (
        "unconfirmed",
        "The claim is longer than 3,000 characters. Split it.",
    )
