"""The one place where verdicts are set: from a claim's ties, and a judge's opinion of its wording."""

from core.checking.quotes import cite
from core.checking.wording import Draft, Opinion, by_overlap, is_verbatim
from core.schemas.claims import Claim, Confidence, Figure, FigureStatus, Outcome, Ruling, Tie, Verdict

STATUSES: dict[Outcome, FigureStatus] = {
    "wrong": "mismatch",
    "not_found": "unconfirmed",
    "doubtful": "unconfirmed",
    "tied": "match",
}
"""Worst first."""
_VERDICTS: dict[str, Verdict] = {"supported": "verified", "partly": "needs_context"}


def settled_by_code(draft: Draft) -> Opinion | None:
    """None if it takes a judge. No judge is asked about a figure that code found to differ."""
    if failed := _failed(draft) if draft.excerpts or draft.searched else []:
        return Opinion("contradicted", _reasons(failed), "high")
    if not draft.excerpts and draft.judgement and draft.searched:
        return Opinion("supported", "", "low")
    if not draft.excerpts and draft.searched:
        return Opinion("absent", "No passage was found that bears on it.", "low")
    if not draft.excerpts:
        return Opinion("absent", "It cites no passage that was read.", "high")
    if draft.by_code:
        return Opinion("supported", "Code took it from the passage.", "high")
    # A sentence from a segment's page says "sales" of the segment, which it does not once it is quoted.
    if is_verbatim(draft) and not any(fact.scope for tie in draft.ties for fact in tie.facts):
        return Opinion("supported", "The passage has this sentence word for word.", "high")
    return None


def claim_of(draft: Draft, opinion: Opinion | None) -> Claim:
    """With no opinion, the wording is judged by the words that it shares with its passages."""
    unjudged = Opinion("supported", "", "low") if draft.judgement else None
    opinion = settled_by_code(draft) or opinion or unjudged or by_overlap(draft)
    verdict, confidence, reason = _ruling(draft, opinion)
    figures = tuple(_figure(tie, draft) for tie in draft.ties)
    return Claim(
        id=draft.id,
        text=draft.text,
        citations=tuple(cite(draft.text, excerpt, figures) for excerpt in draft.excerpts),
        verdict=None if draft.judgement and verdict == "verified" else verdict,
        confidence=confidence,
        reason=f"{reason} {_left_alone(draft.estimates)}".strip(),
        figures=figure_status(draft.ties),
        figure_details=figures,
        ties=draft.ties,
    )


def after_debate(verdict: Verdict | None, ruling: Ruling) -> Verdict | None:
    """A ruling can lower a verdict, but never raises it above what the check found."""
    if verdict and ruling == "rejected":
        return "unverified"
    return "needs_context" if (verdict, ruling) == ("verified", "open") else verdict


def figure_status(ties: tuple[Tie, ...]) -> FigureStatus:
    outcomes = {tie.outcome for tie in ties}
    return next((status for outcome, status in STATUSES.items() if outcome in outcomes), "none")


def may_stand(claim: Claim) -> bool:
    """In a report. One that needs context stands, marked."""
    return claim.verdict != "unverified"


def may_summarise(claim: Claim) -> bool:
    """Readers take a summary on trust, so it holds no doubtful figure."""
    return may_stand(claim) and claim.figures in ("match", "none")


def _failed(draft: Draft) -> list[Tie]:
    fatal = ("wrong", "not_found") if draft.cites else ("wrong",)
    return [tie for tie in draft.ties if tie.outcome in fatal]


def _ruling(draft: Draft, opinion: Opinion) -> tuple[Verdict, Confidence, str]:
    verdict = _VERDICTS.get(opinion.support, "unverified")
    if draft.searched and opinion.support == "absent":
        verdict = "needs_context"
    if _failed(draft) or not draft.excerpts:
        return verdict, opinion.confidence, opinion.reason
    if open_ties := [tie for tie in draft.ties if tie.outcome != "tied"]:
        reason = f"{_reasons(open_ties)} {opinion.reason}"
        return (
            ("needs_context", "medium", reason)
            if verdict == "verified"
            else (verdict, opinion.confidence, reason)
        )
    agreed = "Its figures match. " if draft.ties and verdict == "verified" else ""
    return verdict, opinion.confidence, agreed + opinion.reason


def _left_alone(estimates: tuple[str, ...]) -> str:
    return f"Not checked, as an estimate or target: {', '.join(estimates)}." if estimates else ""


def _reasons(ties: list[Tie]) -> str:
    return " ".join(dict.fromkeys(tie.reason for tie in ties))


def _figure(tie: Tie, draft: Draft) -> Figure:
    """The tie in the released form of `figure_details`."""
    figure = Figure(text=tie.figure, status=STATUSES[tie.outcome], reason=tie.reason, calculation=tie.formula)
    if not tie.facts:
        return figure
    fact = tie.facts[0]
    contents = (e.passage.content for e in draft.excerpts if fact.at and e.passage.id == fact.passage_id)
    rows = (line for content in contents for line in content.split("\n") if fact.label in line)
    support = next((row for row in rows if fact.printed in row), fact.label)
    return figure.model_copy(
        update={"passage_id": fact.passage_id, "support": support, "printed": fact.printed}
    )
