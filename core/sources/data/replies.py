"""What the data services share: checking the shape of a reply, and making it citable."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Block, Credibility, Link, Reading, Source, Table
from core.schemas.record import content_id
from core.sources.sheets.blocks import values_block

T = TypeVar("T")


def parsed(service: str, shape: type[T], reply: object) -> T:
    try:
        return TypeAdapter(shape).validate_python(reply)
    except ValidationError:
        raise SourceFailed(f"{service} answered in a form that Footnote does not know.") from None


def plain_words(name: str) -> list[str]:
    """For comparing names as typed: no case, accents or punctuation."""
    letters = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFKD", name).casefold())
    letters = letters.translate(str.maketrans("øłđı", "oldi"))
    return re.findall(r"[^\W_]+", letters)


def check_years(first: int | None, last: int | None) -> None:
    if first is not None and last is not None and first > last:
        raise SourceFailed(f"The first year, {first}, is after the last, {last}.")


def data_reading(
    title: str,
    tables: Sequence[Table],
    *,
    publisher: str,
    url: str,
    credibility: Credibility,
    entity: str | None = None,
    published: date | None = None,
    caveats: Sequence[str] = (),
    links: Sequence[Link] = (),
) -> Reading:
    """`caveats` say what was asked for and is missing. They stand above each table too, for the agents."""
    blocks: list[Block] = [
        values_block([*table.title.splitlines(), *caveats], table.columns, table.rows) for table in tables
    ]
    source = Source(
        id=content_id(url, *(block.table for block in blocks)),
        title=title,
        kind="data",
        url=url,
        publisher=publisher,
        published=published,
        retrieved=datetime.now(UTC),
        entity=entity,
        credibility=credibility,
        caveats=tuple(caveats),
    )
    return Reading(source=source, blocks=tuple(blocks), tables=tuple(tables), links=tuple(links))
