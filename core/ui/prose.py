"""Claims as running text. Each figure opens its fact, and each note mark its passage."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from core.export.contents import Stretch, items, stretches
from core.export.wording import MOST_MARKS, cited_once
from core.schemas.claims import Claim, Tie
from core.ui.focus import Focus
from core.ui.markup import tag
from core.ui.wording import OUTCOMES, VERDICTS, Label, dotted, standing


def figures(claim: Claim, start: int = 0, opened: int | None = None) -> Markup:
    """The claim's text from `start` on, with each figure a button."""
    pieces: list[str] = []
    for index, tie in sorted(enumerate(claim.ties), key=lambda pair: pair[1].start):
        if tie.end > max(tie.start, start):
            shown = claim.text[max(tie.start, start) : tie.end]
            focus = Focus(claim=claim.id, figure=index)
            pieces += [claim.text[start : tie.start], _figure(shown, tie, focus, index == opened)]
            start = tie.end
    return Markup().join([*pieces, claim.text[start:]])


def _figure(shown: str, tie: Tie, focus: Focus, is_open: bool) -> Markup:
    outcome = OUTCOMES[tie.outcome]
    hint = dotted(tie.label, tie.period) if tie.outcome == "tied" else dotted(outcome.text, tie.reason)
    # A real button is a box of its own, which lets the full stop after it fall to the next line.
    return tag(
        f"span.fig.{tie.outcome}.{outcome.colour}",
        shown,
        role="button",
        tabindex=0,
        data_open=focus,
        title=hint or None,
        aria_current="true" if is_open else None,
    )


def marks(claim: Claim, *, numbered: bool = True) -> Markup:
    """At most three note marks, and a flag on a claim that is short of verified or has been debated."""
    shown = [
        tag(
            "button.cite",
            citation.number,
            data_open=Focus(claim=claim.id, passage=citation.passage_id),
            aria_label=f"Citation {citation.number}",
            title=citation.quote,
        )
        for citation in cited_once(claim.citations)[: MOST_MARKS * numbered]
    ]
    flags = [standing(claim)] if claim.challenge or claim.verdict not in ("verified", None) else []
    if not claim.verdict and claim.figures in ("mismatch", "unconfirmed"):
        flags.append(Label("Figures unverified", "red"))
    whole = Focus(claim=claim.id)
    shown += [
        tag(f"button.chip.{f.colour}", f.text, data_open=whole, title=claim.reason or None) for f in flags
    ]
    if not claim.verdict:
        shown.append(
            tag("button.opinion", "judgement", data_open=whole, title="Reasoning, which takes no verdict")
        )
    # The word joiner keeps a mark from starting a line.
    return tag("span.marks", "\u2060", *shown)


def sentence(claim: Claim) -> Markup:
    kind = f"{claim.verdict or 'judgement'}.{VERDICTS[claim.verdict].colour}"
    return tag(f"span.claim.{kind}", figures(claim)) + marks(claim) + " "


def stretch(text: Stretch, style: str = "prose") -> Markup:
    if text.is_list:
        return tag("ul.prose", *(tag("li", *map(sentence, item), dir="auto") for item in items(text.claims)))
    return tag(f"p.{style}", *map(sentence, text.claims), dir="auto")


def paragraphs(claims: Sequence[Claim], style: str = "prose") -> list[Markup]:
    return [stretch(text, style) for text in stretches(claims)]


def bullets(claims: Sequence[Claim]) -> list[Markup]:
    return [tag("ul.prose", *(tag("li", sentence(claim), dir="auto") for claim in claims))] if claims else []


def headed(heading: str, blocks: Iterable[Markup]) -> list[Markup]:
    """The blocks under a heading, or nothing when there are none."""
    blocks = list(blocks)
    return [tag("h3", heading, dir="auto"), *blocks] if blocks else []
