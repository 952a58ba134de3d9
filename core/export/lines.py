"""Lines of a written document: claims with their note marks and flags, labels and lists."""

from collections.abc import Iterable
from itertools import chain

from core.export.layout import Bullets, Line, Part, Span
from core.export.wording import MOST_MARKS, cited_once, standing
from core.schemas.claims import Citation, Claim, Metric


def plain(text: str) -> Line:
    return (Span(text),)


def labelled(label: str, text: str) -> Line:
    return Span(f"{label}:", "strong"), Span(f" {text}")


def joined(lines: Iterable[Line], separator: str = " ") -> Line:
    return tuple(chain.from_iterable((Span(separator), *line) for line in lines))[1:]


def bullets(lines: Iterable[Line]) -> list[Part]:
    items = tuple(lines)
    return [Bullets(items)] if items else []


def notes(citations: Iterable[Citation], most: int | None = MOST_MARKS) -> Line:
    return tuple(Span(str(citation.number), "note") for citation in cited_once(citations)[:most])


def flag(checked: Claim | Metric) -> Line:
    if checked.verdict == "verified" and not checked.challenge:
        return ()
    calm = checked.verdict in ("verified", None)
    return Span(" "), Span(f"({standing(checked)})", "aside" if calm else "flag")


def claim_line(claim: Claim) -> Line:
    """A judgement is set in italics. It takes no verdict, so a doubt about its figures is spelt out."""
    if claim.verdict:
        return *_with_doubts(claim), *notes(claim.citations), *flag(claim)
    doubted = claim.figures in ("mismatch", "unconfirmed")
    doubt = (Span(" "), Span("(its figures are unverified)", "flag")) if doubted else ()
    return Span(claim.text.strip(), "aside"), *notes(claim.citations), *doubt


def _with_doubts(claim: Claim) -> Line:
    spans: list[Span] = []
    start = 0
    for tie in claim.ties:
        if tie.outcome == "doubtful" and tie.end > start:
            spans += [Span(claim.text[start : tie.end] + " "), Span("(doubtful)", "flag")]
            start = tie.end
    return *spans, Span(claim.text[start:].rstrip())
