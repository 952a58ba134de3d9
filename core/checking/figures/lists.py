"""Pairs a list of quantities with a list of periods or subjects, as "respectively" does."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.clauses import Clause, Stretch
from core.checking.figures.facts import Statement
from core.checking.figures.periods import Period
from core.checking.figures.words import Words, keys, telling, words
from core.evidence.units import kind

LISTED = re.compile(r"\s*(?:,|,?\s*(?:and|or)(?:\s+of)?)\s*")


def pair_lists(parts: Sequence[Clause], read: list[Statement], respectively: bool) -> dict[int, Period]:
    """Pairs "3 and 1" with "2019 and 2018", or with "Europe and Asia". Returns the periods by position."""
    paired: dict[int, Period] = {}
    dates = [period for clause in parts for period in clause.periods if period.year]
    for run in _runs(parts):
        first, last = parts[run[0]], parts[run[-1]]
        lists = [found for found in _period_lists(parts, dates) if len(found) == len(run)]
        if lists:
            nearest = min(
                lists,
                key=lambda found: min(
                    abs(found[0].start - last.quantity.end), abs(first.quantity.start - found[-1].end)
                ),
            )
            paired |= dict(zip(run, nearest, strict=True))
        elif len(last.periods) == 1 and last.periods[0].year and not first.periods:
            paired |= dict.fromkeys(run[:-1], last.periods[0])
        shared = read[run[0]].subject + read[run[-1]].subject
        wording = read[run[0]].wording + read[run[-1]].wording
        items = (
            []
            if lists or not respectively
            else _items(first.before, len(run)) or _items(last.after, len(run))
        )
        wording += last.after.text if items else ""
        unpaired = respectively and not (lists or items)
        for place, index in enumerate(run):
            others = keys(*items[:place], *items[place + 1 :]) - keys(*items[place : place + 1])
            rest = tuple(word for word in shared if word.key in others) if items else ()
            subject = items[place] if items else shared
            lead = tuple(word for word in shared if word.general or word not in rest) if items else ()
            nearby = subject if items else read[run[0]].nearby + read[run[-1]].nearby
            basis = read[run[0]].basis | read[index].basis
            read[index] = replace(
                read[index],
                subject=subject,
                lead=lead,
                nearby=nearby,
                basis=basis,
                wording=wording,
                unpaired=unpaired,
            )
    if respectively and not paired:
        return _interleaved(parts, _period_lists(parts, dates))
    return paired


def _interleaved(parts: Sequence[Clause], lists: Sequence[Sequence[Period]]) -> dict[int, Period]:
    """Pairs "5 shares at $2 and 6 shares at $3" with "2019 and 2018"."""
    alike: dict[tuple[str, bool], list[int]] = {}
    for index, clause in enumerate(parts):
        alike.setdefault((clause.quantity.unit, bool(clause.quantity.scale)), []).append(index)
    return {
        index: period
        for indexes in alike.values()
        for found in lists
        if len(found) == len(indexes) > 1
        for index, period in zip(indexes, found, strict=True)
    }


def _runs(parts: Sequence[Clause]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index, clause in enumerate(parts):
        between = parts[index - 1].after.shape + clause.before.shape if index else "."
        ours, theirs = clause.quantity, parts[index - 1].quantity
        # "90 million, or 2.10 per share" says one thing twice.
        restated = "or" in between and bool(ours.scale) != bool(theirs.scale)
        if LISTED.fullmatch(between) and kind(ours.unit) == kind(theirs.unit) and not restated:
            runs[-1].append(index)
        else:
            runs.append([index])
    return [run for run in runs if len(run) > 1]


def _period_lists(parts: Sequence[Clause], dates: Sequence[Period]) -> list[list[Period]]:
    shape = "".join(c.before.shape + "#" * (c.quantity.end - c.quantity.start) + c.after.shape for c in parts)
    lists: list[list[Period]] = []
    for period in dates:
        if lists and LISTED.fullmatch(
            re.sub(r"\b(?:in|for|at|the)\b", "", shape[lists[-1][-1].end : period.start])
        ):
            lists[-1].append(period)
        else:
            lists.append([period])
    return lists


def _items(stretch: Stretch, count: int) -> list[Words]:
    if opening := re.match(
        r".*\b(?:(?:comprised|consist\w+)(?: \w+ly)? of|driven by|due to|includ\w+) (?=.* and )",
        stretch.shape,
    ):
        stretch = stretch[opening.end() :]
    cuts = [0, *(i for m in re.finditer(r",? and |, ", stretch.shape) for i in m.span()), len(stretch.text)]
    items = [words(stretch.text[start:end]) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    items = [item for item in items if telling(item)]
    # In "A and B and C", the middle name belongs to one of the other two.
    if (
        count == 2
        and len(items) == 3
        and "," not in stretch.shape
        and items[0][0].capitalised
        and items[1][0].capitalised
    ):
        return [items[0], items[2]]
    return items[-count:] if len(items) >= count else []
