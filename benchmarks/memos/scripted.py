"""True sentences made by script from a filing's own facts, as further material for the scorer."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.checking.lookup.entries import Entry, Row
from core.checking.lookup.index import FactIndex
from core.evidence.glossary import SYNONYMS

LEVELS = (
    "{name} was {now}{when}",
    "{name} came in at {now}{when}",
    "{name} {now}{when}",
    "The company booked {now} of {name}{when}",
    "Management reported {name} of {now}{when}",
    "{name} took another {now}{when}",
)
MOVEMENTS = (
    "{name} {rose} {growth} to {now}{when}",
    "{name} {rose} to {now}{when} from {then}",
    "{name} was {now}{when} vs. {then} a year ago",
    "{name} {rose} {growth}{when}",
    "{name} stood at {now}{when}, {up} {change}",
    "{name} {now}{when}, {up} {growth} y/y",
)
ASIDES = (
    "",
    "",
    "",
    ", helped by {words}",
    " as {words} mattered",
    " on {words}",
    ", which bears on {words}",
)
STRANGERS = ("Boeing", "Summit Foods", "Nestle", "Acme")
QUALIFIERS = ("deferred", "European", "advertising", "adjusted", "accrued", "online", "industry", "foreign")
LENGTHS = {3: ("the quarter", "Quarter"), 6: ("the first half", "First half"), 12: ("the year", "Full year")}
_OTHER_NAMES = {name: group for group in SYNONYMS for name in group}


def scripted(
    index: FactIndex, count: int, chance: random.Random
) -> Iterator[tuple[tuple[str, ...], str, Entry]]:
    """Headings, a sentence to stand under them, and the entry that it speaks of."""
    cells = _unambiguous(index)
    prose = [row for row in index.rows if row.form == "prose" and row.kind and 2 < len(row.name) < 8]
    weights = [1 + 4 * row.in_statement + 2 * bool(row.fact.scope or row.fact.basis) for row in cells]
    for row in chance.choices(cells, weights, k=count):
        headings, sentence, entry = _about_a_row(row, index, chance)
        words = chance.choice(prose or cells).title.lower().split()
        noise = " ".join(word for word in words[chance.randrange(len(words)) :][:3] if word.isalpha())
        yield (
            headings,
            f"{sentence[0].upper()}{sentence[1:]}{chance.choice(ASIDES).format(words=noise)}.",
            entry,
        )
    for row in chance.sample(prose, min(len(prose), count // 2)):
        yield (), _reworded(row, index, chance), row.entries[0]


def _unambiguous(index: FactIndex) -> list[Row]:
    """The rows that their names are enough to find."""
    rows = [row for row in index.rows if row.form == "cell" and row.name and not row.is_change]
    values: dict[object, set[float]] = defaultdict(set)
    for row in rows:
        for entry in row.entries:
            values[row.name, row.fact.scope, row.fact.basis, entry.period].add(abs(entry.quantity.value))
    return [
        row
        for row in rows
        if re.fullmatch(r"[A-Za-z ,&-]{5,45}", row.subject)
        and row.kind
        and not row.column
        and all(entry.time and entry.quantity.value for entry in row.entries)
        and (
            (row.in_statement and len(row.name) > 1)
            or all(len(values[row.name, row.fact.scope, row.fact.basis, e.period]) == 1 for e in row.entries)
        )
    ]


def _about_a_row(row: Row, index: FactIndex, chance: random.Random) -> tuple[tuple[str, ...], str, Entry]:
    last = max(entry.time or 0 for entry in row.entries)
    entry = chance.choice([e for e in row.entries if e.time == last or chance.random() < 0.1])
    name, headings = row.subject.lower(), []
    name = chance.choice(_OTHER_NAMES.get(name, [_shortened(name, chance)]))
    name = f"adjusted {name}" if row.fact.basis == "adjusted" else name
    name = f"expected {name}" if row.fact.basis == "guidance" else name
    if (scope := row.fact.scope) and chance.random() < 0.5:
        headings.append(scope)
    elif scope and scope.lower() not in name:
        name = f"{scope} {name}"
    elif not scope and chance.random() < 0.15:
        name = f"{chance.choice(('group', 'company-wide', 'consolidated'))} {name}"
    when, lengths = "", {other.months for other in row.entries}
    if abs((entry.time or 0) - (index.latest(row.fact) or 0)) > 0.15 or chance.random() < 0.2:
        when, headings = chance.choice(
            [(f" in {entry.period}", headings)] * 2 + [("", [str(entry.period), *headings])]
        )
    elif len(lengths) > 1 and entry.months in LENGTHS:
        phrase, heading = LENGTHS[entry.months]
        when, headings = chance.choice([(f" in {phrase}", headings), ("", [*headings, heading])])
    return tuple(headings), _worded(entry, name, when, chance), entry


def _shortened(name: str, chance: random.Random) -> str:
    words = name.split()
    return " ".join(words[:-1] if len(words) > 3 and chance.random() < 0.5 else words)


def _worded(entry: Entry, name: str, when: str, chance: random.Random) -> str:
    digits, now = chance.choice((2, 3, 3, 4)), entry.quantity.value
    fields = {"name": name, "when": when, "now": _amount(now, entry, digits)}
    then = entry.bases[0].quantity.value if entry.bases else 0
    if then * now <= 0 or not 0.01 < abs(now / then - 1) < 1 or chance.random() < 0.4:
        return chance.choice(LEVELS).format(**fields)
    up, points = abs(now) > abs(then), f"{abs(now - then):.1f} points"
    is_rate = entry.row.kind == "percent"
    return chance.choice(MOVEMENTS).format(
        **fields,
        then=_amount(then, entry, digits),
        change=points if is_rate else _amount(abs(now - then), entry, digits),
        growth=points if is_rate else f"{abs(now / then - 1):.{chance.choice((0, 0, 1))}%}",
        rose=chance.choice(("rose", "grew", "climbed") if up else ("fell", "declined")),
        up="up" if up else "down",
    )


def _amount(value: float, entry: Entry, digits: int) -> str:
    sign = "-" if value < 0 and "income" in entry.row.name else ""
    if entry.row.kind == "percent":
        return f"{sign}{abs(value):.1f}%"
    scale, word = next(
        pair for pair in ((1e9, " billion"), (1e6, " million"), (0, "")) if abs(value) >= pair[0]
    )
    number = abs(value) / (scale or 1)
    places = max(0, digits - len(f"{number:.0f}")) if scale else 2
    return f"{sign}${number:,.{places}f}{word}"


def _reworded(row: Row, index: FactIndex, chance: random.Random) -> str:
    """Some of the words around a number in prose, in the source's order."""
    entry = row.entries[0]
    words: Sequence[str] = re.findall(r"[A-Za-z&-]{3,}", row.subject)
    kept = " ".join(word for word in words if chance.random() < 0.7)
    verb = ("rose" if entry.direction >= 0 else "fell") if row.is_change else "came to"
    period = str(entry.period or "") or chance.choice(("", index.sources[row.fact.source_id].fiscal_year))
    when = f" in {period}" if period else ""
    return f"{row.fact.scope or ''} {kept} {verb} {entry.quantity.text}{when}.".strip()


def misnamed(sentence: str, entry: Entry, index: FactIndex, chance: random.Random) -> str:
    """The same figures said of something else: a narrower line, another line, or another company."""
    name, other = (
        entry.row.subject.lower(),
        chance.choice([row for row in index.rows if row.in_statement] or index.rows),
    )
    start = sentence.lower().find(name)
    if start < 0 or other.name & entry.row.name or len(other.subject) > 45:
        return sentence
    qualifier = chance.choice([word for word in QUALIFIERS if word not in name])
    narrower = chance.choice((f"{qualifier} {name}", f"{other.subject.split()[-1]} {name}"))
    swapped = " ".join([*name.split()[:-1], other.subject.split()[-1].lower()])
    names = (
        narrower,
        narrower,
        f"{name} from {qualifier} customers",
        swapped,
        f"{chance.choice(STRANGERS)}'s {name}",
    )
    return sentence[:start] + chance.choice(names) + sentence[start + len(name) :]
