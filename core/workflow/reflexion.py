"""The reflexion loop. Code makes its decisions: whether a version passes, and what to do if not."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from core.agents.crew import Crew
from core.agents.statements import plain
from core.guardrails.report import check_report
from core.schemas.query import Task
from core.schemas.report import Report, Round
from core.settings import Settings
from core.workflow.investigation import MOST_TASKS
from core.workflow.manuscript import RECOMMENDATIONS, SUMMARY, TABLES, Corrections, Version

NEW_TASKS_A_ROUND = 2


class Revisions:
    """The best version so far, which is what an interrupted run keeps, and the rounds that led to it."""

    def __init__(self, crew: Crew, most: int) -> None:
        self._crew = crew
        self._most = most if crew.settings.max_rounds is None else crew.settings.max_rounds
        self.best: Version | None = None
        self.rounds: list[Round] = []

    async def improve(self, write: Callable[[Corrections, Version | None], Awaitable[Version]]) -> Version:
        """Has a version written, and written again for as long as it falls short and rounds are left."""
        crew, settings = self._crew, self._crew.settings
        corrections: Corrections = {}
        best = latest = self.best = await write(corrections, None)
        for number in range(1, self._most + 1):
            reasons = shortcomings(latest, settings)
            if not reasons or latest.setbacks or not latest.report.passages:
                break
            crew.lane("Critic", f"round-{number}").emit("round", f"Revision {number}: {' '.join(reasons)}")
            corrections = _corrections_for(latest, corrections, settings, number)
            before, latest = latest, await write(corrections, latest)
            kept = _is_better(latest, best, settings)
            self.rounds.append(_describe_round(number, reasons, before.report, latest.report, kept))
            best = self.best = latest if kept else best
        return best


def shortcomings(version: Version, settings: Settings) -> list[str]:
    """Why the version, as a reader would get it, does not pass. Empty if it does."""
    if not version.reviewed:
        return []
    report = version.report
    problems = check_report(report)
    if report.scores and report.scores.overall < settings.pass_score:
        problems.append(
            f"The critic scored it {report.scores.overall:g} out of 10, below {settings.pass_score:g}."
        )
    return [*problems, *(f"House style: {plain(fix.fix)}" for fix in version.fixes)]


def _corrections_for(version: Version, earlier: Corrections, settings: Settings, number: int) -> Corrections:
    """Each part's instructions for the next round. They add to the earlier ones, so no fix is undone."""
    headings = [section.heading for section in version.report.sections]
    new: defaultdict[str, list[str]] = defaultdict(list)
    for fix in version.fixes:
        for part in _parts(fix.heading, headings):
            new[part].append(fix.fix)
    if version.critique and version.critique.scores.overall < settings.pass_score:
        for area in version.critique.weak_areas:
            for part in () if area.research else _parts(area.heading, headings):
                new[part].append(area.problem)
        if not version.critique.weak_areas:
            new[SUMMARY].append("Answer the question more fully and directly.")
    new[SUMMARY] += [
        f"The last version failed a check: {problem}" for problem in check_report(version.report)
    ]
    # The round's number makes a repeated complaint a new commission, rather than a recalled step.
    return {
        part: (*earlier.get(part, ()), *(f"Round {number}: {note}" for note in new[part]))
        for part in {*earlier, *new}
    }


def gaps_to_research(version: Version, planned: Sequence[Task], settings: Settings) -> list[Task]:
    if not version.critique or version.critique.scores.overall >= settings.pass_score:
        return []
    asked = {task.question for task in planned}
    headings = list(dict.fromkeys(task.section for task in planned))
    areas = [
        area for area in version.critique.weak_areas if area.research and plain(area.research) not in asked
    ]
    first_id = max(task.id for task in planned) + 1
    return [
        Task(
            id=id_,
            question=plain(area.research),
            section=plain(area.heading) if _names_a_section(area.heading) else headings[-1],
        )
        for id_, area in enumerate(areas[: min(NEW_TASKS_A_ROUND, MOST_TASKS + 4 - len(planned))], first_id)
    ]


def _is_better(candidate: Version, best: Version, settings: Settings) -> bool:
    def merit(version: Version) -> tuple[bool, bool, bool, float]:
        report = version.report
        score = report.scores.overall / 10 if report.scores else 0
        passes = not shortcomings(version, settings)
        return (
            not version.setbacks,
            passes,
            not check_report(report),
            score + report.confidence - len(version.fixes) / 4,
        )

    return merit(candidate) >= merit(best)


def _describe_round(number: int, reasons: Sequence[str], before: Report, after: Report, kept: bool) -> Round:
    old, new = ([claim.text for claim in (*r.claims, *r.recommendations)] for r in (before, after))
    return Round(
        number=number,
        reasons=tuple(reasons),
        added=tuple(text for text in new if text not in old),
        dropped=tuple(text for text in old if text not in new),
        score_before=before.scores.overall if before.scores else None,
        score_after=after.scores.overall if after.scores else None,
        kept=kept,
    )


def _parts(heading: str, headings: Sequence[str]) -> list[str]:
    """The parts that a reviewer's heading refers to: all of them if it names none."""
    owners = {SUMMARY: SUMMARY, RECOMMENDATIONS: SUMMARY, "Gaps": SUMMARY, "Table": TABLES}
    owners |= {name: name for name in headings}
    named = [owner for name, owner in owners.items() if name.casefold() in heading.casefold()]
    return list(dict.fromkeys(named or owners.values()))


def _names_a_section(heading: str) -> bool:
    """Whether the critic's heading can hold a section, unlike the parts that every report has."""
    return plain(heading).title().partition(":")[0] not in ("", SUMMARY, RECOMMENDATIONS, "Gaps", "Table")
