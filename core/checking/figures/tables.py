"""Reads each number of a table as a fact, with the row, column, period and scale that it belongs to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.basis import Basis, basis, basis_of_title, without_basis
from core.checking.figures.captions import Notation, currencies_in, notation, without_notation
from core.checking.figures.entries import Entry, header_length, read_entries
from core.checking.figures.facts import UNLABELLED, Fact, Line, Setting
from core.checking.figures.grids import Grid
from core.checking.figures.headers import Column, undated
from core.checking.figures.implied import with_what_is_implied
from core.checking.figures.periods import Period, combined, periods
from core.checking.figures.roles import Kind
from core.checking.figures.totals import totals
from core.checking.figures.words import Words, keys, label_words, telling, words
from core.evidence import units
from core.evidence.quantities import Quantity
from core.evidence.sentences import sentences
from core.schemas.evidence import Excerpt

_ASIDE = re.compile(
    r"(?i)\([^()]*\)|,?\s(?:net of|less (?:accumulated|allowance)|(?:less|excluding) current"
    r"|including|includes|and other\b"
    r"|at (?:cost|fair value)|\$[\d.]+ par).*|[;].*|(?<=[a-z)])\d$"
    r"|(?<=operating income) from continuing operations"
)
_PER_SHARE = re.compile(
    r"(?i)\bper[\s-]+(?:\w+[\s-]+){0,3}(?:share|unit|ads)|\beps\b|\b(?:exercise|share|stock) price"
    r"|grant[\s-]date fair value"
)
_SHARES = re.compile(r"(?i)\bshares\b|\bshare count")
_SHARE_COUNTS = re.compile(
    r"(?i)^[^\d$]*\b(?:(?:average|number)\b[^\d$]*\bshares|shares (?:used|outstanding))[^\d$]*$"
)
_WORKING_CAPITAL = re.compile(
    r"(?i)\b(?:changes?|increase|decrease)\)? in .*(?:assets and|working capital|operating (?:assets|liab))"
)
# A flow of cash also goes by the act that caused it.
_ALSO_CALLED = [
    (re.compile(f"(?i){pattern}"), name)
    for pattern, name in (
        (
            r"(?:net |cash )?(?:proceeds from|payments? for) (?:the )?"
            r"((?:issuance|acquisition|repurchase|divestiture|maturit|exercise).*)",
            r"\1",
        ),
        (r"([^(]*)\bnon-?current\b([^(]*)", r"\1long-term\2"),
        (r"(?:total )?gross margin$", "gross profit"),
        (r"(?:cash )?dividends declared (per (?:common )?share)", r"dividends \1"),
        (r"(?:total )?(?:share|stock)(?:holder|owner)s['’]? equity$", "equity"),
        (r"(?:proceeds from (?:the )?)?sales? of (.*)", r"\1 sold"),
        (r"(?:common stock |cash |payments? of )*dividends(?: paid)?$", "dividends"),
    )
]
_EXCEPTION = re.compile(r"(?i)\bexcept\b[^()]*(?=\))")
_CHANGE_IN_CASH = re.compile(
    r"(?i)(?:net )?(change|increase\W+decrease|\(decrease\W+increase|increase|decrease)\W* in (cash.*)"
)
_COUNT = re.compile(r"(?i)\bnumber of\b|\b(?:employees|headcount|days|ratio)\b(?! \w)")
_RATE = re.compile(r"(?i)\b(?:margin|rate|yield|growth)$|%|\bpercent")


def table_facts(grid: Grid, caption: str, excerpt: Excerpt, decimal_comma: bool = False) -> list[Fact]:
    entries = with_what_is_implied(list(read_entries(grid, decimal_comma)))
    headings = excerpt.passage.headings
    header = " ".join(" ".join(row.cells) for row in grid.rows[: header_length(grid.rows, decimal_comma)])
    introduction = " ".join(sentences(caption)[-2:])
    corner = " ".join(
        row.cells[0] for row in grid.rows[: header_length(grid.rows, decimal_comma)] if row.cells
    )
    printed = _table_notation([corner, *reversed(sentences(caption)), *reversed(headings)], header, entries)
    titled = words(_EXCEPTION.sub("", f"{' '.join(headings[-2:])}, {introduction}, {corner}"))
    setting = Setting(
        excerpt,
        keys(
            titled,
            words(caption),
            *map(words, (*headings, excerpt.source.title)),
            *(words(e.section) for e in entries),
        ),
        titled,
        keys(
            *(_label_words(label) for e in entries for label in (*e.labels, e.section)),
            *(words(c.name) for e in entries for c, _ in e.cells),
        ),
        is_table=True,
        labelled_rows=any(entry.labels for entry in entries),
        currencies=currencies_in(excerpt.passage.content),
    )
    stated = {p for p in periods(introduction) if p.year} or {
        p for p in periods(" ".join(headings[-1:])) if p.year
    }
    whole_period = next(iter(stated)) if len(stated) == 1 else None
    whole_basis = basis_of_title(f"{' '.join(sentences(caption)[-3:])} {corner} {' '.join(headings[-1:])}")
    # Unlike a reconciliation, a table of adjusted results has no need to say so of any one row.
    if "adjusted" in basis(corner) and not any(
        "adjusted" in basis(" ".join((*e.labels, e.section))) for e in entries
    ):
        whole_basis |= {"adjusted"}
    if any(column.basis & whole_basis for entry in entries for column, _ in entry.cells):
        whole_basis = frozenset()
    sections = Counter(labels for labels, _ in {(e.labels, undated(e.section)) for e in entries})
    lines: dict[tuple[object, ...], Line] = {}
    facts = []
    for entry, total in zip(entries, totals(entries), strict=True):
        for column, quantity in entry.cells:
            key = (entry.labels, entry.section, column.name, None if entry.period else id(entry))
            line = lines.get(key) or lines.setdefault(
                key, _line(entry, column, setting, sections[entry.labels] > 1, total)
            )
            facts.append(_fact(entry, column, quantity, line, printed, whole_period, whole_basis))
            if entry.labels and not column.is_change and (moved := _CHANGE_IN_CASH.match(entry.labels[0])):
                facts.append(_as_change(facts[-1], moved[2], moved[1].lower() == "decrease"))
    return facts


def _as_change(fact: Fact, balance: str, fell: bool) -> Fact:
    """The row "Net increase in cash" also says how cash moved."""
    line = replace(fact.line, labels=(_label_words(balance),), is_change=False, spelled="")
    return replace(fact, line=line, kind="change", direction=-fell)


def _table_notation(texts: Sequence[str], header: str, entries: Sequence[Entry]) -> Notation:
    printed = Notation()
    for found in map(notation, texts):
        printed = printed.over(found if found.unit != "%" or found.scale is None else replace(found, unit=""))
    if printed.unit == "%" and (notation(header).unit or any(q.unit for e in entries for _, q in e.cells)):
        printed = replace(printed, unit="")
    # A scale printed over one column alone is meant for the table.
    scales = {column.notation.scale for entry in entries for column, _ in entry.cells} - {None}
    if (
        not printed.scale
        and len(scales) == 1
        and not any(column.name for e in entries for column, _ in e.cells)
    ):
        printed = replace(printed, scale=scales.pop())
    signs = {quantity.unit for entry in entries for _, quantity in entry.cells} & units.CURRENCIES
    return printed.over(Notation(unit=signs.pop())) if len(signs) == 1 else printed


def _label_words(label: str) -> Words:
    # "Feed, eggs and other" is still a list once "and other" is left out.
    label = re.sub(r",(?= [\w ]+ and other\b)", " and", label)
    return label_words(without_basis(_ASIDE.sub(" ", without_notation(label)))) or label_words(label)


def _line(entry: Entry, column: Column, setting: Setting, repeated: bool, total: Entry | None) -> Line:
    name = ", ".join(filter(None, (*entry.labels[:2], column.name)))
    if entry.section and (repeated or not telling(words(name)) or _is_deferred_tax(entry.section, name)):
        name = f"{entry.section.rstrip(': ')}: {name}".rstrip(": ")
    return Line(
        setting,
        name or UNLABELLED,
        _names(entry),
        _label_words(column.name),
        _label_words(undated(entry.section)),
        keys(*(words(text.partition("(% of ")[0]) for text in (*entry.labels, entry.section, column.header))),
        " ".join((*entry.labels, column.name)).replace(" / ", " ")
        if re.search(r"\(\D+\)", " ".join((*entry.labels, column.name))) or not entry.section
        else f"{name} / {entry.section}",
        spelled=" ".join(word.stem for word in words(without_basis(" ".join(entry.labels[:1])))),
        rival_columns=any(_competes(column, other) for other, _ in entry.cells),
        is_change=bool(re.search(r"(?i)\b(?:growth|change|increase|decrease|cagr)\b", name)),
        whole=keys(*map(_label_words, total.labels)) if total else frozenset(),
    )


def _names(entry: Entry) -> tuple[Words, ...]:
    """A line item in a later cell says where the row is recorded, and is not its name."""
    own = [_label_words(label) for label in entry.labels]
    if own and any(word.measure for word in own[0]):
        own[1:] = [label for label in own[1:] if not any(word.concept for word in label)]
    return (*own, *map(_label_words, _other_names(entry))) or ((),)


def _is_deferred_tax(section: str, name: str) -> bool:
    return bool(re.match(r"(?i)deferred (?:income )?tax", section)) and "deferred tax" not in name.lower()


def _other_names(entry: Entry) -> list[str]:
    """Names that the row has without printing them."""
    label = " ".join(entry.labels[:1])
    if re.search(r"(?i)\(benefit\b.*\btax|\btax.*\(benefit\b", label):
        return [re.sub(r"(?i)provision|expense|[()/]", " ", label)]
    if _PER_SHARE.search(entry.section) and any(cell.step < 1 for _, cell in entry.cells):
        if re.search(r"(?i)\b(?:income|earnings)$", label):
            return [f"{label} per share"]
        if re.fullmatch(r"(?i)(?:basic|diluted| and )+", label) and re.match(
            r"(?i)net|earnings", entry.section
        ):
            return [f"{label} earnings per share"]
    return [
        plain
        for pattern, name in _ALSO_CALLED
        if (found := pattern.match(label)) and (plain := found.expand(name))
    ]


def _competes(column: Column, other: Column) -> bool:
    return other.name != column.name and other.is_change == column.is_change


def _fact(
    entry: Entry,
    column: Column,
    cell: Quantity,
    line: Line,
    printed: Notation,
    period: Period | None,
    whole: Basis,
) -> Fact:
    quantity, doubtful = _in_notation(cell, entry, column, printed)
    own = (
        combined(entry.period, column.period)
        if not (entry.period and column.period and column.period.year)
        else column.period
    )
    if entry.period and column.period and column.period.year and entry.period.year:
        own = entry.period
    elif entry.period and not entry.period.year:
        own = combined(entry.period, column.period)
    if not (own and own.year) and not column.is_change:
        own, doubtful = combined(own, period), doubtful or bool(period)
    found = (
        whole
        | column.basis
        | basis(" ".join(entry.labels)) - {"guidance"}
        | basis_of_title(" ".join((*entry.labels, entry.section)))
        | basis(entry.section) & {"constant currency"}
    )
    if re.search(r"(?i)\breported\b|(?<!non-)\bgaap\b|\bactual", " ".join((*entry.labels, column.header))):
        found -= whole
    kind: Kind = (
        "change" if column.is_change else "flow" if _WORKING_CAPITAL.search(entry.section) else "level"
    )
    if entry.unplaced:
        return Fact(quantity, line, entry.row.text, basis=found, doubtful=True, unplaced=True)
    return Fact(quantity, line, entry.row.text, own, column.since, kind, 0, found, doubtful)


def _in_notation(cell: Quantity, entry: Entry, column: Column, printed: Notation) -> tuple[Quantity, bool]:
    """The cell with its scale and unit, and whether the table leaves room for doubt about them."""
    label = " ".join((*entry.labels, column.name))
    nearest = entry.notation.over(column.notation) if column.notation.unit != "%" else column.notation
    stated = Notation(cell.scale, cell.unit).over(nearest.over(printed))
    if stated.unit and stated.unit not in units.CURRENCIES:
        scale = (
            cell.scale or nearest.scale if units.kind(stated.unit) == "percent" or cell.unit else stated.scale
        )
        return replace(cell, unit=stated.unit, scale=scale if stated.unit != "%" else None), False
    if cell.scale or entry.notation.scale:
        return replace(cell, scale=stated.scale, unit=stated.unit), False
    under_shares = _SHARE_COUNTS.search(entry.section) and len(label.split()) < 4
    counts_shares = _SHARES.search(_ASIDE.sub("", label)) or (under_shares and not _PER_SHARE.search(label))
    if (
        counts_shares
        and not cell.unit
        and not re.search(r"(?i)purchase|issu|proceeds|paid|price|value|treasury", label)
    ):
        return replace(cell, scale=stated.share_scale or stated.scale), stated.share_scale is None
    per_share_section = (
        _PER_SHARE.search(_ASIDE.sub("", entry.section)) and abs(cell.number) < 1000 and cell.step < 0.1
    )
    if (
        (_PER_SHARE.search(_ASIDE.sub("", label)) and cell.step < 1)
        or per_share_section
        or (stated.has_exceptions and " per " in label and cell.step < 0.1)
        or ("per share)" in label and cell.step < 0.1)
    ):
        return replace(cell, scale=0.01 if stated.scale == 0.01 else 1, unit=stated.unit), False
    if not cell.unit and _COUNT.search(label):
        return replace(cell, scale=nearest.scale), True
    if (
        not cell.unit
        and _RATE.search(label.replace("_", " ").strip())
        and abs(cell.number) <= 100
        and cell.step < 1
    ):
        return replace(cell, unit="%"), True
    return replace(cell, scale=stated.scale, unit=stated.unit), stated.has_exceptions and cell.step < 0.1
