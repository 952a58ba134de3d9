"""A report as JSON, in the shape that `footnote ask --json` promises to scripts."""

import json
from typing import Any

from core.schemas.report import Report
from core.schemas.runs import Run


def run_json(run: Run) -> dict[str, Any]:
    """The promised keys are there even when the run made no report."""
    report = _fields(run.report) if run.report else {"claims": [], "sources": [], "metrics": []}
    usage = run.usage if run.usage.requests or not run.report else run.report.usage
    return {
        "id": run.id,
        "status": run.status,
        "message": run.message,
        "conversation_id": run.conversation_id,
        "question": run.query.text,
        "plan": run.plan and run.plan.model_dump(mode="json"),
        **report,
        "usage": usage.model_dump(mode="json"),
    }


def report_json(report: Report) -> bytes:
    return json_file(_fields(report))


def json_file(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n"


def _fields(report: Report) -> dict[str, Any]:
    return {
        "claims": [claim.model_dump(mode="json") for claim in report.claims],
        **report.model_dump(mode="json"),
        "quality": report.quality.model_dump(mode="json"),
    }
