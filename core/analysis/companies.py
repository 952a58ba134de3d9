"""Sorts filings by company, and finds each period's column in the filing that has the last word on it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.analysis.choosing import Footed
from core.analysis.definitions import DEFINITIONS, StatementKind
from core.analysis.measures import MEASURES
from core.analysis.rows import When
from core.analysis.statements import statements_in
from core.analysis.working import NoAmount, Worked, Working
from core.evidence.file_choice import LEGAL_FORMS
from core.schemas.evidence import Document, Excerpt
from core.schemas.facts import Fact, Period


@dataclass(frozen=True, eq=False)
class Filing:
    document: Document

    @cached_property
    def statements(self) -> list[Footed]:
        return [Footed(statement) for statement in statements_in(self.document)]

    @cached_property
    def figures(self) -> set[tuple[When, float]]:
        rows = (row for footed in self.statements for row in footed.statement.rows)
        return {
            (when, f.value) for row in rows for when, f in row.cells.items() if abs(f.value) > 100 * f.step
        }

    @cached_property
    def order(self) -> tuple[int, int]:
        """Later filings sort last. Of two for one period, the longer is the report, not the release."""
        latest = max(
            (when.month for footed in self.statements for when in footed.statement.periods), default=0
        )
        return latest, len(self.document.passages)

    @property
    def name(self) -> list[str]:
        words = re.findall(r"\w+", re.sub("['’]", "", (self.document.source.entity or "").casefold()))
        return [word for word in words if word not in LEGAL_FORMS.split()]


@dataclass(frozen=True, eq=False)
class Filer:
    filings: Sequence[Filing]
    """The latest first."""

    @property
    def entity(self) -> str:
        """The fullest spelling of its latest name."""
        named = [filing for filing in self.filings if filing.name]
        spellings = (filing.document.source.entity or "" for filing in named if filing.name == named[0].name)
        return max(spellings, key=len, default=self.filings[0].document.source.title)

    @property
    def currency(self) -> str:
        return next(filter(None, (footed.statement.notation[1] for footed in self.statements)), "")

    @property
    def is_summary(self) -> bool:
        return all(footed.statement.kind is None for footed in self.statements)

    @cached_property
    def statements(self) -> list[Footed]:
        return [footed for filing in self.filings for footed in filing.statements]

    @cached_property
    def columns(self) -> dict[tuple[StatementKind | None, When], Footed]:
        """A column comes whole from one filing, so that it foots: the latest that does not abridge it."""
        found: dict[tuple[StatementKind | None, When], Footed] = {}
        for footed in self.statements:
            for when in footed.statement.periods:
                later = found.setdefault((footed.statement.kind, when), footed)
                if _abridges(later, footed, when):
                    found[footed.statement.kind, when] = footed
        return found

    @cached_property
    def periods(self) -> dict[When, Period]:
        return {when: footed.statement.periods[when] for (_, when), footed in reversed(self.columns.items())}

    def amount(self, key: str, when: When) -> Worked | None:
        """A line as printed for a period, or at its end. Raises NoAmount if it is in doubt."""
        kind = DEFINITIONS[key].statement
        at = when.close if kind == "balance" else when
        if footed := self.columns.get((kind, at)) if kind else None:
            return footed.amount(key, at)
        # A summary prints a balance under the year that it closes.
        columns = (at, When(12, at.month)) if kind == "balance" else (at,)
        held = ((self.columns[None, c], c) for c in columns if (None, c) in self.columns)
        return next(filter(None, (summary.amount(key, c) for summary, c in held)), None)

    def standard(self, key: str, when: When) -> Worked:
        """A standard line or measure in its own unit. Raises NoAmount."""
        working = Working(lambda line, back: self.amount(line, when.back(back)))
        if key not in MEASURES:
            return working.amount(key)
        if MEASURES[key].needs_a_year and when.months != 12:
            raise NoAmount(key)
        return MEASURES[key].finished(working)

    def excerpts(self, facts: Iterable[Fact]) -> list[Excerpt]:
        """The passages that these facts stand in."""
        return [self._excerpts[passage_id] for passage_id in dict.fromkeys(fact.passage_id for fact in facts)]

    @cached_property
    def _excerpts(self) -> dict[str, Excerpt]:
        documents = [filing.document for filing in self.filings]
        return {
            p.id: Excerpt(passage=p, source=file.source)
            for file in documents
            for p in file.passages
            if p.table or p.grid
        }


def _abridges(later: Footed, earlier: Footed, when: When) -> bool:
    short, full = (
        [abs(row.cells[when].value) for row in footed.statement.rows if when in row.cells]
        for footed in (later, earlier)
    )
    kept = [
        abs(row.cells[when].value) in full
        for n, row in enumerate(later.statement.rows)
        if n in later.keys and when in row.cells and later.keys[n] in earlier.chosen
    ]
    return len(short) < 0.75 * len(full) and all(kept)


def companies_in(filings: Sequence[Filing]) -> list[Filer]:
    """In the order in which they were given. A filing with no statement belongs to none."""
    groups: list[list[Filing]] = []
    for filing in (filing for filing in filings if filing.statements):
        same = [group for group in groups if any(_same_company(filing, other) for other in group)]
        place = groups.index(same[0]) if same else len(groups)
        groups = [group for group in groups if group not in same]
        groups.insert(place, [*(other for group in same for other in group), filing])
    return [Filer(sorted(group, key=lambda filing: filing.order, reverse=True)) for group in groups]


def _same_company(one: Filing, other: Filing) -> bool:
    """Names change and are shortened, and a parent's may begin its subsidiary's. Shared figures settle it."""
    if one.name and one.name == other.name:
        return True
    shorter, longer = sorted((one.name, other.name), key=len)
    may_be_short_for = longer[: len(shorter)] == shorter
    if len(one.figures & other.figures) >= 8:
        return may_be_short_for or one.order[0] != other.order[0]
    overlap = {when for when, _ in one.figures} & {when for when, _ in other.figures}
    return bool(shorter) and may_be_short_for and not overlap
