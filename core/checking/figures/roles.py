"""Reads what a clause says its quantity is: a level, a change, a share, a multiple or a gap."""

import re
from dataclasses import dataclass
from typing import Literal

from core.checking.figures.clauses import COMPARED, NAME, PERIOD, Clause, Stretch
from core.checking.figures.periods import Period
from core.checking.figures.vocabulary import FALL, RISE
from core.evidence.units import kind

Kind = Literal["level", "change", "yearly growth", "share", "multiple", "gap", "sum", "average", "flow"]
"""A flow is a cash flow statement's change in a balance, whose sign is that of its effect on cash."""


@dataclass(frozen=True)
class Role:
    kind: Kind = "level"
    direction: int = 0
    """Up or down: the sign of a change or gap, or how a level is said to have moved."""
    other: Stretch | None = None
    """What a share, multiple or gap is measured against."""
    compared_at: int | None = None
    """For a figure given only for comparison ("up from 4"), where the comparison starts."""
    versus: int = 0


_MOVE = re.compile(
    rf"\b(?:(?P<up>{RISE.pattern})|(?P<down>{FALL.pattern})|chang(?:e|ed)|moved|difference|swing)\b"
)
_NOT_A_MOVE = re.compile(
    r"\b(?:wrap\w*|rack\w*|sum\w*|notch\w*|chalk\w*"
    r"|ma[dk]\w+|add\w*|t[oa]+k\w*|set|end\w*|br\w+ks?|broke|wr\w+te)\s$"
)
_NOUN = re.compile(
    r"increase|decrease|rise|fall|decline|drop|growth|jump|surge|dip|shrinkage"
    r"|\w+ion|improvement|change|difference"
    r"|uptick|swing|leap|slide|slump|plunge|climb|boost|shortfall|downturn|upturn|pullback|rebound|spike"
)
COMPARATIVE = re.compile(
    r"higher|lower|more|less|fewer|above|below|larger|bigger|greater|smaller|ahead|stronger|weaker|better|worse"
)
_RANKS = re.compile(
    rf"{COMPARATIVE.pattern}|exceed\w*|trail\w*|topp\w+|surpass\w*|outpac\w+|outstrip\w*|lagg\w+|beat"
)
_BENCHMARK = rf"(?:[\s'’({PERIOD}]|\b(?:than|that|of|in|the|its|s|figure|level|total|result|short)\b)*"
_ASIDE = rf"(?:[\s,{PERIOD}]|\b(?:\w+ly|in|for|during|the|an?|another|further|net|annual|of)\b)*"
_MOVE_AFTER = re.compile(
    rf"\)?(?:[\s{PERIOD}]|\b(?:\w+ly|net|annual|sales|revenue)\b)*(?P<word>{_NOUN.pattern}|gain(?! on)"
    rf"|cut(?= in)|{COMPARATIVE.pattern}|up(?= on)|down(?= on))\b"
)
_ARRIVES = re.compile(
    rf"(?: (?:in|for|during) {PERIOD}+)?,? (?:\w+ing )?(?:at|to|reaching) "
    r"| (?:in|took|sent|pushed|brought) [^,]*,? to "
)
_GAIN_IN = re.compile(rf" (?:in [a-z{NAME}]|over |from (?:the )?{PERIOD})")
_TRAILING_MOVE = re.compile(
    rf"(?:,|\bwas|\bwere|\w+ed|\w+ing|{PERIOD}) (?:an? )?(?:\w+ly |\w+ (?=\w+(?:ment|ease|line)\b))?"
    rf"{_MOVE.pattern} "
    rf"(?:in {PERIOD}+ )?(?:(?:from|on|than|over|{COMPARED}) (?:in |the |that of )*"
    rf"|the (?={PERIOD}+(?:['’]s| level| figure|\W*$))){PERIOD}"
)
_TO_A_LEVEL = re.compile(r"\b(?:to|from|reach\w*|at|hit\w*|total\w*)\b(?![\s,]*(?:the\s)?¤)")
_IS = re.compile(r"(?:\b(?:of|was|were|is|at|by|total\w+|amounted to|came to|reached)|:)\s*(?:an?\s)?$")
_COMPOUND = re.compile(
    r"\bcagr\b|compound\w*|annuali[sz]ed|average annual (?:growth )?(?:rate|growth)|annual rate"
)
_EACH_YEAR = re.compile(r"\s*(?:a year|per year|per annum|annually|p\.a\.)")
_SHARE_OF = re.compile(r"(?:\s+share)?\s+of\s+")
_AS_SHARE = re.compile(
    r"(?:\bas an? (?:percent\w*|share|proportion|fraction|%)|(?<!per )\bshare|\bproportion) (?:of"
    r"|in)\s+(?P<whole>[^,]+)"
)
_RATIO_OF = re.compile(
    r"\bratio of\b.+?\bto\s(?P<whole>.+)|(?:-to-|\sto\s|(?<!\bp)/)(?P<named>[^,]+?)\sratio\b"
)
_THAN = re.compile(r"\s*(?:than|of)?\s*")
_COMPARISON = re.compile(
    rf"\b(?:(?P<loose>{COMPARED}|than|(?:up|down) on|over(?= the {PERIOD}))|from)\b|\((?=\s*{PERIOD}+\s*:)"
)
_SUM = re.compile(r"\b(?:combined|together|sum of|cumulative\w*|in total|between them|plus)\b")
_AVERAGE = re.compile(r"\baverag(?:ed|ing)\b|(?<!return )\bon average\b|\ban average\b")


def role(clause: Clause) -> Role:
    before, after = clause.before.shape, clause.after.shape
    percent = kind(clause.quantity.unit) == "percent"
    move = last_move(before)
    direction = direction_of(move)
    if own := _MOVE.fullmatch(clause.quantity.digits.lower()):
        return Role("change", direction_of(own))
    if re.search(r"\b(?:lost|shed)\s$" if percent else r"\bshed\s$", before) and not _SHARE_OF.match(after):
        return Role("change", -1)
    if before.endswith("lost ") and re.match(r" (?:of|in) (?:sales|revenue|value)", after):
        return Role("change", -1)
    if percent and (_COMPOUND.search(before + after) or (move and _EACH_YEAR.match(after))):
        return Role("yearly growth", direction)
    if not percent and before.endswith("raised "):
        return Role()
    if percent and after.startswith(" hit"):
        return Role("change", -1)
    if percent and re.search(r"\bgain of $", before):
        return Role("change", 1)
    following = _MOVE_AFTER.match(after)
    # "A $5 million gain in 2018" is an item of income; "a $5 million gain in sales" is a change.
    if following and (percent or following["word"] != "gain" or _GAIN_IN.match(after, following.end())):
        direction = direction_of(_MOVE.search(following["word"])) or (following["word"] == "gain")
        if direction or following["word"] == "change":
            return _change_or_gap(direction, following["word"], clause.after[following.end() :])
    compared_at = _compared_at(clause.before)
    ranks = (
        move
        and (_RANKS.fullmatch(move[0]) or before.startswith("fell short", move.start()))
        and re.fullmatch(_BENCHMARK, before[move.end() :])
    )
    # In "lower in 2019 (5) than in 2018 (7)" the first figure is not the benchmark.
    if move and ranks and not re.match(r" in ¤(?!.*than)", before[move.end() :]):
        return Role(compared_at=clause.before.start + move.start(), versus=direction)
    if (
        move
        and re.search(rf"(?:{COMPARED}) an? $", before[: move.start()])
        and _IS.search(before[move.end() :])
    ):
        return Role("change", direction, compared_at=clause.before.start)
    if move and compared_at is None and _leads_to_change(move, before[move.end() :], percent):
        if re.match(r"exceed|outpac|lagg|topp|surpass|trail|above|below", move[0]):
            # "Outpacing Europe's 5%" gives Europe's figure, not the gap.
            if re.search(r"['’]s? $", before):
                return Role(compared_at=clause.before.start + move.start())
            return _change_or_gap(direction, "more", clause.before[move.end() :])
        return Role("change", direction)
    signed = (
        percent
        and clause.quantity.number < 0
        and re.match(rf"[\s{PERIOD}]*(?:in [\s{PERIOD}]+)?(?:{COMPARED})", after)
    )
    if clause.quantity.unit == "pp" or clause.quantity.text.startswith("+") or signed:
        return Role("change", direction, compared_at=compared_at)
    named = move and (COMPARATIVE.fullmatch(move[0]) or _NOUN.fullmatch(move[0]))
    # "Higher sales of 5" says nothing of how sales moved; "higher in 2019, at 5" and "a rise to 5" do.
    arrives = move and _ARRIVES.fullmatch(before, move.end())
    if (
        move
        and named
        and not (arrives or (compared_at is not None and before.startswith(" from", move.end())))
    ):
        direction = 0
    if not direction and (trailing := _TRAILING_MOVE.search(after)):
        direction = direction_of(trailing)
    return _proportion(clause, direction, compared_at)


def last_move(shape: str) -> re.Match[str] | None:
    moves = [
        m
        for m in _MOVE.finditer(shape)
        if m[0] not in ("up", "down") or not _NOT_A_MOVE.search(shape, 0, m.start())
    ]
    return moves[-1] if moves else None


def direction_of(move: re.Match[str] | None) -> int:
    return 0 if not move else 1 if move["up"] else -1 if move["down"] else 0


def _leads_to_change(move: re.Match[str], between: str, percent: bool) -> bool:
    if re.search(r"\b(?:by\s*(?:an?\s)?(?:further\s)?|at an? (?:\w+ )?(?:rate|pace) of )$", between):
        return True
    if COMPARATIVE.fullmatch(move[0]):
        return False
    if _NOUN.fullmatch(move[0]) and _IS.search(between):
        return not re.search(r",|\b(?:to|on)\b.*\bof\s*$", between)
    return bool(
        re.fullmatch(_ASIDE, between)
        or (percent and not _TO_A_LEVEL.search(between) and not _IS.search(between))
    )


def _change_or_gap(direction: int, word: str, rest: Stretch) -> Role:
    """ "5% higher than in 2018" is a change; "5% higher than costs" is a gap between two things."""
    than = _THAN.match(rest.shape)
    other = rest[than.end() if than else 0 :]
    compares = COMPARATIVE.fullmatch(word) and (
        word in ("above", "below") or not rest.shape.lstrip().startswith("in ")
    )
    in_time = re.match(
        rf"(?:\W|\b(?:in|at|the|its|it|they|was|were|that|of|for|end|had|been)\b)*(?:{PERIOD}|$)", other.shape
    )
    return Role("gap", direction, other) if compares and not in_time else Role("change", direction)


def _compared_at(before: Stretch) -> int | None:
    markers = list(_COMPARISON.finditer(before.shape))
    if not markers:
        return None
    marker = markers[-1]
    rest = before.shape[marker.end() :]
    if marker["loose"]:
        compares = not re.search(rf",|\b(?:to|was|were|by|{RISE.pattern}|{FALL.pattern})\b", rest)
    else:
        others = r"(?:the|an?|its|s|level|figure|total|loss|profit|net|of|only|just|high|low|peak|base)"
        compares = bool(re.fullmatch(rf"(?:[\s:'’{PERIOD}]|\b{others}\b)*", rest))
    return before.start + marker.start() if compares else None


def _proportion(clause: Clause, direction: int, compared_at: int | None) -> Role:
    before, after, unit = clause.before, clause.after, clause.quantity.unit
    if unit == "%" and (share := _SHARE_OF.match(after.shape)):
        return Role("share", direction, after[share.end() :], compared_at)
    if unit == "%" and (share := _AS_SHARE.search(before.shape)):
        return Role("share", direction, before[share.start("whole") : share.end()], compared_at)
    if unit in ("", "x", "%") and (ratio := _RATIO_OF.search(before.shape)):
        other = before[ratio.start(ratio.lastgroup or 0) : ratio.end(ratio.lastgroup or 0)]
        return Role("share" if unit == "%" else "multiple", direction, other, compared_at)
    if unit == "x" and re.search(rf"[a-z{NAME}]", after.shape):
        return Role("multiple", direction, after, compared_at)
    text = f"{before.shape} {after.shape}"
    # "Totalled 5 over the three years".
    over_years = Period() in clause.periods and not direction and re.search(r"\btotal(?:l?ed| of)", text)
    return Role(
        "average" if _AVERAGE.search(text) else "sum" if over_years or _SUM.search(text) else "level",
        direction,
        None,
        compared_at,
    )
