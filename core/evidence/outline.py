"""A document by its headings and pages, for reading it in order instead of by search."""

from core.evidence.library import whole
from core.evidence.terms import terms
from core.schemas.evidence import Document, Excerpt

MOST_HEADINGS = 150


def outline_of(document: Document) -> str:
    """Its headings, indented, each with its first page. Inner levels are left out if it is long."""
    first_pages: dict[tuple[str, ...], int | None] = {}
    for passage in document.passages:
        for depth in range(len(passage.headings)):
            first_pages.setdefault(passage.headings[: depth + 1], passage.page)
    paths = list(first_pages)
    while len(paths) > MOST_HEADINGS and (deepest := max(map(len, paths))) > 2:
        paths = [path for path in paths if len(path) < deepest]
    return "\n".join(
        f"{'  ' * (len(path) - 1)}{path[-1][:100]}"
        + (f" (page {page})" if (page := first_pages[path]) else "")
        for path in paths[: 3 * MOST_HEADINGS]
    )


def section_of(document: Document, heading: str) -> list[Excerpt]:
    """All that stands under the heading with these words. Of several, the one with fewest other words."""
    wanted = set(terms(heading))
    sections: dict[str, list[Excerpt]] = {}
    for excerpt in whole(document):
        if named := next((h for h in excerpt.passage.headings if wanted and wanted <= set(terms(h))), None):
            sections.setdefault(named, []).append(excerpt)
    # A line of the contents page has the same words as the section, and nothing under it.
    return max(
        sections.items(), key=lambda s: len(s[1]) / (1 + len(set(terms(s[0])) - wanted)), default=("", [])
    )[1]


def pages_of(document: Document, first: int, last: int) -> list[Excerpt]:
    """A document without pages is given whole."""
    return [e for e in whole(document) if e.passage.page is None or first <= e.passage.page <= last]
