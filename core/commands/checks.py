"""`footnote check`, of a draft or of claims that bring their own evidence."""

import asyncio
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from core.checking import draft as drafts
from core.checking.claims import by_value, check_claims
from core.commands import inputs, outputs
from core.commands.progress import announce_models
from core.commands.terminal import note, one_line, show, show_json
from core.evidence.passages import text_excerpt
from core.runs.telemetry import start_telemetry
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError, UnreadableFile
from core.schemas.evidence import Document, Reading, titled_page
from core.schemas.report import DraftCheck
from core.settings import Settings, load_settings
from core.sources.files import read_file
from core.store.redaction import Redactor

PAIRS_PER_REQUEST = 8
TIE_FIELDS = {"figure", "outcome", "value", "right", "label", "period", "formula", "source_id", "page"}


class Pair(NamedTuple):
    claim: str
    evidence: str


def check_draft(
    path: Path, files: Sequence[Path], *, use_model: bool, csv: Path | None, out: Path | None, as_json: bool
) -> None:
    if out and out.suffix.lower() != ".docx":
        raise FootnoteError("--out needs the name of a .docx file.")
    outputs.refuse_to_replace("--csv", csv, (path, *files))
    outputs.refuse_to_replace("--out", out, (path, *files))
    content = inputs.content(path)
    check = _checked(read_file(path.name, content), content, inputs.documents(files), use_model=use_model)
    titles = {excerpt.source.id: excerpt.source.title for excerpt in check.excerpts}
    claims = [part for part in check.parts if part.verdict or part.reason]
    for claim in claims:
        text = claim.reads or claim.text
        citations = [
            c.model_dump(include={"quote", "page"}) | {"source": titles[c.source_id]} for c in claim.citations
        ]
        if as_json:
            ties = [tie.model_dump(include=TIE_FIELDS) for tie in claim.ties]
            show_json(_fields(text, claim) | {"citations": citations, "line": claim.line, "ties": ties})
        else:
            places = dict.fromkeys(titled_page(titles[c.source_id], c.page) for c in claim.citations)
            show(_lines(text, claim, "; ".join(places)))
    _tally([claim for claim in claims if claim.verdict])
    if csv:
        from core.export.csv import draft_csv

        outputs.save(csv, draft_csv(check))
    if out:
        from core.export.marked import marked_draft

        outputs.save(out, marked_draft(check, (excerpt.source for excerpt in check.excerpts), content))


def _checked(draft: Reading, content: bytes, sources: Sequence[Document], *, use_model: bool) -> DraftCheck:
    for caveat in draft.source.caveats:
        note(f"{draft.source.title}: {caveat}")
    if not use_model:
        return asyncio.run(drafts.check_draft(draft, content, sources))
    from core.runs.drafts import check_with_model  # Models' libraries are slow to load.

    return check_with_model(draft, content, sources, _announce_model())


def check_pairs(path: Path, *, use_model: bool, as_json: bool) -> None:
    pairs = read_pairs(path)
    settings = _announce_model() if use_model else None

    async def check_all() -> list[Claim]:
        claims = []
        for start in range(0, len(pairs), PAIRS_PER_REQUEST):
            batch = pairs[start : start + PAIRS_PER_REQUEST]
            for pair, claim in zip(batch, await _check_batch(batch, settings), strict=True):
                claims.append(claim)
                if as_json:
                    show_json(_fields(pair.claim, claim))
                else:
                    show(_lines(pair.claim, claim))
        return claims

    _tally(asyncio.run(check_all()))


async def _check_batch(pairs: Sequence[Pair], settings: Settings | None) -> list[Claim]:
    drafts = [
        by_value(claim, [text_excerpt(evidence)] if evidence.strip() else []) for claim, evidence in pairs
    ]
    if settings is None:
        return await check_claims(drafts, None)
    from core.agents.crew import Crew
    from core.workflow.routes.small.staff import judge_for

    # A crew for each batch, or a long file would run into the budget of a single run.
    async with Crew.alone(settings) as crew:
        return await check_claims(drafts, judge_for(crew))


def read_pairs(path: Path) -> list[Pair]:
    """The whole file is read first, so a faulty line is reported before anything is spent."""
    content = inputs.content(path)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise UnreadableFile(f"{path} is not UTF-8, which JSON requires. Save it as UTF-8.") from None
    # Not splitlines(), which also breaks at separators that a JSON string may hold.
    lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    pairs = [_pair(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    if not pairs:
        raise UnreadableFile(f"{path} is empty. Give one {{claim, evidence}} object on each line.")
    return pairs


def _pair(line: str, where: str) -> Pair:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep or too long")
        raise UnreadableFile(f"{where} is not JSON ({cause}). Give one whole object on each line.") from None
    match fields:
        case {"claim": str(claim), "evidence": str(evidence)}:
            return Pair(claim, evidence)
    raise UnreadableFile(f'{where} needs "claim" and "evidence", both as text.')


def _announce_model() -> Settings:
    settings = load_settings()
    start_telemetry(Redactor.of(settings))
    announce_models(settings)
    return settings


def _fields(text: str, claim: Claim) -> dict[str, object]:
    return {"claim": text, **claim.model_dump(include={"verdict", "confidence", "reason", "figures"})}


def _lines(text: str, claim: Claim, *more: str) -> str:
    verdict = (claim.verdict or "not checked").replace("_", " ")
    details = (f"{'':15}{one_line(detail, 1000)}" for detail in (claim.reason, *more) if detail)
    return "\n".join([f"{verdict:15}{one_line(text, 1000)}", *details])


def _tally(claims: Sequence[Claim]) -> None:
    counts = Counter(claim.verdict for claim in claims)
    note(
        f"{counts['verified']} of {len(claims)} claims verified; "
        f"{counts['needs_context']} need context; {counts['unverified']} unverified."
    )
