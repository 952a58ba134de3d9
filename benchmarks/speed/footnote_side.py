"""Runs Footnote as its app does: through the service, with the store and the queue on SQLite."""

import time
from typing import Any

from benchmarks.speed.side import peak_megabytes, serve
from core.schemas.query import Query
from core.schemas.runs import Run
from core.service import get_service

OWNER = "analyst"
POLL_SECONDS = 0.05
CROWD_POLL_SECONDS = 0.25
"""Reading costs processor time too, which many runs at once are short of."""


def run(question: str, count: int = 1, **options: Any) -> dict[str, Any]:
    """Submit the runs at once and wait for them all. An event counts when a reader gets it from the store."""
    service = get_service()
    service.start()
    start, cpu = time.monotonic(), time.process_time()
    runs = [service.ask(OWNER, Query(text=question, fresh=True, **options)).id for _ in range(count)]
    first: dict[str, float] = {}
    shapes, memory, position = [], [], 0
    for run_id in runs:
        while (state := service.run(OWNER, run_id)).active:
            watching = count == 1 and "finding" not in first
            for event in service.events(OWNER, run_id, position) if watching else ():
                first.setdefault(event.kind, time.monotonic() - start)
                position = event.position
            time.sleep(POLL_SECONDS if count == 1 else CROWD_POLL_SECONDS)
        shapes.append(_shape(state))
        memory.append(peak_megabytes())
    spent = {"end": time.monotonic(), "cpu": time.process_time() - cpu, "megabytes": memory[-1]}
    seen = {"first_text": first["finding"], "first_passages": first["passages"]} if count == 1 else {}
    return {"start": start, **spent, **seen, "shapes": shapes, "memory": memory}


def _shape(run: Run) -> dict[str, Any]:
    if run.status != "completed" or run.report is None:
        raise RuntimeError(f"A run ended as {run.status}. {run.message}")
    quality = run.report.quality
    return {
        "words": quality.words,
        "sections": quality.sections,
        "claims": len(run.report.claims),
        "with_figures": sum(bool(claim.ties) for claim in run.report.claims),
        "failed": len(run.report.corrections) + len(run.report.removed),
        "researchers": quality.sub_questions,
        "revisions": [revision.reasons for revision in run.report.rounds],
    }


if __name__ == "__main__":
    serve(run=run)
