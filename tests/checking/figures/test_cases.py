"""Whole claims against whole passages. The cases are in cases.toml."""

import tomllib
from pathlib import Path

import pytest

from core.checking.figures import check_figures
from core.evidence.passages import text_excerpt
from core.schemas.evidence import Excerpt

PASSAGES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
ACCEPTED = {status: {status} for status in ("match", "mismatch", "unconfirmed", "none")}
ACCEPTED["not_match"] = {"mismatch", "unconfirmed"}
CASES = [
    (name, status, claim)
    for name, its in PASSAGES.items()
    for status in ACCEPTED
    for claim in its.get(status, ())
]


def excerpt(name: str) -> Excerpt:
    its = PASSAGES[name]
    plain = text_excerpt(its["text"])
    about = {"entity": its.get("entity"), "fiscal_year_end": its.get("year_end")}
    return Excerpt(passage=plain.passage, source=plain.source.model_copy(update=about))


@pytest.mark.parametrize(("passage", "status", "claim"), CASES)
def test_a_claim_gets_its_status(passage, status, claim):
    cited = excerpt(passage)
    check = check_figures(claim, [cited])
    assert check.status in ACCEPTED[status], check.reason
    for figure in check.figures:
        assert figure.support in cited.passage.content
        assert figure.printed in figure.support
