"""What the scorer is told about each candidate for a figure."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache

from core.checking.lookup.candidates import Candidate
from core.checking.lookup.comparison import Result, digits_of, is_movement
from core.checking.lookup.entries import Entry, time_of
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.naming import Features
from core.checking.lookup.search import Anchors, Search
from core.checking.lookup.words import words_of
from core.evidence import units
from core.evidence.terms import terms

Support = dict[str, dict[Hashable, float]]
"""For each way of being alike, how sure some other figure is to stand for such an entry."""

AT_ODDS = (
    "other period named",
    "part for the whole",
    "reported for adjusted",
    "adjusted for reported",
    "per cent for a margin's points",
    "basic for diluted",
    "point for a guided range",
)

_KINSHIPS: dict[str, Callable[[Entry], Hashable]] = {
    "row": lambda entry: entry.row,
    "name": lambda entry: (entry.row.name, entry.row.fact.scope),
    "page": lambda entry: entry.row.fact.page or entry.row.fact.passage_id,
    "scope": lambda entry: entry.row.fact.scope or "",
    "length": lambda entry: entry.likely_months,
}
_RATES = words_of("margin rate")
_CUES = {
    "share": re.compile(
        r"(?i)\b(?:margin|share of|portion|mix|account\w+ for|represent|ma[kd]es? up|contribut)"
    ),
    "ratio": re.compile(r"(?i)\b(?:cover|times|ratio|leverage|turns|per)"),
    "sum": re.compile(r"(?i)\b(?:plus|together|combined|between them|both|in all|add up)\b| \+ "),
    "difference": re.compile(r"(?i)\b(?:net (?:of|cash)|less|minus|exceeds?|le(?:ft|aves?|aving))\b"),
}


def features(
    search: Search, peers: Sequence[Search], recent: Sequence[Anchors], index: FactIndex
) -> list[Features]:
    """A set for each candidate in turn, and a last one for "none of them"."""
    mention, digits = search.mention, digits_of(search.mention.figure) / 3
    support = {
        "peers": _support([peer.anchors for peer in peers]),
        "partners": _support([peer.anchors for peer in peers if _are_partners(mention, peer.mention)]),
        "earlier": _support(recent),
    }
    copies = Counter(_value(candidate) for candidate in search.results if candidate.kind == "level")
    agreeing = [c for c, result in search.results.items() if result == "agrees" and c.second is None]
    taken = {
        (c.kind, _value(c)) for peer in peers for c, result in peer.results.items() if result == "agrees"
    }
    cues = {kind for kind, words in _CUES.items() if words.search(mention.text, 0, mention.clause.end)}
    cues |= {"sum"} if " and " in mention.clause.own else set()
    rough, size = search.naming.rough, math.log(len(index.rows) + 1) / 8
    best = max((rough(candidate.entry.row) for candidate in search.results), default=0)

    in_points = any(c.quantity.unit == "pp" for c, result in search.results.items() if result == "agrees")
    wants_points = mention.figure.unit == "pp" and bool(mention.subject & _RATES) and not in_points
    crowd = math.log(len({candidate.entry.row.name for candidate in agreeing}) + 1) / 3
    in_passage: dict[str, float] = {}
    for row in {candidate.entry.row for candidate in search.results}:
        in_passage[row.fact.passage_id] = max(rough(row), in_passage.get(row.fact.passage_id, 0))
    wholes = {
        c.entry.row.name
        for c in search.results
        if c.entry.row.fact.scope == "" and c.entry.row.form == "cell"
    }

    @cache
    def of_entry(entry: Entry) -> Features:
        found = {"rough naming": rough(entry.row) / 3, "worse named": min(best - rough(entry.row), 2) / 2}
        behind = in_passage[entry.row.fact.passage_id] - rough(entry.row)
        found |= {
            "worse named in its passage": min(2 * behind, 1),
            "best named in its passage": behind < 0.01,
        }
        named = search.naming.features(entry.row)
        is_a_part = named["scope unnamed"] or named["scope for the whole named"]
        found["part for the whole"] = is_a_part and entry.row.name in wholes
        for whose, weights in support.items():
            found |= {
                f"{whose} on its {kin}": weights[kin].get(key(entry), 0) for kin, key in _KINSHIPS.items()
            }
        return found | named | _period(mention, entry, index) | _place(mention, entry)

    found = [
        of_entry(candidate.entry)
        | _role(mention, candidate)
        | _second_row(search, candidate, support)
        | _value_features(mention, candidate, result, digits, agreeing)
        | {
            "copies": math.log(copies[_value(candidate)] or 1) / 2,
            "another figure's": result != "agrees" and (candidate.kind, _value(candidate)) in taken,
            "calculation named": bool(candidate.name) or candidate.kind in cues,
            "fact for a sum": candidate.kind == "level" and bool(cues & {"sum", "difference"}),
            "few rows": 1 - size,
            "many agree": crowd * (result == "agrees"),
            "per cent for a margin's points": wants_points and candidate.quantity.unit == "%",
        }
        for candidate, result in search.results.items()
    ]
    return [
        *found,
        {
            "none": 1,
            "none, digits": digits,
            "none, best named": best / 3,
            "none, percent": mention.figure.unit == "%",
        },
    ]


def _are_partners(one: Mention, other: Mention) -> bool:
    """Whether two figures speak of one thing, as those of "rose 5% to $2bn" do."""
    return one.subject <= other.subject or other.subject <= one.subject


def _value(candidate: Candidate) -> float:
    return abs(candidate.quantity.value)


def _support(anchors: Sequence[Anchors]) -> Support:
    found: Support = defaultdict(dict)
    for entry, weight in (pair for one in anchors for pair in one.items()):
        for kin, key in _KINSHIPS.items():
            found[kin][key(entry)] = max(weight, found[kin].get(key(entry), 0))
    return found


def _period(mention: Mention, entry: Entry, index: FactIndex) -> Features:
    timing, time = mention.timings[entry.row.fact.source_id], entry.time
    compares, latest, over = (
        mention.clause.is_comparison,
        index.latest(entry.row.fact),
        time_of(timing.heading),
    )
    now = min(over, latest) if over and latest else latest
    age = now - time if now and time else 0
    same, dated = entry.is_in(timing.own), time_of(timing.own) is not None
    is_earlier = age > 0.15 or (entry.is_comparison and not time)
    found = {
        "period named": same is True,
        "other period named": same is False,
        "undated": time is None,
        "undated, period named": dated and time is None,
    } | _length(mention, entry.likely_months)
    return (
        found
        if dated
        else found
        | {
            "period in sentence": any(map(entry.is_in, timing.named)),
            "period of the heading": entry.is_in(timing.heading) is True,
            "current": not (compares or is_earlier) and age > -0.15,
            "earlier": not compares and is_earlier,
            "earlier, as compared": compares and is_earlier,
            "current, as compared": compares and not is_earlier,
            "years old": age > 1.2,
            "future": age <= -0.15,
        }
    )


def _length(mention: Mention, months: int | None) -> Features:
    own, before, over = mention.months
    said = {"named": own} if own else {"before": before, "of the heading": over}
    found = {
        f"{'same' if wanted == months else 'other'} length {where}": 1.0
        for where, wanted in said.items()
        if wanted and months
    }
    return found | {"year to date": months in (6, 9) and not any(mention.months)}


def _place(mention: Mention, entry: Entry) -> Features:
    """Whether a number in prose has the same words on either side as the figure."""
    if entry.clause is None:
        return {}
    mine = _sides(mention.text, mention.figure.start, mention.figure.end)
    its = _sides(entry.row.title, entry.clause.stated.quantity.start, entry.clause.stated.quantity.end)
    return {"same words before": mine[0] == its[0], "same words after": mine[1] == its[1]}


def _sides(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    return terms(text[max(0, start - 40) : start])[-2:], terms(text[end : end + 40])[:2]


def _role(mention: Mention, candidate: Candidate) -> Features:
    figure, moves, entry = mention.figure, is_movement(candidate), candidate.entry
    base = candidate.others[0] if moves and candidate.others and candidate.second is None else None
    named = mention.timings[entry.row.fact.source_id].named
    is_a_share = mention.text.startswith(" of", figure.end) or "margin" in mention.subject
    return {
        candidate.kind: 1,
        "change for change": mention.role == "change" and moves,
        "level for change": mention.role == "change" and not moves,
        "change for level": mention.role == "level" and moves and figure.number >= 0,
        "change for endpoint": mention.role in ("to", "from") and moves,
        "share for share": is_a_share and candidate.kind in ("share", "margin change"),
        "base named": base is not None and any(map(base.is_in, named)),
        "base not a year before": base is not None and abs((entry.time or 1) - (base.time or 0) - 1) > 0.1,
        "unit unknown": units.kind(figure.unit) != units.kind(candidate.quantity.unit),
        "per cent for points": (figure.unit, candidate.quantity.unit) == ("%", "pp"),
        "points for per cent": (figure.unit, candidate.quantity.unit) == ("pp", "%"),
        "growth of a rate": candidate.kind == "growth" and entry.row.kind == "percent",
        "point for a guided range": mention.looks_ahead
        and bool(figure.upper)
        and not candidate.quantity.upper,
        "range for a point": (figure.upper is None) != (candidate.quantity.upper is None),
    }


def _second_row(search: Search, candidate: Candidate, support: dict[str, Support]) -> Features:
    row, second = candidate.entry.row, candidate.second
    if second is None:
        return {}
    its, key = search.naming.features(second), (second.name, second.fact.scope)
    return search.naming.explained_by(row, second) | {
        "two rows": 1,
        "named in turn": search.naming.place_of(row) < search.naming.place_of(second),
        "second named": its["name in clause"],
        "second in context": its["name in context"],
        "second is revenue": "=revenue" in second.items and len(second.name) == 1,
        "second's scope unnamed": its["scope unnamed"],
        "second beside it": row.fact.page == second.fact.page,
        "second of same scope": (row.fact.scope or "") == (second.fact.scope or ""),
        "second in prose": second.form == "prose",
        "peers on second": support["peers"]["name"].get(key, 0),
        "earlier on second": support["earlier"]["name"].get(key, 0),
    }


def _value_features(
    mention: Mention, candidate: Candidate, result: Result, digits: float, agreeing: Sequence[Candidate]
) -> Features:
    said, size = abs(mention.figure.value), _value(candidate)
    if result != "differs":
        is_an_end = result == "agrees" and candidate.quantity.upper is not None
        gap = abs(said - size) / said if said and result == "agrees" else 0
        return {
            "same value": result == "agrees" and gap < 1e-6,
            "loosely rounded": min(10 * gap, 1) * (not is_an_end),
            "end of a range": is_an_end,
            result: 1,
            "same digits": result != "unclear",
            "digits shared": digits * (result != "unclear"),
        }
    distance = abs(math.log10(said / size)) if said and size else 2
    row = candidate.entry.row
    alike = [other.entry.row for other in agreeing if other.kind == candidate.kind]
    return {
        "distance": min(distance, 2),
        "near": distance < 0.1,
        "figure is in its row": digits * (row in alike),
        "figure is in its table": digits
        * any(other.fact.passage_id == row.fact.passage_id for other in alike),
        "figure is a namesake's": digits
        * any(len(other.name & row.name) * 2 >= len(row.name) > 0 for other in alike),
    }
