"""`footnote diff`. It needs no model and stores nothing."""

from pathlib import Path

from core.analysis.redline import redline_of
from core.commands import inputs
from core.commands.terminal import show, show_json
from core.export.redline import redline_rows, redline_text


def diff(old: Path, new: Path, hide_rolled: bool, as_json: bool) -> None:
    documents = inputs.documents([old, new])
    redline = redline_of(documents[0], documents[-1])
    if hide_rolled:
        redline = redline.model_copy(update={"changes": tuple(c for c in redline.changes if not c.rolled)})
    if as_json:
        show_json(redline_rows(redline))
    else:
        show(redline_text(redline))
