"""`footnote spread`. It needs no model and stores nothing."""

from collections.abc import Sequence
from pathlib import Path

from core.analysis.spread import spread_of
from core.commands import inputs
from core.commands.terminal import note, show, show_json
from core.export.spread import spread_rows, spread_text
from core.export.spread_workbook import spread_workbook
from core.schemas.errors import FootnoteError


def spread(files: Sequence[Path], xlsx: Path | None, as_json: bool) -> None:
    if xlsx and xlsx.resolve() in {file.resolve() for file in files}:
        raise FootnoteError(f"{xlsx} is one of the source files. Give the workbook another name.")
    documents = inputs.documents(files)
    found = spread_of(documents)
    titles = {document.source.id: document.source.title for document in documents}
    if xlsx:
        try:
            xlsx.write_bytes(spread_workbook(found, titles))
        except OSError as error:
            raise FootnoteError(f"Cannot write {xlsx}: {error.strerror}.") from None
    if as_json:
        show_json(spread_rows(found, titles))
    else:
        show(spread_text(found))
    for gap in found.gaps:
        note(gap)
