"""The drawer that a citation opens: the claim, what the check found, and the passages behind it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import streamlit as st
from markupsafe import Markup

from core.checking.metrics import check_metric
from core.export.matrix import cell_text
from core.schemas.claims import Claim, Figure, Metric
from core.schemas.evidence import Excerpt, Source, SourceKind
from core.schemas.record import content_id
from core.ui import markup
from core.ui.highlight import highlighted
from core.ui.markup import link, tag
from core.ui.wording import FIGURES, VERDICTS, dotted

KINDS: dict[SourceKind, str] = {
    "file": "Uploaded file",
    "page": "Web page",
    "encyclopedia": "Encyclopedia",
    "filing": "Filing",
    "data": "Data service",
    "computed": "Computed from a table",
}


@dataclass(frozen=True)
class Evidence:
    """What the citation marks of one report or draft can open."""

    key: str
    claims: Mapping[str, Claim]
    excerpts: Mapping[str, Excerpt]
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    challenge: Callable[[Claim], None] | None = None

    def show(self, blocks: Iterable[Markup], part: str) -> None:
        """Draw blocks whose marks open the drawer."""
        if opened := markup.show(blocks, key=f"{self.key}-{part}"):
            claim_id, _, passage_id = opened.rpartition("/")
            self.open(claim_id, passage_id)

    def open(self, claim_id: str, passage_id: str = "") -> None:
        if claim_id in self.claims:
            _drawer(self, self.claims[claim_id], passage_id)
        elif metric := self.metrics.get(claim_id):
            # A report keeps a metric's verdict but not its cell, so the cell is looked up again.
            cited = [self.excerpts[c.passage_id] for c in metric.citations if c.passage_id in self.excerpts]
            figures = () if metric.formula else check_metric(metric, cited).figures
            _drawer(self, as_claim(metric).model_copy(update={"figure_details": figures}), passage_id)


def as_claim(metric: Metric) -> Claim:
    """So that a metric is cited and opened like any claim."""
    return Claim(
        id=content_id(metric.model_dump_json()),
        text=f"{metric.entity}, {metric.name}: {cell_text(metric)}",
        citations=metric.citations,
        verdict=metric.verdict,
        confidence="high" if metric.figures in ("match", "mismatch") else "low",
        reason=dotted(metric.reason, metric.formula),
    )


@st.dialog("Evidence", width=620, position="right")
def _drawer(evidence: Evidence, claim: Claim, first: str) -> None:
    blocks = [*_finding(claim), *_passages(claim, evidence.excerpts, first)]
    if grounds := [evidence.claims[id_] for id_ in claim.rests_on if id_ in evidence.claims]:
        blocks.append(tag("h3", "It rests on"))
        for ground in grounds:
            blocks += [*_finding(ground), *_passages(ground, evidence.excerpts)]
    markup.show(blocks, key="drawer")
    if evidence.challenge and claim.verdict and claim.id in evidence.claims:
        if st.button("Challenge this claim", icon=":material/gavel:"):
            evidence.challenge(claim)
        st.caption("Two agents argue for and against it from the evidence, and a judge rules.")


def _finding(claim: Claim) -> list[Markup]:
    if claim.verdict:
        reason = dotted(f"{claim.confidence.capitalize()} confidence", claim.reason)
    else:
        reason = dotted("The agents' own reasoning, which takes no verdict", claim.reason)
    return [
        tag("p.prose", claim.text, dir="auto"),
        tag("p.note", VERDICTS[claim.verdict].chip, " ", reason),
        *map(_figure, claim.figure_details),
    ]


def _figure(figure: Figure) -> Markup:
    details = [tag("strong", figure.text), " ", tag("span.note", figure.reason)]
    if figure.calculation:
        details.append(tag("pre", figure.calculation))
    return tag("div.item", FIGURES[figure.status].chip, tag("div", *details))


def _passages(claim: Claim, excerpts: Mapping[str, Excerpt], first: str = "") -> list[Markup]:
    cited = dict.fromkeys(citation.passage_id for citation in claim.citations)
    ordered = sorted(cited, key=lambda passage_id: passage_id != first)
    return [_passage(claim, excerpts[passage_id]) for passage_id in ordered if passage_id in excerpts]


def _passage(claim: Claim, excerpt: Excerpt) -> Markup:
    passage, source = excerpt.passage, excerpt.source
    citations = [citation for citation in claim.citations if citation.passage_id == passage.id]
    number = citations[0].number
    return tag(
        "section.panel.cited",
        tag("h4", f"{number}. " if number else "", link(source.title, source.url)),
        tag("p.note", dotted(passage.page and f"Page {passage.page}", " › ".join(passage.headings))),
        highlighted(passage, [citation.quote for citation in citations], claim.figure_details),
        provenance(source),
    )


def provenance(source: Source) -> Markup:
    """Kind, publisher and dates, then how far the source can be trusted and why."""
    facts = dotted(
        KINDS[source.kind],
        source.publisher,
        source.published and f"published {source.published:%d %b %Y}",
        source.retrieved and f"read {source.retrieved:%d %b %Y}",
    )
    rating = f"{source.credibility.rating.capitalize()} credibility"
    reasons = "; ".join(source.credibility.reasons)
    notes = facts, f"{rating}: {reasons}" if reasons else rating, *source.caveats
    return Markup().join(tag("p.note", note) for note in notes)
