"""What the scorer is told about each candidate for a figure."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from core.checking.lookup.candidates import Candidate
from core.checking.lookup.comparison import Result, digits_of, is_movement
from core.checking.lookup.entries import Entry, Row, time_of
from core.checking.lookup.index import FactIndex, company_of
from core.checking.lookup.mentions import Mention
from core.checking.lookup.naming import Features
from core.checking.lookup.search import Anchors, Search
from core.checking.lookup.words import words_of
from core.evidence import units
from core.evidence.periods import same_period

_KINSHIPS: dict[str, Callable[[Row], Hashable]] = {
    "row": lambda row: row,
    "name": lambda row: (row.name, row.fact.scope),
    "page": lambda row: row.fact.page or row.fact.passage_id,
    "scope": lambda row: row.fact.scope or "",
}
_CUES = {
    "share": words_of("margin share portion mix account represent"),
    "ratio": words_of("cover times ratio leverage turns per"),
    "sum": words_of("plus together combined both including"),
    "difference": words_of("net less minus excluding left leaving"),
}


def features(
    search: Search, peers: Sequence[Anchors], recent: Sequence[Anchors], index: FactIndex
) -> list[Features]:
    """A set for each candidate in turn, and a last one for "none of them"."""
    mention, digits = search.mention, digits_of(search.mention.figure) / 3
    support = {"peers": _support(peers), "earlier": _support(recent)}
    copies = Counter(_value(candidate) for candidate in search.results if candidate.kind == "level")
    agreeing = [c for c, result in search.results.items() if result == "agrees" and c.second is None]
    periods: dict[Entry, Features] = {}
    rows: dict[Row, Features] = {}
    found = []
    for candidate, result in search.results.items():
        entry, row = candidate.entry, candidate.entry.row
        if entry not in periods:
            periods[entry] = _period(mention, entry, index)
        if row not in rows:
            rows[row] = search.naming.features(row) | {
                f"{whose} on its {kin}": weights[kin].get(key(row), 0)
                for whose, weights in support.items()
                for kin, key in _KINSHIPS.items()
            }
        found.append(
            rows[row]
            | periods[entry]
            | _role(mention, candidate)
            | _second_row(search, candidate, support)
            | _value_features(mention, candidate, result, digits, agreeing)
            | {"copies": math.log(copies[_value(candidate)] or 1) / 2}
        )
    size = math.log(len(index.rows) + 1) / 8
    none = {
        "none": 1,
        "none, digits": digits,
        "none, many rows": size,
        "none, percent": mention.figure.unit == "%",
    }
    return [*found, none]


def _value(candidate: Candidate) -> float:
    return abs(candidate.quantity.value)


def _support(anchors: Sequence[Anchors]) -> dict[str, dict[Hashable, float]]:
    found: dict[str, dict[Hashable, float]] = defaultdict(dict)
    for row, weight in (pair for one in anchors for pair in one.items()):
        for kin, key in _KINSHIPS.items():
            found[kin][key(row)] = max(weight, found[kin].get(key(row), 0))
    return found


def _period(mention: Mention, entry: Entry, index: FactIndex) -> Features:
    source, time, months = entry.row.fact.source_id, entry.time, entry.months
    own, heading = mention.periods.get(source), mention.heading_periods.get(source)
    same = same_period(own, entry.period)
    dated = own is not None and time_of(own) is not None
    now = time_of(heading) if heading and not mention.looks_ahead else None
    latest = index.latest.get(company_of(entry.row.fact))
    now = min(now, latest) if now and latest else latest
    age = now - time if now and time else None
    is_earlier = entry.is_comparison if age is None else age > 0.15
    compares = mention.clause.is_comparison
    wanted = mention.months or mention.months_before
    return {
        "period named": same is True,
        "other period named": same is False,
        "other year named": dated and time is not None and abs((time_of(own) or 0) - time) > 0.6,
        "period in sentence": not dated and any(same_period(p, entry.period) for p in mention.named[source]),
        "undated": time is None,
        "undated, period named": dated and time is None,
        "current": not (dated or compares or is_earlier) and (age or 0) > -0.15,
        "earlier": not (dated or compares) and is_earlier,
        "earlier, as compared": not dated and compares and is_earlier,
        "current, as compared": not dated and compares and not is_earlier,
        "years old": not dated and (age or 0) > 1.2,
        "future": not dated and (age or 0) <= -0.15,
        "length named": bool(months and mention.months == months),
        "other length named": bool(months and mention.months and mention.months != months),
        "length of the text": bool(months and not mention.months and wanted == months),
        "other length of the text": bool(months and not mention.months and wanted and wanted != months),
        "year to date": not wanted and months in (6, 9),
    }


def _role(mention: Mention, candidate: Candidate) -> Features:
    stated, moves, row = mention.clause.stated, is_movement(candidate), candidate.entry.row
    base = candidate.others[0] if moves and candidate.others and candidate.second is None else None
    named = mention.named[row.fact.source_id]
    cue = _CUES.get(candidate.kind)
    after = mention.text[stated.quantity.end : mention.clause.end]
    return {
        candidate.kind: 1,
        "change for change": stated.role == "change" and moves,
        "level for change": stated.role == "change" and not moves,
        "change for level": stated.role == "level" and moves,
        "change for endpoint": stated.role in ("to", "from") and moves,
        "base named": base is not None and any(same_period(p, base.period) for p in named),
        "base not a year before": base is not None
        and abs((candidate.entry.time or 1) - (base.time or 0) - 1) > 0.1,
        "calculation named": bool(cue and cue & mention.wider)
        or (candidate.kind == "share" and after.startswith(" of"))
        or (bool(candidate.name) and candidate.name.lower() in mention.text.lower()),
        "unit unknown": units.kind(stated.quantity.unit) != units.kind(candidate.quantity.unit),
        "per cent for points": {stated.quantity.unit, candidate.quantity.unit} == {"%", "pp"},
        "growth of a rate": candidate.kind == "growth" and row.kind == "percent",
        "range for a point": (stated.quantity.upper is None) != (candidate.quantity.upper is None),
    }


def _second_row(
    search: Search, candidate: Candidate, support: dict[str, dict[str, dict[Hashable, float]]]
) -> Features:
    row, second = candidate.entry.row, candidate.second
    if second is None:
        return {}
    its, key = search.naming.features(second), _KINSHIPS["name"](second)
    return search.naming.explained_by(row, second) | {
        "two rows": 1,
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
    if result != "differs":
        return {
            result: 1,
            "same digits": result != "unclear",
            "digits shared": digits * (result != "unclear"),
        }
    said, size = abs(mention.figure.value), _value(candidate)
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
