"""What the check found: a claim's verdict, each figure's outcome and formula, and what a fact is."""

from collections.abc import Mapping

from markupsafe import Markup

from core.evidence.units import scale_name
from core.export.workings import in_numbers, readable
from core.schemas.claims import Claim, Tie
from core.schemas.evidence import Excerpt, page_name
from core.schemas.facts import Fact
from core.ui.focus import Focus
from core.ui.markup import tag
from core.ui.prose import figures
from core.ui.wording import OUTCOMES, dotted, shorten, standing


def finding(claim: Claim, opened: int | None = None) -> list[Markup]:
    if claim.verdict:
        # An opened figure that is at fault gives its own reason, just below.
        faults = [tie.reason for n, tie in enumerate(claim.ties) if n == opened and tie.outcome != "tied"]
        said = claim.reason.replace(faults[0], "").strip() if faults else claim.reason
        sure = f"{claim.confidence.capitalize()} confidence in this verdict"
        reason = dotted(not claim.challenge and sure, said)
    else:
        reason = claim.reason or "Reasoning, which takes no verdict"
    return [
        tag("p.prose.stated", figures(claim, opened=opened), dir="auto"),
        *[tag("p.note", f"Read as: {claim.reads}", dir="auto")] * (claim.reads not in ("", claim.text)),
        tag("p.note", standing(claim).chip, " ", reason),
    ]


def figure_list(claim: Claim) -> list[Markup]:
    def line(index: int, tie: Tie) -> Markup:
        figure = tag("button.turn", tag("strong", tie.figure), data_open=Focus(claim=claim.id, figure=index))
        said = tie.reason or dotted(tie.label, tie.period, in_numbers(tie))
        return tag("div.item", OUTCOMES[tie.outcome].chip, tag("div", figure, " ", tag("span.note", said)))

    return [line(index, tie) for index, tie in enumerate(claim.ties)]


def figure_card(tie: Tie, focus: Focus, excerpts: Mapping[str, Excerpt]) -> Markup:
    """The figure and its outcome. For a derived one also the formula, whose inputs open in turn."""
    right = tag("span.right", "should be ", tag("strong", tie.right)) if tie.right else ""
    lines = [
        tag("p.byline", tag("span.amount", tie.figure), OUTCOMES[tie.outcome].chip, right),
        tag("p.note", tie.reason) if tie.reason and not (tie.formula and tie.outcome == "tied") else "",
    ]
    # A growth rate uses its base twice, which is still one input.
    places = [tie.facts.index(fact) for fact in tie.facts]
    if tie.formula:
        shown = (
            term if isinstance(term, str) else _input(term.size, "fig", places[term.number], focus)
            for term in readable(tie)
        )
        name = (
            tag("span.note", f"{named[:1].upper()}{named[1:]} = ")
            if (named := dotted(tie.label, tie.period))
            else ""
        )
        lines.append(tag("p.formula", name, *shown))
    if tie.formula or len(tie.facts) > 1:
        several = len({fact.source_id for fact in tie.facts}) > 1
        for index in dict.fromkeys(places):
            fact = tie.facts[index]
            excerpt = excerpts.get(fact.passage_id) if several else None
            lines.append(_input(_input_line(fact, excerpt), "input", index, focus))
    return tag("section.card", *lines)


def _input(shown: str, style: str, index: int, focus: Focus) -> Markup:
    target = Focus(claim=focus.claim, figure=focus.figure, fact=index)
    return tag(
        f"button.{style}", shown, data_open=target, aria_current="true" if index == focus.fact else None
    )


def _input_line(fact: Fact, excerpt: Excerpt | None) -> Markup:
    where = dotted(
        fact.scope != fact.label and fact.scope,
        fact.period or fact.column,
        excerpt and excerpt.source.title,
        page_name(excerpt.source.title if excerpt else "", fact.page),
        fact.cell,
    )
    return tag("strong", fact.printed) + tag("span", shorten(fact.label, 90), " ", tag("span.note", where))


def description(fact: Fact) -> list[Markup]:
    """What the source says about the number. What it does not say is left out."""
    scale = scale_name(fact.scale)
    fields = {
        "Line": fact.at and fact.label,
        "Period": fact.period or fact.column,
        "Of": dotted(fact.entity, fact.scope),
        "Unit": " ".join(filter(None, (fact.unit, scale and f"{scale}s"))),
        "Basis": fact.basis,
    }
    known = [tag("div", tag("dt", name), tag("dd", value)) for name, value in fields.items() if value]
    return [tag("dl.fact", *known)] if known else []
