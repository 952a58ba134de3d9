"""`footnote spread`. It needs no model and stores nothing."""

from collections.abc import Sequence
from pathlib import Path

from core.analysis.spread import spread_of
from core.commands import inputs, outputs
from core.commands.terminal import note, show, show_json
from core.export.spread import spread_rows, spread_text
from core.export.spread_workbook import spread_workbook


def spread(files: Sequence[Path], xlsx: Path | None, as_json: bool) -> None:
    outputs.refuse_to_replace("--xlsx", xlsx, files)
    documents = inputs.documents(files)
    found = spread_of(documents)
    titles = {document.source.id: document.source.title for document in documents}
    if xlsx:
        outputs.save(xlsx, spread_workbook(found, titles))
    if as_json:
        show_json(spread_rows(found, titles))
    else:
        show(spread_text(found))
    for gap in found.gaps:
        note(gap)
