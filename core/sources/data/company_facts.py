"""Makes a table of the XBRL facts that a company has filed.

A fact's `fy` is the year of the filing that repeats it, not its own, so periods are told by their dates.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from core.schemas.evidence import Table
from core.sources.data import lenders, names
from core.sources.data.splits import Split, on_todays_shares, splits_of
from core.sources.data.xbrl import CompanyFacts, Concept, Filed, in_statements

USUAL_MEASURES = ("Revenue", "Operating income", "Net income", "EPS", "Operating cash flow", "Total assets")
YEAR_DAYS, QUARTER_DAYS = range(350, 381), range(80, 120)
RECENT_YEARS, RECENT_QUARTERS = 5, 8
PERIODS_A_TABLE = 5


@dataclass(frozen=True)
class Series:
    label: str
    by_end: dict[date, Filed]
    caveat: str = ""


def reported(
    company: CompanyFacts, measures: Sequence[str], quarterly: bool, first: int | None, last: int | None
) -> tuple[list[Series], list[str]]:
    """A series for each measure that has figures in these years, and the measures that have none."""
    concepts = company.concepts()
    days = QUARTER_DAYS if quarterly else YEAR_DAYS
    ends = _period_ends(concepts, days, quarterly)
    chosen = sorted(end for end in ends if (first or 0) <= _year(end) <= (last or date.max.year))
    if first is None:
        chosen = chosen[-(RECENT_QUARTERS if quarterly else RECENT_YEARS) :]
    found, missing, splits = {}, [], splits_of(concepts)
    for name in measures or USUAL_MEASURES:
        label, figures = _figures(concepts, name)
        if series := _series(label, figures, days, set(chosen), splits):
            found[label] = series
        else:
            missing.append(name)
    return list(found.values()), missing


def _year(end: date) -> int:
    """A year of 52 weeks that ends on 2 January belongs to the year before."""
    return (end - timedelta(days=7)).year


def _lasts(fact: Filed, days: range) -> bool:
    return fact.start is not None and (fact.end - fact.start).days in days


def _period_ends(concepts: dict[str, Concept], days: range, quarterly: bool) -> set[date]:
    """The days on which the company's own periods end. A stray fact, such as a deal's, makes no period."""
    counts = Counter(
        fact.end
        for _, fact in in_statements(concepts, *concepts)
        if (_lasts(fact, days) or (quarterly and _lasts(fact, YEAR_DAYS)))
        # Some quarterly reports print the trailing twelve months.
        and (quarterly or not fact.form.startswith("10-Q"))
    )
    most = max(counts.values(), default=0)
    return {end for end, count in counts.items() if count * 20 >= most}


def _figures(concepts: dict[str, Concept], name: str) -> tuple[str, Iterable[tuple[str, Filed]]]:
    label, tags = names.measure(name) or _by_label(concepts, name)
    if label == "Revenue" and lenders.is_lender(concepts):
        return lenders.revenue(concepts)
    return label, in_statements(concepts, *tags)


def _by_label(concepts: dict[str, Concept], name: str) -> tuple[str, list[str]]:
    for tag, concept in concepts.items():
        if name == tag or (concept.label and names.name_key(name) == names.name_key(concept.label)):
            return concept.label or tag, [tag]
    return name, []


def _series(
    label: str, figures: Iterable[tuple[str, Filed]], days: range, ends: set[date], splits: Sequence[Split]
) -> Series | None:
    """For each period the figure filed last, since it includes any restatement."""
    by_unit: dict[str, dict[date, Filed]] = {}
    for unit, fact in figures:
        if fact.end in ends and (fact.start is None or _lasts(fact, days)):
            by_end = by_unit.setdefault(unit, {})
            if fact.end not in by_end or fact.filed > by_end[fact.end].filed:
                by_end[fact.end] = fact
    if not by_unit:
        return None
    # Foreign filers add a translation into dollars for the latest year only.
    unit = max(by_unit, key=lambda unit: (max(by_unit[unit]), len(by_unit[unit])))
    series = Series(f"{label} ({unit.replace('/shares', ' per share')})", by_unit[unit])
    return _adjusted(series, unit, splits) if unit.endswith("shares") else series


def _adjusted(series: Series, unit: str, splits: Sequence[Split]) -> Series | None:
    oldest = min(fact.filed for fact in series.by_end.values())
    if not (later := [split for split in splits if split.filed > oldest]):
        return series
    adjusted = {end: on_todays_shares(fact, unit, later) for end, fact in series.by_end.items()}
    kept = {end: fact for end, fact in adjusted.items() if fact}
    done = "adjusted" if len(kept) == len(adjusted) else "adjusted or, if unsure, left out"
    caveat = f"{series.label}: figures last filed before {' or '.join(map(str, later))} are {done}."
    return Series(series.label, kept, caveat) if kept else None


def tables(company: str, found: Sequence[Series], quarterly: bool) -> Iterator[Table]:
    ends = sorted({end for series in found for end in series.by_end}, reverse=True)
    period = "Quarter" if quarterly else "Year"
    for start in range(0, len(ends), PERIODS_A_TABLE):
        shown = ends[start : start + PERIODS_A_TABLE]
        yield Table(
            name=f"{company} to {shown[0]}",
            title=f"{company}: figures as last filed with the SEC",
            columns=("Measure", *(f"{period} ended {end:%B} {end.day}, {end.year}" for end in shown)),
            rows=tuple(
                (series.label, *(series.by_end[end].val if end in series.by_end else None for end in shown))
                for series in found
            ),
        )
