"""Holds a figure that matches a note or a discussion page against the filing's primary statements.

Under a segment or a table of charges, "revenue" and "cost of sales" name only a part of the company's. A
report's reader takes them for the whole.
"""

import re
from collections.abc import Sequence
from typing import TypeVar

from core.checking.figures import check_figures
from core.checking.formulas import statement
from core.checking.metrics import check_metric
from core.checking.quotes import cite
from core.evidence.ledger import Ledger
from core.schemas.claims import Citation, Claim, Figure, Metric

Checked = TypeVar("Checked", Claim, Metric)

_OF_A_PART = re.compile(r"(?i)\b(?:segment|division|business unit)s?\b")


def held_against_statements(checked: Checked, figures: Sequence[Figure], ledger: Ledger) -> Checked:
    """No longer verified if the statements give another figure. `figures` are those that its check bound."""
    text = checked.text if isinstance(checked, Claim) else statement(checked)
    if checked.figures != "match" or _OF_A_PART.search(text):
        return checked
    statements = ledger.statements_beside(figure.passage_id for figure in figures if figure.passage_id)
    if not statements:
        return checked
    again = (
        check_figures(text, statements) if isinstance(checked, Claim) else check_metric(checked, statements)
    )
    differing = [figure for figure in again.figures if figure.status == "mismatch"]
    if not differing:
        return checked
    rivals = [excerpt for excerpt in statements if excerpt.passage.id == differing[0].passage_id]
    ledger.add(rivals)
    cited = {citation.passage_id for citation in checked.citations}
    added = [cite(text, rival, differing) for rival in rivals if rival.passage.id not in cited]
    return checked.model_copy(update=_in_doubt(checked, differing[0], added))


def _in_doubt(checked: Claim | Metric, differing: Figure, added: Sequence[Citation]) -> dict[str, object]:
    doubt = "The cited figure may be for a part of the company, since the financial statements differ."
    return {
        "verdict": "unverified" if checked.verdict == "unverified" else "needs_context",
        "figures": "unconfirmed",
        "reason": f"{doubt} {differing.reason}",
        "citations": (*checked.citations, *added),
        **({"confidence": "low"} if isinstance(checked, Claim) else {}),
    }
