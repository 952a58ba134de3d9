"""Learns the names of an issuer's segments, products and regions from its own report.

They are the names that it calls segments, the lines that add up to its revenue, and the headings over a
revenue that is not the company's.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from core.evidence.grids import sections
from core.evidence.periods import parts_named
from core.evidence.quantities import cell_quantity
from core.evidence.scope import bare_name
from core.schemas.evidence import Grid, Passage, Source
from core.sources.reading.statements import statement_of

_Line = tuple[str, float]

_NAME = r"[A-Z][\w&.’'-]*(?:,? (?:[A-Z][\w&’'-]*|&|and(?= [A-Z]))){0,5}"
_CALLED = re.compile(
    rf"\b(?:[Tt]he|[Oo]ur|its) ({_NAME})[”\"]? (?:reportable |business |operating )?segment\b"
)
_SHORT_FORM = re.compile(r"\b((?:[A-Z][\w&’'-]* (?:and |& )?){1,6})\([“\"]?([A-Z][\w&]{1,15})[”\"]?\)")
_REVENUE = re.compile(
    r"(?:(?:total|net|operating|consolidated) )*(?:revenues?|sales|turnover)(?:, net)?\W*(?:\(\w\))?", re.I
)
_SUM = re.compile(r"(?:total|consolidated)\b", re.IGNORECASE)
_A_TOPIC = re.compile(
    r"(?i)\b(?:revenues?|sales|results?|operat\w+|financial|summary|overview|information|data|note"
    r"|item|part|pro"
    r"|forma|acqui\w+|discontinued|consolidated|statements?|segments?|highlights|analysis"
    r"|quarter\w*|income|other"
    r"|accounting|reconciliations?|measures|guarantors?|\d+)\b"
)
_NO_NAME = re.compile(r"Other|Group|Division|Company|External|(?i:consolidated\b.*)")
_MOST = 80


def with_segments(source: Source, passages: Sequence[Passage]) -> Source:
    grids = [(passage.headings, passage.grid) for passage in passages if passage.grid and not passage.hidden]
    if not source.entity or not grids:
        return source
    prose = [passage.text for passage in passages if not passage.grid]
    company = _company_revenues(grids)
    called = Counter(name for text in prose if "segment" in text for name in _CALLED.findall(text))
    found = [name for name, count in called.items() if count > 1 and not _A_TOPIC.fullmatch(name)]
    parts = [line for _, grid in grids for line in _adding_up(grid, company)]
    # A part's revenue may be broken down in its turn.
    revenues = {value for _, value in parts if value > 100}
    parts += [line for _, grid in grids if _is_of_revenue(grid) for line in _adding_up(grid, revenues)]
    found += [name for name, _ in parts]
    for headings, grid in grids:
        if company and (own := _revenues(grid)) and company.isdisjoint(own) and max(own) < max(company):
            found += _subject(headings, source.entity)
    names = {bare_name(name) for name in found}
    for text in prose:
        names |= {form for forms in _short_forms(text) if not names.isdisjoint(forms) for form in forms}
    kept = sorted(
        name for name in names if name[:1].isupper() and len(name) < 70 and not _NO_NAME.fullmatch(name)
    )
    return source.model_copy(update={"segments": tuple(kept[:_MOST])})


def _company_revenues(grids: Sequence[tuple[tuple[str, ...], Grid]]) -> set[float]:
    """From the income statement, or failing that from the tables that say they are consolidated."""
    titled = [((*headings[-3:], *grid.caption), _revenues(grid)) for headings, grid in grids]
    in_statement = [found for titles, found in titled if "income statement" in map(statement_of, titles)]
    consolidated = (found for titles, found in titled if "consolidated" in " ".join(titles[-3:]).lower())
    return set(chain(*in_statement)) or set(chain(*consolidated))


def _short_forms(text: str) -> list[tuple[str, str]]:
    """Such as "Amazon Web Services (AWS)"."""
    pairs = _SHORT_FORM.findall(text) if "segment" in text else []
    return [(name.strip(" ,"), short) for name, short in pairs]


def _value(cell: str) -> float | None:
    number = cell_quantity(cell) if cell else None
    return number.number if number and number.unit != "%" else None


def _revenues(grid: Grid) -> list[float]:
    rows = (row for row in grid.rows if row and _REVENUE.fullmatch(row[0]))
    return [value for row in rows for cell in row[1:] if (value := _value(cell)) and value > 100]


def _subject(headings: Sequence[str], entity: str) -> list[str]:
    """The nearest heading that is a name and no topic of every report."""
    names = (heading for heading in headings[:-4:-1] if not _A_TOPIC.search(heading))
    company = entity.lower().split()[:2]
    return [name for name in names if len(name.split()) <= 6 and name.lower().split()[:2] != company][:1]


def _is_of_revenue(grid: Grid) -> bool:
    return any(re.match(r"(?i)total .*(?:revenues?|sales)\b", row[0]) for row in grid.rows if row)


def _adding_up(grid: Grid, revenues: set[float]) -> Iterator[_Line]:
    """The rows, sections or columns whose figures add up to one of the revenues."""
    if revenues.isdisjoint(_value(cell) for row in grid.rows for cell in row[1:]):
        return
    over = sections(grid)
    # A subtotal without a label goes by its section's.
    labels = [
        "".join(row[:1]) or f"Total {grid.rows[ns[-1]][0] if ns else ''}"
        for row, ns in zip(grid.rows, over, strict=True)
    ]
    for c in range(1, len(grid.columns)):
        cells = [(r, value) for r, row in enumerate(grid.rows) if (value := _value("".join(row[c : c + 1])))]
        yield from _parts([(labels[r], value) for r, value in cells], revenues)
        by_section = [(r, value) for r, value in cells if over[r] and _REVENUE.fullmatch(grid.rows[r][0])]
        yield from _parts([(grid.rows[over[r][0]][0], value) for r, value in by_section], revenues)
    for row in grid.rows:
        lines = zip(grid.columns[1:], map(_value, row[1:]), strict=False)
        across = [(name, value) for name, value in lines if value]
        if len({tuple(parts_named(name).items()) for name, _ in across}) == 1:
            yield from _parts(across, revenues)


def _parts(lines: Sequence[_Line], revenues: set[float]) -> Iterator[_Line]:
    for end, (_, total) in enumerate(lines):
        if total not in revenues:
            continue
        left, parts, subtotal = total, [], 0.0
        for name, value in reversed(lines[:end]):
            parts.append((name, value))
            # The lines above a subtotal are parts too, but are counted in it.
            if subtotal > 2:
                subtotal -= value
            else:
                left -= value
                subtotal = value if _SUM.match(name) else 0
            if abs(left) <= 2 and subtotal <= 2:
                break
        yield from parts if abs(left) <= 2 and len(parts) > 1 else ()
