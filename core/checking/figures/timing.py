"""Gives each quantity of a sentence its period, and the period that it is compared with."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.clauses import COMPARED, PERIOD, Clause, Stretch
from core.checking.figures.facts import Statement
from core.checking.figures.periods import Period, combined
from core.checking.figures.roles import Role

_STARTING_POINT = re.compile(
    rf"\b(?:from|since|{COMPARED}|than|between|above|below|(?:exceed|outpac|trail|topp|lagg|surpass)ed"
    r"|(?P<weak>over|on))\s+(?:(?:the|that|those|its"
    rf"|it|they|was|were|of|in|at|for|end|same|period)[\s-]+)*$"
    r"|\bcompared (?:to|with) [a-z ]+ (?:at|in|for) $"
)
_AS_BEFORE = re.compile(rf" (?:the|its|that of) {PERIOD}+(?:['’]s)? ?(?:level|figure|total|amount|\.)")
_OF_SOMETHING_ELSE = re.compile(r"(?:, which [^,#]*|\b(?:due|matur\w+|expir\w+)(?: in| on)? )$")


def own_and_starting(whole: Stretch, dates: Sequence[Period]) -> tuple[Period | None, Period | None]:
    """The period that a text is about, and the one that it compares with."""
    own: list[Period] = []
    starting: list[Period] = []
    for period in dates:
        lead = whole.shape[max(0, period.start - whole.start - 40) : max(0, period.start - whole.start)]
        marker = _STARTING_POINT.search(lead)
        opens_range = re.match(rf"\s?(?:[-–]|to|through)\s?{PERIOD}", whole.shape[period.end - whole.start :])
        starts = opens_range or (
            marker
            and not (
                marker["weak"] and (period.day or (len(dates) == 1 and not lead[: marker.start()].strip()))
            )
        )
        if period != Period():
            (starting if starts else own).append(period)
    dated = [period for period in own if period.year]
    if not dated:
        return next(iter(own), None), next(iter(starting), None)
    undated = [period for period in own if not period.year]
    # "Fourth-quarter sales in 2019" gives one period in two places.
    main = combined(dated[0], *(p for p in undated if not p.relative))
    if starting and main and starting[0].order > main.order and re.search(r"\bbetween\s+¤", whole.shape):
        return starting[0], main
    others = [*starting, *(p for p in undated if p.relative)]
    return main, min(others, key=lambda p: p.year is None, default=None)


def share_periods(
    parts: Sequence[Clause],
    roles: Sequence[Role],
    read: Sequence[Statement],
    groups: Sequence[Sequence[int]],
    listed: dict[int, Period],
) -> list[Statement]:
    own = [_own_periods(clause, its) for clause, its in zip(parts, roles, strict=True)]
    for index in range(1, len(parts)):
        # In "compared to 5, including a gain of 1, in 2018" the year is that of the comparison.
        undated = read[index - 1].earlier and not parts[index - 1].periods
        if undated and "including" in parts[index].before.shape:
            own[index - 1], own[index] = (None, None, own[index][0]), (None, None, None)
        elif undated and read[index].earlier and parts[index].before.shape.lstrip().startswith("and"):
            own[index - 1] = own[index]
    mains = [next((own[i][0] for i in group if own[i][0] and i not in listed), None) for group in groups]
    for index, group in enumerate(groups):
        # "First-half sales rose 7% to 612 in 2025" gives one period in two clauses.
        part = mains[index]
        year = next((i for i in group if (its := own[i][0]) and its.year and not read[i].earlier), None)
        if part and not (part.year or part.relative) and year is not None and year not in listed:
            whole = own[year][0]
            if whole and whole.length == 12 and not whole.month:
                mains[index] = combined(whole, part)
                own[year] = (mains[index], *own[year][1:])
    dated = list(read)
    main = next(filter(None, mains), None)
    start = None
    for group, its_main in zip(groups, mains, strict=True):
        main = anchored(its_main, main) or main
        starts = [own[i][2] or own[i][1] for i in group]
        start = next(filter(None, starts), None) or (None if its_main else start)
        for index in group:
            statement, (period, since, compared) = read[index], own[index]
            period = listed.get(index) or anchored(period, main) or main
            if statement.earlier and index not in listed:
                new_subject = index == group[0] and index > 0 and not (compared or start)
                back = compared or start or (main if new_subject else Period(years_on=-1))
                implied = not (compared or start)
                dated[index] = replace(statement, period=anchored(back, main), implied=implied)
            else:
                dated[index] = replace(statement, period=period, since=anchored(since or start, period))
    return dated


def _own_periods(clause: Clause, its: Role) -> tuple[Period | None, Period | None, Period | None]:
    """A clause's period, the period it compares with, and that of a figure given for comparison."""
    length = clause.quantity.end - clause.quantity.start
    shape = clause.before.shape + "#" * length + clause.after.shape
    whole = Stretch(shape, shape, clause.before.start)
    cut = its.compared_at if its.compared_at is not None else whole.start + len(shape)
    own = [p for p in clause.periods if p.start < cut]
    central = [p for p in own if not _OF_SOMETHING_ELSE.search(shape, 0, p.start - whole.start)]
    # In "nothing in 2021, 5 in 2020" the figure's year is the one that follows it.
    if re.search(rf"{PERIOD}, $", clause.before.shape) and re.match(
        rf" in (?:both )?{PERIOD}", clause.after.shape
    ):
        central = [p for p in central if p.start > clause.quantity.start]
    period, since = own_and_starting(whole, central if any(p.year for p in central) else own)
    if (
        period
        and period.relative
        and period.years_on < 1
        and (its.kind != "level" or its.direction or re.search("on|over|y.?o?.?y$", period.text))
    ):
        period, since = None, since or period
    if its.kind == "multiple" and own and not since and _AS_BEFORE.match(clause.after.shape):
        period, since = own[0] if len(own) > 1 else None, own[-1]
    if its.kind == "level" and not (its.direction or period) and since and since.year:
        # "Records from 2019 show" compares nothing.
        period, since = since, None
    compared = [p for p in clause.periods if p.start >= cut and p != Period()]
    return period, since, min(compared, key=lambda p: p.year is None, default=None)


def anchored(period: Period | None, main: Period | None) -> Period | None:
    """Gives "a year earlier" or "the third quarter" its year."""
    if period is None or main is None or period.year or period == main:
        return period
    return main.shifted(period) if period.relative else replace(period, year=main.year)
