"""A lane for each agent, showing what ran at the same time."""

from markupsafe import Markup

from core.ui.activity import Activity, LogEntry
from core.ui.markup import tag
from core.ui.wording import dotted, duration, shorten

ROW_REM = 1.1
# Bars closer together than this share of the width cannot be told apart, and are drawn as one.
FINEST = 0.004
RETRIES = "Red bars failed. A dotted line is a retry; the wait before it is left out."


def timeline(activity: Activity, now: float) -> list[Markup]:
    if not activity.lanes:
        return []
    length = max(now - activity.first, 0.1)
    lanes = [_lane(agent, activity, length) for agent in activity.agents]
    ticks = (tag("span", duration(length * step / 2)) for step in range(3))
    legend = [tag("p.note", RETRIES)] if activity.retries else []
    return [*lanes, tag("div.lane", tag("span"), tag("div.axis.note", *ticks)), *legend]


def _lane(agent: str, activity: Activity, length: float) -> Markup:
    first = activity.first
    bars = [tag("span.retry", style=f"left:{(at - first) / length:.2%}") for at in activity.retries]
    row_ends: list[float] = []
    for entry in activity.lanes[agent]:
        start = (entry.event.at - first) / length
        end = min((_end(entry, first + length) - first) / length, 1)
        state = _state(entry)
        if (
            state == "done"
            and end - start < FINEST
            and any(start < edge and edge - FINEST < start for edge in row_ends)
        ):
            continue
        # Work that overlaps in one lane, such as sections written at once, is stacked.
        row = next((i for i, edge in enumerate(row_ends) if edge <= start + FINEST), len(row_ends))
        row_ends[row : row + 1] = [max(end, start + FINEST)]
        bars.append(
            tag(
                f"span.bar.{state}",
                style=f"left:{start:.2%};width:{end - start:.2%};top:{0.15 + row * ROW_REM:.2f}rem",
                title=dotted(shorten(entry.event.text, 80), duration((end - start) * length)),
            )
        )
    track = tag("div.track", *bars, style=f"height:{len(row_ends) * ROW_REM + 0.05:.2f}rem")
    return tag("div.lane", tag("span", agent, title=agent), track)


def _end(entry: LogEntry, now: float) -> float:
    if entry.event.kind == "wait":
        return entry.event.at + float(entry.event.data.get("seconds") or 0)
    return entry.end.at if entry.end else now


def _state(entry: LogEntry) -> str:
    if entry.event.kind == "wait":
        return "waiting"
    if entry.end is None:
        return "running"
    return "failed" if entry.failed else "done"
