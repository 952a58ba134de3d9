"""What a debate's ruling does to the claim that was challenged."""

from typing import Any

from pydantic import BaseModel

from core.checking.verdicts import after_debate
from core.schemas.claims import Challenge, Claim, Metric, Ruling
from core.schemas.report import Debate, Report

_SAID: dict[Ruling, str] = {
    "upheld": "A debate upheld this.",
    "open": "A debate left this open.",
    "rejected": "A debate rejected this.",
}


def ruled(report: Report, claim_id: str, debate: Debate) -> Report:
    """The report with the ruling on the challenged claim, wherever it is repeated. The last ruling holds."""
    named: list[Claim | Metric] = [*report.claims, *report.metrics]
    ties = next((checked.ties for checked in named if checked.id == claim_id), ())

    def is_challenged(checked: Claim | Metric) -> bool:
        if checked.id == claim_id or (isinstance(checked, Claim) and checked.text == debate.motion):
            return True
        return bool(ties) and checked.ties == ties  # a table's cell, and the metric taken from it

    def copy(part: Any) -> Any:
        if isinstance(part, Claim | Metric):
            return _with_ruling(part, debate.ruling) if is_challenged(part) else part
        if isinstance(part, tuple):
            return tuple(map(copy, part))
        if isinstance(part, BaseModel):
            return part.model_copy(update={name: copy(value) for name, value in part if name != "passages"})
        return part

    changed: Report = copy(report)
    return changed


def _with_ruling(checked: Claim | Metric, ruling: Ruling) -> Claim | Metric:
    before = checked.challenge or checked
    verdict = after_debate(before.verdict, ruling)
    challenge = Challenge(ruling=ruling, verdict=before.verdict, reason=before.reason)
    reason = f"{_SAID[ruling]} The check had found: {before.reason}" if before.reason else _SAID[ruling]
    return checked.model_copy(update={"verdict": verdict, "reason": reason, "challenge": challenge})
