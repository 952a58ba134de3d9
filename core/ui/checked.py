"""A checked draft: what is wrong in it first, then the draft as written with each figure coloured."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NoReturn

from markupsafe import Markup

from core.export.contents import numeric_columns
from core.export.formats import WORD
from core.export.marked import marked_draft
from core.export.references import place
from core.schemas.claims import Claim, Outcome
from core.schemas.errors import NotFound
from core.schemas.query import Query
from core.schemas.report import DraftBlock, DraftCheck, Report
from core.schemas.runs import Upload
from core.ui.asking import Request, start
from core.ui.downloads import download_button
from core.ui.evidence import Evidence
from core.ui.focus import Focus
from core.ui.gate import Visitor
from core.ui.markup import scrolling, tag
from core.ui.prose import figures, headed, marks
from core.ui.wording import OUTCOMES, Label, count, dotted, moment, shorten, standing

_COUNTED: dict[Outcome, str] = {
    "wrong": "wrong",
    "doubtful": "doubtful",
    "tied": "confirmed",
    "not_found": "not found",
}


def start_check(visitor: Visitor, draft: Upload, sources: Sequence[Upload], use_model: bool) -> NoReturn:
    """Starts the run, and opens it."""
    query = Query(text=f"Check of {shorten(draft.name, 80)}", work="check", web=False, use_model=use_model)
    start(visitor, Request(query, [draft, *sources]))


def check_tally(report: Report, check: DraftCheck) -> list[Markup]:
    found = Counter(tie.outcome for claim in check.parts for tie in claim.ties)
    counted = [(found[outcome], word, OUTCOMES[outcome].colour) for outcome, word in _COUNTED.items()]
    chips = [Label(f"{count(n, 'figure')} {word}", colour).chip for n, word, colour in counted if n]
    claims = len(report.claims)
    how = dotted(
        f"{report.quality.verified} of {count(claims, 'claim')} verified"
        if claims
        else "No claims were found",
        f"Figures checked by code, wording by {check.model}" if check.model else "Checked with no model",
        moment(report.created),
    )
    return [tag("p.byline", *chips), tag("p.note", how)]


def offer_marked_draft(check: DraftCheck, evidence: Evidence, name: str) -> None:
    """Only its owner gets the draft's own file, which may hold more than the page shows."""

    def marked() -> bytes:
        own = b""
        if evidence.originals and not evidence.originals.cited_only:
            with suppress(NotFound):
                own = evidence.originals.load(check.source_id, 0).content
        return marked_draft(check, (excerpt.source for excerpt in evidence.excerpts.values()), own)

    look = {"type": "primary", "icon": ":material/rate_review:", "key": f"{evidence.key}-marked"}
    download_button("Word with comments", marked, f"{name}.docx", WORD, **look)


def show_check(check: DraftCheck, evidence: Evidence) -> None:
    labels = dict(_cell_labels(check))
    parts = [(claim, labels.get(n, "")) for n, claim in enumerate(check.parts)]
    faults = [
        _fault(claim, label, index, evidence)
        for outcome in ("wrong", "doubtful")
        for claim, label in parts
        for index, tie in enumerate(claim.ties)
        if tie.outcome == outcome
    ]
    rest = [
        _unconfirmed(claim, label)
        for claim, label in parts
        if claim.verdict not in (None, "verified") and not _has_fault(claim)
    ]
    summary = tag(
        "summary", f"{count(len(rest), 'other claim')} whose wording or figures could not be confirmed"
    )
    folded = (
        [tag("details.rest", summary, *rest, id="rest", open="" if len(rest) < 4 else None)] if rest else []
    )
    memo = tag("section.panel.draft", *_memo(check))
    evidence.show([*headed("What to look at", [*faults, *folded]), tag("h3", "The draft"), memo], "draft")


def _cell_labels(check: DraftCheck) -> Iterator[tuple[int, str]]:
    """Each table cell's index, with the names of its row and column."""
    header: list[str] = []
    for block in check.blocks:
        texts = [check.parts[n].text for n in block.parts]
        header = texts if block.kind == "header" else header
        if block.kind == "row":
            for n, column in list(zip(block.parts, [*header, *[""] * len(texts)], strict=False))[1:]:
                yield n, ", ".join(filter(None, (texts[0], column)))


def _has_fault(claim: Claim) -> bool:
    return any(tie.outcome in ("wrong", "doubtful") for tie in claim.ties)


def _fault(claim: Claim, label: str, index: int, evidence: Evidence) -> Markup:
    tie = claim.ties[index]
    cited = ((fact, evidence.excerpts.get(fact.passage_id)) for fact in tie.facts)
    places = "; ".join(dict.fromkeys(place(fact, excerpt.source) for fact, excerpt in cited if excerpt))
    opens = tag("button.turn", shorten(places, 90) or "Open", data_open=Focus(claim=claim.id, figure=index))
    right = tag("strong", f"Should be {tie.right}. ") if tie.right else ""
    alone = claim.model_copy(
        update={"ties": tuple(t if t is tie else t.model_copy(update={"end": 0}) for t in claim.ties)}
    )
    return _listed(OUTCOMES[tie.outcome].chip, alone, label, right, tie.reason, " ", opens)


def _unconfirmed(claim: Claim, label: str) -> Markup:
    chip = tag("button.chip.gray", standing(claim).text, data_open=Focus(claim=claim.id))
    return _listed(chip, claim, label, claim.reason)


def _listed(chip: Markup, claim: Claim, label: str, *note: str) -> Markup:
    said = tag("p.prose", label and f"{label}: ", figures(claim), dir="auto")
    return tag("div.ruled.fault", chip, said, tag("p.note", *note))


def _memo(check: DraftCheck) -> Iterator[Markup]:
    def cells(block: DraftBlock) -> list[Claim]:
        return [check.parts[n] for n in block.parts]

    def line(element: str, block: DraftBlock) -> Markup:
        number = block.marker.rstrip(".)")
        shown = Markup(" ").join(map(_part, cells(block)))
        return tag(element, shown, dir="auto", value=number if number.isdigit() else None)

    def group(block: DraftBlock) -> str:
        if block.kind == "item":
            return "ol" if block.marker[:1].isdigit() else "ul"
        return "table" if block.kind in ("header", "row") else ""

    for kind, blocks in groupby(check.blocks, group):
        if kind == "table":
            yield _table([(block.kind == "header", cells(block)) for block in blocks])
        elif kind:
            yield tag(f"{kind}.prose", *(line("li", block) for block in blocks))
        else:
            for block in blocks:
                yield line("p.prose" if block.kind == "text" else "h3" if block.level < 2 else "h4", block)


def _part(claim: Claim, *, in_table: bool = False) -> Markup:
    """Figures say by their colour how they fared. Words alone need note marks to be opened by."""
    if not claim.verdict:
        return tag("span.estimate", figures(claim), title=claim.reason) if claim.reason else figures(claim)
    shown = tag(f"span.claim.{claim.verdict}", figures(claim))
    speaks = any(tie.end > tie.start for tie in claim.ties) and not claim.challenge
    return shown if speaks or in_table else shown + marks(claim)


def _table(rows: Sequence[tuple[bool, Sequence[Claim]]]) -> Markup:
    numeric = numeric_columns([[cell.text for cell in cells] for is_header, cells in rows if not is_header])

    def row(is_header: bool, cells: Sequence[Claim]) -> Markup:
        name = "th" if is_header else "td"
        shown = (tag(name + ".number" * (n in numeric), _part(c, in_table=True)) for n, c in enumerate(cells))
        return tag("thead" if is_header else "tbody", tag("tr", *shown))

    return tag("figure.exhibit", scrolling(tag("table", *(row(*one) for one in rows))))
