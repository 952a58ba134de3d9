"""`footnote grid`. The run is stored, so that one with failed cells can be resumed."""

from collections.abc import Sequence
from pathlib import Path

from core.commands import inputs, outputs, research
from core.commands.terminal import note, show, show_json
from core.export.grid import grid_rows, grid_text, grid_workbook
from core.runs.estimate import grid_estimate
from core.runs.intake import check_request, grid_query
from core.schemas.errors import FootnoteError
from core.schemas.runs import Run
from core.settings import load_settings


def ask(files: Sequence[Path], questions: Sequence[str], by_company: bool, xlsx: Path | None) -> Run:
    if not files:
        raise FootnoteError("Name the source files with --file.")
    outputs.refuse_to_replace("--xlsx", xlsx, files)
    uploads = inputs.uploads(files)
    check_request(query := grid_query(questions, len(uploads), by_company))
    note("At most " * by_company + grid_estimate(load_settings(), len(uploads), len(query.questions)))
    return research.asked(query, uploads)


def conclude(run: Run, xlsx: Path | None, as_json: bool) -> int:
    """Prints the grid, and returns the exit code."""
    if report := run.report:
        if report.grid is None:
            raise FootnoteError(f"That run is not a grid. Use: footnote ask --resume {run.id}")
        if as_json:
            show_json(grid_rows(report))
        else:
            show(grid_text(report))
    code = research.signed_off(run, "grid")
    if report and xlsx:
        outputs.save(xlsx, grid_workbook(report), f"To try again: footnote grid --resume {run.id} --xlsx OUT")
    return code
