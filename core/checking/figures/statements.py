"""Binds each quantity of a sentence to its subject and period. Claims and source prose are read alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.checking.figures.basis import basis, without_basis
from core.checking.figures.clauses import PERIOD, Clause, Stretch, clauses, lowered, scan
from core.checking.figures.facts import Statement
from core.checking.figures.lists import LISTED, pair_lists
from core.checking.figures.roles import COMPARATIVE, Role, direction_of, last_move, role
from core.checking.figures.timing import anchored, own_and_starting, share_periods
from core.checking.figures.words import Word, Words, keys, telling, words
from core.evidence.quantities import Quantity
from core.evidence.units import kind

_EXPLAINS = re.compile(
    r"\b(?:driven|due to|because|reflect\w+|as a result|thanks to|owing to|according to|helped|led by"
    r"|(?:part(?:ial)?ly )?offset(?: in part)? by|resulting (?:in|from)|(?<=ase was )attributable to"
    r"|on the back"
    r"|mainly|primarily|largely|mostly|partly|despite|amid|following|which|making|marking|suggesting"
    r"|indicating"
    r"|underscoring|highlighting|based on|as (?!of|at|an? (?:percent|share|proportion)"
    r"|well|opposed|a whole)(?=\S))"
)
_RESTATES = re.compile(r"[\s,]*(?:\(|or|i\.e\.,?|equal to|equivalent to)\s*(?:by\s)?$")
_ROLE_WORDS = re.compile(
    r"(?i)\bcagr\b|\bcompound\w*(?: annual)?(?: growth)?(?: rate)?|\bannuali[sz]ed(?: rate)?|\bannual rate\b"
    r"|\bas an? (?:percent\w*|share|proportion|fraction)|\baverag(?:ed|ing)\b"
    r"|\b[oa]n average\b(?! (?:\S+ )?(?:equity|assets|capital))"
    r"|\bcumulative\w*|\bnegative\b"
)
# The first word of "Throughout 2019, sales were" has a capital but is no name.
_OPENER = re.compile(rf"[a-z]+ (?:(?:the|in|of|to|at|for) )*{PERIOD}+,(?! (?:was|had|has|\w+ed)\b)")
_INCLUDES = re.compile(r"\binclud(?:es?|ed|ing)\b|\b(?:recorded|classified) (?:with)?in\b(?! ¤)")
# The commas of "property, plant and equipment" and of "receivables, net" end nothing.
_BREAK = re.compile(r"(?i),(?! (?:plant|general|development|furniture),? (?:and|&) | (?:net|gross)\W*$)|: ")
_THE_TOTAL = re.compile(rf"(?i)\W*(?:(?:out )?of (?:the|a)\s+)?{PERIOD}\s+total\b")
_DENIES = re.compile(r"(?:\b(?:(?:was|were|is|are|did|does) not|never)|n['’]t)(?: \w+){0,2} $")
_HAS_VERB = re.compile(
    r"\b(?:was|were|is|are|had|has|rose|fell|grew|(?!compared|consolidated|diluted)\w+ed)\b"
)
_OWN_VERB = re.compile(rf"\b(?:opened|closed|added) +{PERIOD} |ing (?:the|its) total to|\bbook values? of")
_REPORTED = re.compile(r"(?i)(?<!non[ -])\b(?:gaap|ifrs|statutory)\b")
_HAPPENED = re.compile(r"\b(?:has|have) (?:so far|already|to date)\b")
# In "due to higher fees of 5", filings mean that fees rose by 5.
_MOVE_AS_CAUSE = re.compile(
    r"\b(?:due to|attributable to|driven by|offset (?:in part )?by) (higher|lower) [^,]* of $"
)
_PER_SHARE = re.compile(r"\b(?:per|a) (?:\w+ )?share\b")
_GAIN_OR_LOSS = keys(words("gain, loss"))
_CHANGE_WORDS = re.compile(
    r"(?i)\b(?:growth(?: rate)?|changed?|difference|percent(?:age)?|(?<=¤  )gain|gain(?= of| in)"
    r"|lost|shed|(?:rate|pace) of"
    r"|an average annual)\b"
)


def statements(sentence: str, labels: Iterable[str] = (), decimal_comma: bool = False) -> list[Statement]:
    if not (parts := clauses(sentence, labels, decimal_comma)):
        return []
    roles = _roles(parts)
    read = [_statement(clause, its) for clause, its in zip(parts, roles, strict=True)]
    listed = pair_lists(parts, read, "respective" in sentence)
    groups = _groups(parts, read)
    read = _share_subjects(read, groups)
    read = share_periods(parts, roles, read, groups, listed)
    read = _with_loose_move(parts, read) if len(groups) == 1 else read
    # In "5%, or 2% in real terms" the basis is that of the second figure alone.
    plain = [
        said for said, clause in zip(read, parts, strict=True) if not _RESTATES.match(clause.before.shape)
    ]
    whole = frozenset().union(*(said.basis for said in plain)) & {"pro forma", "real terms"}
    if len(plain) == len(read):
        whole = basis(sentence) & {"pro forma", "real terms"}
    return [replace(said, basis=said.basis | whole) for said in read] if len(groups) == 1 else read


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
        since=anchored(since, period),
        basis=basis(whole.text),
    )


def _with_loose_move(parts: Sequence[Clause], read: list[Statement]) -> list[Statement]:
    """Two levels of one thing, with a word of direction anywhere: "a fall in sales from 5 to 4"."""
    if len(read) != 2 or any(said.kind != "level" or said.direction or said.versus for said in read):
        return read
    for index, clause in enumerate(parts):
        for stretch in (clause.before, clause.after):
            move = last_move(stretch.shape[: len(_trimmed(stretch))])
            if move and (way := direction_of(move)):
                if not COMPARATIVE.fullmatch(move[0]):
                    return [replace(said, direction=way) for said in read]
                if re.search(r"\b(?:was|were|is|are) (?:\w+ly |far |much )?$", stretch.shape[: move.start()]):
                    return [replace(said, versus=-way * (n == index)) for n, said in enumerate(read)]
    return read


def _roles(parts: Sequence[Clause]) -> list[Role]:
    roles: list[Role] = []
    for index, clause in enumerate(parts):
        its = role(clause)
        if its.kind == "level" and (cause := _MOVE_AS_CAUSE.search(clause.before.shape)):
            its = Role("change", 1 if cause[1] == "higher" else -1)
        if roles and its.kind == "level":
            previous, before = roles[-1], clause.before.shape
            same_kind = kind(clause.quantity.unit) == kind(parts[index - 1].quantity.unit)
            continues = same_kind and (LISTED.fullmatch(before) or its.compared_at is not None)
            if previous.kind == "change":
                percent_again = continues and (
                    its.compared_at is None or (clause.quantity.unit == "%" and "from" not in before)
                )
                if _RESTATES.match(before) or (percent_again and clause.quantity.unit != "pp"):
                    its = replace(previous, compared_at=its.compared_at)
            elif previous.compared_at is not None and _RESTATES.match(before):
                its = replace(its, compared_at=clause.before.start)
            elif (
                previous.kind in ("share", "multiple")
                and same_kind
                and not telling(words(clause.before.text))
            ):
                its = replace(its, kind=previous.kind, other=previous.other)
        elif roles and roles[-1].compared_at is not None and _RESTATES.match(clause.before.shape):
            its = replace(its, compared_at=clause.before.start) if its.kind == "share" else its
        if roles and roles[-1].compared_at is not None and _adds_to_comparison(parts[index - 1], clause):
            its = replace(its, compared_at=clause.before.start)
        roles.append(its)
    for index in reversed(range(len(roles) - 1)):
        # In "40% and 35% of sales" the second figure says what both are.
        bare = not telling(words(parts[index].after.text + parts[index + 1].before.text))
        alike = parts[index].quantity.unit == parts[index + 1].quantity.unit
        if roles[index].kind == "level" and roles[index + 1].kind == "share" and bare and alike:
            roles[index] = replace(roles[index], kind="share", other=roles[index + 1].other)
    return roles


def _adds_to_comparison(previous: Clause, clause: Clause) -> bool:
    """In "compared to sales of 5 and profit of 1 in 2018" both figures are given for comparison."""
    joined = re.match(r"\s*and\b", clause.before.shape) and not _HAS_VERB.search(clause.before.shape)
    return bool(joined and "compared" in previous.before.shape and not previous.periods)


def _trimmed(stretch: Stretch) -> str:
    explanation = _EXPLAINS.search(stretch.shape)
    return stretch.text[: explanation.start()] if explanation else stretch.text


def _subject_before(before: Stretch) -> str:
    """Leaves out an explanation, unless the quantity is part of it."""
    explanation = _EXPLAINS.search(before.shape)
    if conjunction := re.search(
        r", (?:since|as|given that|for) (?=[^,]*\b(?:was|were|is|are|rose|fell|grew)\b)", before.shape
    ):
        return before.text[conjunction.end() :]
    if (
        not explanation
        or before.shape.startswith(("as for", "as to"), explanation.start())
        or re.match(r"which (?:was|were|is|are|had|stood|came|total)", before.shape[explanation.start() :])
    ):
        return before.text
    while chained := _EXPLAINS.match(before.shape, explanation.end() + 1):
        explanation = chained
    closed = before.shape.rfind(",", explanation.end())
    if closed < 0:
        return before.text[explanation.end() :]
    return f"{before.text[: explanation.start()]},{before.text[closed:]}"


def _statement(clause: Clause, its: Role) -> Statement:
    before, after = _subject_before(clause.before), _trimmed(clause.after)
    other = _trimmed(its.other) if its.other else ""
    if not telling(words(before + after)) and (
        named := re.search(r"\bas\b(?! a result)", clause.after.shape)
    ):
        after = _trimmed(clause.after[named.end() :])
        clause = replace(clause, after=clause.after[named.end() :])
    if clause.before.start == 0 and before == clause.before.text and _OPENER.match(clause.before.shape):
        before = re.sub(r"^\W*[A-Z][a-z]+", "", before)
    # In "At 5 million, sales were flat" the subject follows the comma.
    commas = [m.start() for m in _BREAK.finditer(clause.after.shape[: len(after)]) if not other]
    commas = commas[1:] if re.fullmatch(r"(?:With|On) +", before) else commas
    after = after[: next((at for at in commas if telling(words(before + after[:at]))), None)]
    other = _BREAK.split(other)[0]
    wording = (
        f"{before} {PERIOD} {after}"
        if not re.match(r"\s(?:of|in|on|from|for)\b", after)
        else f"{before} {after}"
    )
    wording = re.sub(r"\((?:Figure|Table|Note|see)\b[^()]*\)", "", wording)
    subject = _ROLE_WORDS.sub(" ", without_basis(wording.replace(other, " ") if other.strip() else wording))
    if len(verbs := _HAS_VERB.findall(clause.before.shape + clause.after.shape)) == 1 and verbs[0].endswith(
        "ed"
    ):
        # The only verb of "deposits yielded interest" does not describe the noun after it.
        subject = re.sub(rf"(?<=[a-z]s ){verbs[0]}(?= [a-z])", rf"{verbs[0]},", subject)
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
        whole=_whole(before),
        denied=bool(_DENIES.search(clause.before.shape)),
        basis=basis(f"{clause.before.text} {after}" + "".join(f" {p.text}" for p in clause.periods)),
    )


def _whole(before: str) -> Words:
    whole, *included = _INCLUDES.split(before)
    aside = included and re.search(r",\s*(?:was|were|is|are|\w+ed)\b", included[-1])
    return words(whole) if included and not aside else ()


def _groups(parts: Sequence[Clause], read: Sequence[Statement]) -> list[list[int]]:
    """Runs of clauses about one thing: "sales rose 5% | to 21 | from 20"."""
    groups: list[list[int]] = []
    for index, statement in enumerate(read):
        said = keys(*(read[i].subject for i in groups[-1])) if groups else frozenset()
        named = any(telling(read[i].subject) for i in groups[-1]) if groups else True
        new = any(not word.among(said) for word in telling(statement.subject))
        # In "cash flow swung from 5 to an outflow of 2" the last noun only gives the sign.
        nouns = {word.text for word in telling(statement.subject)}
        signed = nouns <= {"inflow", "outflow"} or (nouns <= {"gain", "loss"} and said & _GAIN_OR_LOSS)
        per_share = re.match(r" (?:per|a) (?:\w+ )?share\b", parts[index].after.shape) and not telling(
            words(parts[index].before.text)
        )
        new = new and not (signed or per_share)
        narrower = _HAS_VERB.search(parts[index].before.shape) and telling(words(parts[index].before.text))
        new = new or bool(
            narrower
            and keys(telling(statement.subject)) != keys(*(telling(read[i].subject) for i in groups[-1]))
            if groups
            else False
        )
        if not groups or (new and named):
            groups.append([])
        # In "6, including a benefit of 1, compared to 5" the last figure goes with the first.
        resumes = (
            statement.earlier
            and not new
            and len(groups) > 1
            and "including" in parts[groups[-1][0]].before.shape
        )
        if resumes and parts[index].before.shape.startswith(","):
            groups[-2].append(index)
        else:
            groups[-1].append(index)
    return groups


def _per_share(subject: Words, wording: str) -> Words:
    """The subject of the second figure in "net income was 90 million, or 2.10 per share"."""
    if all(word.concept != "=net income" for word in subject):
        return subject
    name = " ".join((*re.findall("basic|diluted", wording), "net income per share"))
    return (*(word for word in subject if word.concept != "=net income"), *words(name))


def _owner(lead: Words) -> Words:
    """The name that "its" stands for."""
    return tuple(replace(word, phrase=-1) for word in telling(lead) if word.capitalised and not word.measure)


def _with_sign(subject: Words, noun: Word) -> Words:
    """The subject of the second figure in "a currency loss of 5, against a gain of 2"."""
    if noun.stem not in ("gain", "loss") or not {"gain", "loss"} & {
        word.stem for word in subject if not word.concept
    }:
        return subject
    return tuple(
        replace(noun, phrase=word.phrase, depth=word.depth) if word.stem in ("gain", "loss") else word
        for word in subject
    )


def _share_subjects(read: Sequence[Statement], groups: Sequence[Sequence[int]]) -> list[Statement]:
    shared: dict[int, Statement] = {}
    lead: Words = ()
    for group in groups:
        head = next((read[i] for i in group if telling(read[i].subject)), read[group[0]])
        carried = shared[0].basis & {"guidance", "pro forma"} if shared else frozenset()
        direction = next((read[i].direction for i in group if read[i].direction), 0)
        for index in group:
            statement = read[index]
            speaks = telling(statement.subject) or _OWN_VERB.search(statement.wording)
            own = statement if speaks or (statement.other and _HAS_VERB.search(statement.wording)) else head
            happened = statement.earlier or _HAPPENED.search(statement.wording)
            dropped = (
                {"guidance"} if happened else {"adjusted"} if _REPORTED.search(statement.wording) else set()
            )
            subject = statement.subject if _THE_TOTAL.match(statement.wording) else head.subject
            if (
                statement is not head
                and _PER_SHARE.search(statement.wording)
                and not _PER_SHARE.search(head.wording)
            ):
                subject = _per_share(subject, statement.wording)
            if re.match(r"\W*(?:but|and|while|though|yet|with) its\b", head.wording):
                subject = _owner(lead) + subject
            if statement is not head and len(own_words := telling(statement.subject)) == 1:
                subject = _with_sign(subject, own_words[0])
            shared[index] = replace(
                statement,
                subject=subject,
                lead=statement.lead or lead,
                nearby=statement.nearby if statement is head else head.nearby + statement.nearby,
                wording=own.wording,
                whole=head.whole,
                direction=statement.direction or (direction if statement.kind == "level" else 0),
                basis=statement.basis | ((head.basis | carried) - dropped),
            )
        lead = lead or head.subject
    return [shared[index] for index in range(len(read))]
