"""The drawer that a figure or a note mark opens: what the check found, and the evidence behind it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import streamlit as st
from markupsafe import Markup

from core.schemas.claims import Claim
from core.schemas.evidence import Excerpt, Source, SourceKind, page_name
from core.schemas.facts import Fact
from core.ui import markup
from core.ui.findings import description, figure_card, figure_list, finding
from core.ui.focus import Focus
from core.ui.highlight import highlighted
from core.ui.markup import link, tag
from core.ui.original import Originals, original
from core.ui.wording import count, dotted

KINDS: dict[SourceKind, str] = {
    "file": "Uploaded file",
    "page": "Web page",
    "encyclopedia": "Encyclopedia",
    "filing": "Filing",
    "data": "Data service",
    "computed": "Computed from your files",
}


@dataclass(frozen=True)
class Evidence:
    """What the figures and note marks of one report can open."""

    key: str
    claims: Mapping[str, Claim]
    excerpts: Mapping[str, Excerpt]
    challenge: Callable[[Claim], None] | None = None
    originals: Originals | None = None

    def including(self, claims: Iterable[Claim]) -> "Evidence":
        """With claims that a view made for its own cells. Not being the report's, none is challenged."""
        return replace(self, claims={**self.claims, **{c.id: c for c in claims}}, challenge=None)

    def show(self, blocks: Iterable[Markup], part: str) -> None:
        """Draw blocks whose figures and marks open the drawer."""
        if opened := markup.show(blocks, key=f"{self.key}-{part}"):
            st.session_state.focus = Focus.model_validate_json(opened)
            _drawer(self)


@st.dialog("Evidence", width=740, position="right")
def _drawer(evidence: Evidence) -> None:
    focus: Focus = st.session_state.focus
    if (claim := evidence.claims.get(focus.claim)) is None:
        return
    body = _whole(evidence, claim, focus) if focus.figure is None else _figure(evidence, claim, focus)
    if opened := markup.show([*finding(claim, focus.figure), *body], key="drawer"):
        st.session_state.focus = Focus.model_validate_json(opened)
        st.rerun(scope="fragment")
    if evidence.challenge and claim.verdict:
        if st.button("Challenge this claim", icon=":material/gavel:"):
            evidence.challenge(claim)
        st.caption("Two agents argue for and against it from the evidence, and a judge rules.")


def _figure(evidence: Evidence, claim: Claim, focus: Focus) -> list[Markup]:
    tie = claim.ties[focus.figure or 0]
    card = figure_card(tie, focus, evidence.excerpts)
    facts = [fact for fact in tie.facts[focus.fact :][:1] if fact.passage_id in evidence.excerpts]
    if not facts:
        return [card, *_passages(evidence, claim, focus)]
    says_more = tie.outcome != "tied" or bool(tie.formula) or len(tie.facts) > 1
    blocks = [*[card] * says_more, _passage(evidence, claim, facts[0].passage_id, facts, focus)]
    if (cited := len({citation.passage_id for citation in claim.citations})) > 1:
        more = tag("button.turn", f"Show all {count(cited, 'passage')}", data_open=Focus(claim=claim.id))
        blocks.append(tag("p.note", more))
    return blocks


def _whole(evidence: Evidence, claim: Claim, focus: Focus) -> list[Markup]:
    blocks = [*figure_list(claim), *_passages(evidence, claim, focus)]
    if grounds := [evidence.claims[id_] for id_ in claim.rests_on if id_ in evidence.claims]:
        blocks.append(tag("h3", "It rests on"))
        for ground in grounds:
            blocks += [*finding(ground), *_passages(evidence, ground)]
    return blocks


def _passages(evidence: Evidence, claim: Claim, focus: Focus | None = None) -> list[Markup]:
    """The one that was clicked comes first, and it alone with its printed page."""
    facts = [fact for tie in claim.ties for fact in tie.facts]
    cited = dict.fromkeys((*(c.passage_id for c in claim.citations), *(fact.passage_id for fact in facts)))
    ordered = sorted(filter(evidence.excerpts.get, cited), key=lambda id_: not focus or id_ != focus.passage)
    return [
        _passage(evidence, claim, id_, [f for f in facts if f.passage_id == id_], None if place else focus)
        for place, id_ in enumerate(ordered)
    ]


def _passage(
    evidence: Evidence, claim: Claim, passage_id: str, facts: Sequence[Fact], focus: Focus | None
) -> Markup:
    excerpt = evidence.excerpts[passage_id]
    passage, source = excerpt.passage, excerpt.source
    citations = [citation for citation in claim.citations if citation.passage_id == passage_id]
    quotes, number = [c.quote for c in citations], citations[0].number if citations else 0
    cells = ", ".join(dict.fromkeys(fact.cell for fact in facts if fact.cell))
    headings = " › ".join(heading for heading in passage.headings if heading != source.title)
    printed = []
    if focus and evidence.originals and source.kind in ("file", "filing"):
        pages = {e.passage.page or 0 for e in evidence.excerpts.values() if e.source.id == source.id}
        printed = original(evidence.originals, passage, quotes, facts, focus, pages)
    return tag(
        "section.panel.cited",
        tag("h4", f"{number}. " if number else "", link(source.title, source.url)),
        tag(
            "p.note",
            dotted(page_name(source.title, passage.page).capitalize(), headings, cells and f"Cell {cells}"),
        ),
        *(description(facts[0]) if focus and focus.figure is not None and len(facts) == 1 else ()),
        *(tag("p.caveat.orange", caveat) for caveat in dict.fromkeys(f.caveat for f in facts if f.caveat)),
        highlighted(excerpt, quotes, facts),
        *printed,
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
