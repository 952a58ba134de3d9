"""How the check treats a model's first drafts, and errors planted among them. It uses the configured model.

`ask` leaves in its folder each turn's report, and `drafts.txt`: the passages, and every statement as first
written with its verdict. `planted` checks the folder's `errors.jsonl`, whose lines are
{"text", "passages", "context", "kind"} under the labels of `drafts.txt`, mixed with as many true statements.
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from core.agents.statements import Statement, as_written, taken
from core.checking.references import Cited
from core.commands import inputs
from core.evidence.ledger import Handout
from core.export.markdown import report_markdown
from core.schemas.claims import Claim
from core.schemas.evidence import Excerpt
from core.schemas.journal import MemoryJournal
from core.schemas.query import Query
from core.schemas.report import Report
from core.settings import load_settings
from core.workflow.inquiry import Inquiry
from core.workflow.job import Job
from core.workflow.pipeline import crew_for


class Kept(BaseModel):
    files: list[Path]
    excerpts: list[Excerpt]
    verified: list[Cited]


async def ask(folder: Path, questions: list[str], files: list[Path]) -> None:
    documents, earlier = inputs.documents(files), list[Report]()
    evidence: list[Excerpt] = []
    drafts: dict[Cited, Claim] = {}
    for turn, question in enumerate(questions, 1):
        journal = MemoryJournal()
        job = Job(
            Query(text=question, web=False), load_settings(), journal, documents, earlier, evidence=evidence
        )
        async with crew_for(job) as crew:
            inquiry = Inquiry(job, crew)
            report = (await inquiry.run()).report
        earlier, evidence = [*earlier, report], [*evidence, *journal.excerpts]
        drafts |= inquiry.checker.first_drafts
        (folder / f"report-{turn}.md").write_bytes(report_markdown(report))
        (folder / f"report-{turn}.json").write_text(report.model_dump_json(), encoding="utf-8")
        print(f"Turn {turn}: {report.plan.route}, {report.usage}")
    handout = Handout(crew.ledger)
    passages = handout.show(crew.ledger.get(id_ for cited in drafts for id_ in cited.passage_ids), 10**7)
    lines = [
        f"[{_kind(cited)}, {claim.verdict}] {as_written(cited, handout)} {handout.labels(cited.passage_ids)}"
        f"\n    context: {cited.context!r}" + f"\n    reason: {claim.reason}" * (claim.verdict != "verified")
        for cited, claim in drafts.items()
    ]
    (folder / "drafts.txt").write_text("\n".join([passages, *lines]), encoding="utf-8")
    verified = [cited for cited, claim in drafts.items() if claim.verdict == "verified" and not cited.cell_at]
    kept = Kept(files=files, excerpts=handout.excerpts, verified=verified)
    (folder / "kept.json").write_text(kept.model_dump_json(), encoding="utf-8")
    print(json.dumps(Counter(f"{_kind(cited)} {claim.verdict}" for cited, claim in drafts.items())))


async def planted(folder: Path) -> None:
    kept = Kept.model_validate_json((folder / "kept.json").read_bytes())
    errors = [json.loads(line) for line in (folder / "errors.jsonl").read_text(encoding="utf-8").splitlines()]
    job = Job(
        Query(text="Check"),
        load_settings(),
        MemoryJournal(),
        inputs.documents(kept.files),
        evidence=kept.excerpts,
    )
    async with crew_for(job) as crew:
        handout, checker = Handout(crew.ledger), Inquiry(job, crew).checker
        handout.labels(excerpt.passage.id for excerpt in kept.excerpts)
        wrong = [replace(taken(Statement(**error), handout), context=error["context"]) for error in errors]
        chance = random.Random(0)
        mixed = [*wrong, *chance.sample(kept.verified, min(len(wrong), len(kept.verified)))]
        chance.shuffle(mixed)
        await checker.check(mixed)
    for error, claim in zip(errors, map(checker.first, wrong), strict=True):
        print(f"{claim.verdict}\t{claim.figures}\t{error['kind']}\t{claim.text}\t{claim.reason}")


def _kind(cited: Cited) -> str:
    return "cell" if cited.cell_at else "judgement" if cited.judgement else "sentence"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("ask", "planted"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", nargs="*", help="a question, then its follow-ups")
    parser.add_argument("--file", type=Path, nargs="+", default=[])
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(
        ask(given.folder, given.questions, given.file) if given.what == "ask" else planted(given.folder)
    )
