"""`footnote read` and `footnote find`."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from core.commands import inputs
from core.commands.terminal import note, show, show_json
from core.evidence.passages import cut
from core.schemas.evidence import Reading, page_name, titled_page


def read(file_or_url: str, as_json: bool) -> None:
    is_url = file_or_url.lower().startswith(("http://", "https://"))
    document = cut(asyncio.run(_fetch(file_or_url)) if is_url else inputs.readings([Path(file_or_url)])[0])
    source = document.source
    if as_json:
        passages = [
            passage.model_dump(include={"text", "page", "headings", "table"}) for passage in document.passages
        ]
        tables = [table.model_dump() for table in document.tables]
        show_json(
            {
                "title": source.title,
                "passages": passages,
                "tables": tables,
                "source": source.model_dump(mode="json"),
            }
        )
        return
    show(f"# {source.title}")
    for number, passage in enumerate(document.passages, 1):
        where = filter(None, (f"passage {number}", page_name(source.title, passage.page)))
        show(f"\n[{', '.join(where)}]\n{passage.content}")
    for table in document.tables:
        show(f"\n[table {table.name}] {len(table.rows):,} rows of {', '.join(table.columns)}")


async def _fetch(url: str) -> Reading:
    from core.settings import load_settings
    from core.sources.web import Web

    async with Web(load_settings()) as web:
        reading = await web.read(url)
    for caveat in reading.source.caveats:
        note(caveat)
    return reading


def find(question: str, files: Sequence[Path], top: int, as_json: bool) -> None:
    from core.evidence.ranking import Index

    found = Index(inputs.documents(files)).search(question, top)
    if not found:
        note("No passage shares a word with the question.")
    if as_json:
        show_json(
            [
                {
                    "text": e.passage.text,
                    "source": e.source.title,
                    "page": e.passage.page,
                    "table": e.passage.table,
                }
                for e in found
            ]
        )
        return
    for rank, excerpt in enumerate(found, 1):
        show(
            f"{rank}. {titled_page(excerpt.source.title, excerpt.passage.page)}\n{excerpt.passage.content}\n"
        )
