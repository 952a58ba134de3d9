"""Binds each quantity of a sentence to its subject and period. Claims and source prose are read alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from core.checking.figures.basis import Basis, basis, without_basis
from core.checking.figures.clauses import COMPARED, PERIOD, Clause, Stretch, clauses, lowered, scan
from core.checking.figures.periods import Period, combined
from core.checking.figures.quantities import Quantity
from core.checking.figures.roles import Kind, Role, direction_of, last_move, role
from core.checking.figures.units import kind
from core.checking.figures.words import Words, keys, telling, words


@dataclass(frozen=True)
class Statement:
    quantity: Quantity
    subject: Words
    """What the quantity measures, without the explanations around it."""
    lead: Words = ()
    """The subject of the clause before, which this one may only add to: "... and 3 in Asia"."""
    nearby: Words = ()
    """Every word of its clause."""
    wording: str = ""
    """The text that the subject came from."""
    kind: Kind = "level"
    direction: int = 0
    other: Words = ()
    period: Period | None = None
    since: Period | None = None
    earlier: bool = False
    """Given for comparison with the sentence's main figure."""
    implied: bool = False
    """Its period was not written but taken to be the year before."""
    basis: Basis = frozenset()
    counted: str = ""
    """For a bare number, the word that follows it: "308 points"."""
    continues: bool = False
    """It has no verb of its own, so it may still be about the clause before."""
    periods: tuple[Period, ...] = ()
    denied: bool = False
    versus: int = 0
    """The sentence's other figure is said to be higher (1) or lower (-1) than this one."""


_EXPLAINS = re.compile(
    r"\b(?:driven|due to|because|reflect\w+|as a result|thanks to|owing to|according to|helped|led by|on the back"
    r"|mainly|primarily|largely|mostly|partly|despite|amid|following|which|making|marking|suggesting|indicating"
    r"|underscoring|highlighting|based on|as (?!of|at|an? (?:percent|share|proportion)|well))"
)
_STARTING_POINT = re.compile(
    rf"\b(?:from|since|{COMPARED}|than|between|above|below|(?P<weak>over|on))\s+(?:(?:the|that|those|its|it|they|was|were|of|in|at|for|end)[\s-]+)*$"
)
_LIST = re.compile(r"\s*(?:,|,?\s*(?:and|or)(?:\s+of)?)\s*")
_RESTATES = re.compile(r"[\s,]*(?:\(|or|i\.e\.,?|equal to|equivalent to)\s*(?:by\s)?$")
_ROLE_WORDS = re.compile(
    r"(?i)\bcagr\b|\bcompound\w*(?: annual)?(?: growth)?(?: rate)?|\bannuali[sz]ed(?: rate)?|\bannual rate\b"
    r"|\bas an? (?:percent\w*|share|proportion|fraction)|\bratio\b(?= of)|\baverag(?:ed|ing)\b|\b[oa]n average\b"
    r"|\bcumulative\w*|\bnegative\b"
)
_DENIES = re.compile(r"(?:\b(?:(?:was|were|is|are|did|does) not|never)|n['’]t)(?: \w+){0,2} $")
_HAS_VERB = re.compile(r"\b(?:was|were|is|are|had|has|rose|fell|grew|(?!compared)\w+ed)\b")
_CHANGE_WORDS = re.compile(
    r"(?i)\b(?:growth(?: rate)?|changed?|difference|percent(?:age)?|gain|lost|shed|rate of|an average annual)\b"
)


def statements(sentence: str, labels: Iterable[str] = (), decimal_comma: bool = False) -> list[Statement]:
    parts = clauses(sentence, labels, decimal_comma)
    roles = _roles(parts)
    read = [_statement(clause, its) for clause, its in zip(parts, roles, strict=True)]
    listed = _pair_lists(parts, read, "respective" in sentence)
    groups = _groups(parts, read)
    read = _share_subjects(read, groups)
    read = _share_periods(parts, roles, read, groups, listed)
    whole = basis(sentence) & {"pro forma", "real terms"}
    return (
        [replace(statement, basis=statement.basis | whole) for statement in read]
        if len(groups) == 1
        else read
    )


def movement(sentence: str, labels: Iterable[str] = ()) -> Statement | None:
    """A sentence with no quantity that says which way something went: "Sales fell in 2019"."""
    whole, dates = scan(sentence, labels)
    whole = lowered(whole)
    whole = whole[: len(_trimmed(whole))]
    move = last_move(whole.shape)
    if (
        not move
        or not direction_of(move)
        or re.search(r"\b(?:not|never|no|and|but|while|if|may|could)\b|n['’]t", whole.shape)
    ):
        return None
    period, since = own_and_starting(whole, [date for date in dates if date.start < len(whole.text)])
    if period and period.relative:
        period, since = None, period
    return Statement(
        Quantity(0, text=move[0]),
        words(_CHANGE_WORDS.sub(" ", without_basis(whole.text))),
        wording=whole.text,
        direction=direction_of(move),
        period=period,
        since=_anchored(since, period),
        basis=basis(whole.text),
    )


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
                marker["weak"] and (period.day or len(dates) == 1 and not lead[: marker.start()].strip())
            )
        )
        if period != Period():
            (starting if starts else own).append(period)
    dated = [period for period in own if period.year]
    if not dated:
        return next(iter(own), None), next(iter(starting), None)
    undated = [period for period in own if not period.year]
    # "Fourth-quarter sales in 2019" gives one period in two places.
    period = combined(dated[0], *(p for p in undated if not p.relative))
    others = [*starting, *(p for p in undated if p.relative)]
    return period, min(others, key=lambda p: p.year is None, default=None)


def _roles(parts: Sequence[Clause]) -> list[Role]:
    roles: list[Role] = []
    for index, clause in enumerate(parts):
        its = role(clause)
        if roles and its.kind == "level":
            previous, before = roles[-1], clause.before.shape
            same_kind = kind(clause.quantity.unit) == kind(parts[index - 1].quantity.unit)
            continues = same_kind and (_LIST.fullmatch(before) or its.compared_at is not None)
            if previous.kind == "change":
                percent_again = continues and (its.compared_at is None or "from" not in before)
                if _RESTATES.match(before) or (percent_again and clause.quantity.unit != "pp"):
                    its = replace(previous, compared_at=its.compared_at)
            elif (
                previous.kind in ("share", "multiple")
                and same_kind
                and not telling(words(clause.before.text))
            ):
                its = replace(its, kind=previous.kind, other=previous.other)
        roles.append(its)
    for index in reversed(range(len(roles) - 1)):
        # In "40% and 35% of sales" the second figure says what both are.
        bare = not telling(words(parts[index].after.text + parts[index + 1].before.text))
        alike = parts[index].quantity.unit == parts[index + 1].quantity.unit
        if roles[index].kind == "level" and roles[index + 1].kind == "share" and bare and alike:
            roles[index] = replace(roles[index], kind="share", other=roles[index + 1].other)
    return roles


def _trimmed(stretch: Stretch) -> str:
    explanation = _EXPLAINS.search(stretch.shape)
    return stretch.text[: explanation.start()] if explanation else stretch.text


def _subject_before(before: Stretch) -> str:
    """Leaves out an explanation, unless the quantity is part of it."""
    explanation = _EXPLAINS.search(before.shape)
    if not explanation:
        return before.text
    closed = before.shape.rfind(",", explanation.end())
    if closed < 0:
        return before.text[explanation.end() :]
    return f"{before.text[: explanation.start()]},{before.text[closed:]}"


def _statement(clause: Clause, its: Role) -> Statement:
    before, after = _subject_before(clause.before), _trimmed(clause.after)
    other = _trimmed(its.other) if its.other else ""
    if not telling(words(before + after)) and (later := clause.after.text).startswith(" as "):
        after = later
    # In "At 5 million, sales were flat" the subject follows the comma.
    commas = [m.start() for m in re.finditer(",", clause.after.shape[: len(after)]) if not other]
    after = after[: next((at for at in commas if telling(words(before + after[:at]))), None)]
    other = other.partition(", ")[0]
    wording = (
        f"{before} {PERIOD} {after}"
        if not re.match(r"\s(?:of|in|on|from|for)\b", after)
        else f"{before} {after}"
    )
    subject = _ROLE_WORDS.sub(" ", without_basis(wording.replace(other, " ") if other.strip() else wording))
    if its.kind in ("change", "yearly growth", "gap"):
        subject = _CHANGE_WORDS.sub(" ", subject)
    if its.kind in ("share", "multiple"):
        subject = re.sub(r"(?i)(?<!per )\b(?:share|proportion|ratio)\b", " ", subject)
    following = re.match(r"(?:[\s-](?!(?:of|in|and|for|on|from)\b)\w+){1,3}", clause.after.text)
    counted = [word for word in telling(words(following[0] if following else "")) if word.phrase == 0][:1]
    around = f"{clause.before.text} {PERIOD} {clause.after.text}"
    return Statement(
        clause.quantity,
        subject=words(subject),
        nearby=words(around),
        wording=wording,
        kind=its.kind,
        direction=its.direction,
        other=words(without_basis(other)),
        earlier=its.compared_at is not None,
        counted=counted[-1].key if counted and not clause.quantity.unit else "",
        continues=not _HAS_VERB.search(clause.before.shape)
        and (its.compared_at is not None or its.kind == "change"),
        periods=clause.periods,
        versus=its.versus,
        denied=bool(_DENIES.search(clause.before.shape)),
        basis=basis(f"{clause.before.text} {after}" + "".join(f" {p.text}" for p in clause.periods)),
    )


def _pair_lists(parts: Sequence[Clause], read: list[Statement], respectively: bool) -> dict[int, Period]:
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
        shared = read[run[0]].subject + read[run[-1]].subject
        items = (
            []
            if lists or not respectively
            else _items(first.before, len(run)) or _items(last.after, len(run))
        )
        for place, index in enumerate(run):
            others = keys(*items[:place], *items[place + 1 :]) - keys(*items[place : place + 1])
            rest = tuple(word for word in shared if word.key in others) if items else ()
            subject = items[place] if items else shared
            lead = tuple(word for word in shared if word.general or word not in rest) if items else ()
            nearby = subject if items else read[run[0]].nearby + read[run[-1]].nearby
            read[index] = replace(
                read[index], subject=subject, lead=lead, nearby=nearby, basis=read[run[0]].basis
            )
    return paired


def _runs(parts: Sequence[Clause]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index, clause in enumerate(parts):
        between = parts[index - 1].after.shape + clause.before.shape if index else "."
        if _LIST.fullmatch(between) and kind(clause.quantity.unit) == kind(parts[index - 1].quantity.unit):
            runs[-1].append(index)
        else:
            runs.append([index])
    return [run for run in runs if len(run) > 1]


def _period_lists(parts: Sequence[Clause], dates: Sequence[Period]) -> list[list[Period]]:
    shape = "".join(c.before.shape + "#" * (c.quantity.end - c.quantity.start) + c.after.shape for c in parts)
    lists: list[list[Period]] = []
    for period in dates:
        if lists and _LIST.fullmatch(
            re.sub(r"\b(?:in|for|at|the)\b", "", shape[lists[-1][-1].end : period.start])
        ):
            lists[-1].append(period)
        else:
            lists.append([period])
    return lists


def _items(stretch: Stretch, count: int) -> list[Words]:
    cuts = [0, *(i for m in re.finditer(r",? and |, ", stretch.shape) for i in m.span()), len(stretch.text)]
    items = [words(stretch.text[start:end]) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    items = [item for item in items if telling(item)]
    return items[-count:] if len(items) >= count else []


def _groups(parts: Sequence[Clause], read: Sequence[Statement]) -> list[list[int]]:
    """Runs of clauses about one thing: "sales rose 5% | to 21 | from 20"."""
    groups: list[list[int]] = []
    for index, statement in enumerate(read):
        said = keys(*(read[i].subject for i in groups[-1])) if groups else frozenset()
        named = any(telling(read[i].subject) for i in groups[-1]) if groups else True
        new = any(not word.among(said) for word in telling(statement.subject))
        narrower = _HAS_VERB.search(parts[index].before.shape) and telling(words(parts[index].before.text))
        new = new or bool(
            narrower
            and keys(telling(statement.subject)) != keys(*(telling(read[i].subject) for i in groups[-1]))
            if groups
            else False
        )
        if not groups or (new and named):
            groups.append([])
        groups[-1].append(index)
    return groups


def _share_subjects(read: Sequence[Statement], groups: Sequence[Sequence[int]]) -> list[Statement]:
    shared: list[Statement] = []
    lead: Words = ()
    for group in groups:
        head = next((read[i] for i in group if telling(read[i].subject)), read[group[0]])
        carried = shared[0].basis & {"guidance", "pro forma"} if shared else frozenset()
        direction = next((read[i].direction for i in group if read[i].direction), 0)
        for statement in (read[i] for i in group):
            own = statement if telling(statement.subject) else head
            shared.append(
                replace(
                    statement,
                    subject=head.subject,
                    lead=statement.lead or lead,
                    nearby=statement.nearby if statement is head else head.nearby + statement.nearby,
                    wording=own.wording,
                    direction=statement.direction or (direction if statement.kind == "level" else 0),
                    basis=statement.basis
                    | ((head.basis | carried) - ({"guidance"} if statement.earlier else set())),
                )
            )
        lead = lead or head.subject
    return shared


def _share_periods(
    parts: Sequence[Clause],
    roles: Sequence[Role],
    read: Sequence[Statement],
    groups: Sequence[Sequence[int]],
    listed: dict[int, Period],
) -> list[Statement]:
    own = [_own_periods(clause, its) for clause, its in zip(parts, roles, strict=True)]
    mains = [next((own[i][0] for i in group if own[i][0] and i not in listed), None) for group in groups]
    dated: list[Statement] = []
    main = next(filter(None, mains), None)
    start = None
    for group, its_main in zip(groups, mains, strict=True):
        main = _anchored(its_main, main) or main
        starts = [own[i][2] or own[i][1] for i in group]
        start = next(filter(None, starts), None) or (None if its_main else start)
        for index in group:
            statement, (period, since, compared) = read[index], own[index]
            period = listed.get(index) or _anchored(period, main) or main
            if statement.earlier and index not in listed:
                new_subject = index == group[0] and index > 0 and not (compared or start)
                back = compared or start or (main if new_subject else Period(years_on=-1))
                implied = not (compared or start)
                dated.append(replace(statement, period=_anchored(back, main), implied=implied))
            else:
                dated.append(replace(statement, period=period, since=_anchored(since or start, period)))
    return dated


def _own_periods(clause: Clause, its: Role) -> tuple[Period | None, Period | None, Period | None]:
    """A clause's period, the period it compares with, and that of a figure given for comparison."""
    length = clause.quantity.end - clause.quantity.start
    shape = clause.before.shape + "#" * length + clause.after.shape
    whole = Stretch(shape, shape, clause.before.start)
    cut = its.compared_at if its.compared_at is not None else whole.start + len(shape)
    period, since = own_and_starting(whole, [p for p in clause.periods if p.start < cut])
    if (
        period
        and period.relative
        and period.years_on < 1
        and (its.kind != "level" or its.direction or re.search("on|over|y.?o?.?y$", period.text))
    ):
        period, since = None, since or period
    compared = [p for p in clause.periods if p.start >= cut and p != Period()]
    return period, since, min(compared, key=lambda p: p.year is None, default=None)


def _anchored(period: Period | None, main: Period | None) -> Period | None:
    """Gives "a year earlier" or "the third quarter" its year."""
    if period is None or main is None or period.year or period == main:
        return period
    return main.shifted(period) if period.relative else replace(period, year=main.year)
