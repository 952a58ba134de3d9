"""Whether a figure is the whole company's, or a segment's, product's or region's."""

import re
from collections.abc import Sequence

from core.schemas.evidence import Source

_SEGMENT = re.compile(r"(?i)(?!.*\b(?:by|reportable|business|operating)\b)((?:[\w&-]+ ){1,4})segment")


def scope_of(own: Sequence[str], titles: Sequence[str], source: Source) -> str | None:
    """The part that a figure's own words name, or else the nearest title. Empty for the whole company."""
    for text in (*own, *titles):
        if named := _SEGMENT.fullmatch(text):
            return named[1].strip()
    return "" if source.entity else None
