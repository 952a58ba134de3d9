"""Claims as running text, each followed by the marks that open its evidence."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from core.schemas.claims import Claim
from core.ui.markup import tag
from core.ui.wording import VERDICTS, Label

CLAIMS_IN_A_PARAGRAPH = 5


def marks(claim: Claim) -> Markup:
    """Citation numbers, and a flag on anything short of verified. Each opens "claim id/passage id"."""
    shown = [
        tag(
            "button.cite",
            citation.number,
            data_open=f"{claim.id}/{citation.passage_id}",
            aria_label=f"Citation {citation.number}",
            title=citation.quote,
        )
        for citation in {citation.number: citation for citation in claim.citations}.values()
        if citation.number
    ]
    flags = [] if claim.verdict == "verified" else [VERDICTS[claim.verdict]]
    if not claim.verdict and claim.figures in ("mismatch", "unconfirmed"):
        flags.append(Label("Figures unverified", "red"))
    shown += [
        tag(f"button.chip.{flag.colour}", flag.text, data_open=f"{claim.id}/", title=claim.reason or None)
        for flag in flags
    ]
    # The word joiner keeps a mark from starting a line.
    return tag("span.marks", "\u2060", *shown)


def sentence(claim: Claim) -> Markup:
    kind = f"{claim.verdict or 'judgement'}.{VERDICTS[claim.verdict].colour}"
    return tag(f"span.claim.{kind}", claim.text) + marks(claim) + " "


def paragraphs(claims: Sequence[Claim], style: str = "prose") -> list[Markup]:
    """Long runs of claims are cut into paragraphs of about equal length."""
    number = -(-len(claims) // CLAIMS_IN_A_PARAGRAPH)
    parts = (claims[len(claims) * i // number : len(claims) * (i + 1) // number] for i in range(number))
    return [tag(f"p.{style}", *map(sentence, part), dir="auto") for part in parts]


def bullets(claims: Sequence[Claim]) -> list[Markup]:
    return [tag("ul.prose", *(tag("li", sentence(claim), dir="auto") for claim in claims))] if claims else []


def headed(heading: str, blocks: Iterable[Markup]) -> list[Markup]:
    """The blocks under a heading, or nothing when there are none."""
    blocks = list(blocks)
    return [tag("h3", heading, dir="auto"), *blocks] if blocks else []
