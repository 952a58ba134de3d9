"""What figure a question asks for. Unless every word of it has a place, nothing is returned."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.analysis.measures import MEASURES
from core.evidence.glossary import STATEMENTS
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.workflow.routes.small.measures.idle_words import (
    FILLER,
    FLOWING,
    GROWTH,
    NARROWING,
    PAYING,
    TREND,
    row_name,
)
from core.workflow.routes.small.measures.tokens import (
    AVERAGE,
    NotUnderstood,
    Token,
    name_of,
    tokens,
    years_in,
)

_ASKING = re.compile(r"\b(?:what|how (?:much|did|has|high|large|big))\b", re.IGNORECASE)
_FOR_A_FIGURE = re.compile(
    r"\b(?:what (?:is|was|were|percent\w*)|how much|calculate|compute)\b", re.IGNORECASE
)
_NOT_FOR_A_FIGURE = re.compile(
    r"\b(?:why|wh[eo]\w*|which|will|would|should|could|may|might|if)\b", re.IGNORECASE
)
_DEFINING = re.compile(
    r"^define (?P<name>.+?) as:?(?P<words>.+)"
    r"|(?P<name2>.+?) (?:(?:is|are) (?:defined|calculated) as:?|=)(?P<words2>.+)",
    re.IGNORECASE,
)
_OPENING = re.compile(r"^(?:as an? [\w ]+ (?:analyst|investor),|state|work out|how fast) ", re.IGNORECASE)
_ASIDE = re.compile(r"[(\[](?P<words>[^()\[\]]*)[)\]]")
_INSTRUCTING = re.compile(
    r"\b(?:answer|round|question|calculat|comput|explain|respon|statement|balance sheet"
    r"|act as|you are an?\b)",
    re.IGNORECASE,
)
_SCALE = re.compile(r"\b(?:in|of) (?:USD |US\$ ?|\$ ?)?(thousand|million|billion)s?\b", re.IGNORECASE)
_PLACES = re.compile(r"\b(one|two|three|four|[1-4]) decimal", re.IGNORECASE)
CAGR, MARGIN, RATIO = terms("cagr margin ratio")


@dataclass(frozen=True)
class FigureRequest:
    name: str
    expression: Sequence[Token]
    over_time: str
    """One of "level", "average", "growth", "change" or "cagr"."""
    years: Sequence[int]
    definitions: dict[str, Sequence[Token]]
    also_named: frozenset[str]
    """Lines and measures in the question's other sentences. The formula has to have used them."""
    flow: bool
    """It asks what was spent or earned."""
    scale: str
    places: int | None


def left_out(question: str, answer: str) -> list[str]:
    """What a question about a figure names and the answer does not: a true figure can miss the point."""
    asking = _split(question)[0]
    asked, given = _without_statements(_without_asides(asking)), tokens(answer)
    if not (_FOR_A_FIGURE.search(asking) and any(token.kind == "name" for token in asked)):
        return []
    dated = bool(years_in(given))
    return [
        name_of(token.text)
        for token in dict.fromkeys(asked)
        if token not in given
        and (
            token.kind == "name"
            or token.text in (AVERAGE, CAGR, MARGIN, "%")
            or (token.kind == "year" and dated)
        )
    ]


def read_requests(question: str, owner: Collection[str], printed: Collection[str]) -> list[FigureRequest]:
    """One for each measure listed. Raises NotUnderstood.

    `owner` holds the terms of the company's name, and `printed` the lines and rows of its statements.
    """
    asking, others = _split(question)
    if _NOT_FOR_A_FIGURE.search(asking):
        raise NotUnderstood("the kind of question")
    asking, asides = _defining_asides(asking)
    definitions = asides | dict(filter(None, map(_definition, others)))
    instructions = [text for text in others if not _DEFINING.search(text)]
    if not all(map(_INSTRUCTING.search, instructions)):
        raise NotUnderstood("a sentence that may narrow the question")
    remarks = [token for text in instructions for token in _without_statements(text)]
    subject = _where_to_look_removed(_without_asides(_OPENING.sub("", asking)))
    found = [token for token in tokens(subject) if token.text not in owner]
    words = {token.text for token in found if token.kind == "word"}
    if any(word.text in NARROWING and then.kind == "name" for word, then in pairwise(found)):
        raise NotUnderstood("a part of a line")
    years = years_in(found)
    # "3 year average" only repeats what the years say, or else says how far they go back.
    counts = [token.text for token in found if token.kind == "number"]
    if counts and (len(counts) > 1 or len(years) != 2 or not counts[0].isdigit()):
        raise NotUnderstood(counts[0])
    in_percent = any(token.text == "%" for token in tokens(question))
    parts = [token for token in found if token.kind in ("name", "symbol") or token.text == MARGIN]
    over_time = _over_time(words, in_percent)
    if unknown := words - FILLER - GROWTH - TREND - {AVERAGE, CAGR, MARGIN}:
        # It may name a row of this company's statements. Those give expenses, which are not payments.
        symbols = {token.text for token in found if token.kind == "symbol"}
        if words & {*PAYING, RATIO} or symbols - ({"%"} if over_time == "growth" else set()):
            raise NotUnderstood(", ".join(unknown))
        # In "product development", a word for change is part of the name.
        moving = frozenset() if row_name(subject, owner) in printed else TREND
        over_time = _over_time(words - (TREND - moving), in_percent)
        parts = _rows(subject, {*owner, *moving}, printed)
    listed = all(token.kind == "name" for token in parts) and re.search(r"\band\b", asking)
    if listed and len(parts) > 1 and RATIO in words:
        raise NotUnderstood("ratio")
    scale, places = _SCALE.search(question), _PLACES.search(question)
    return [
        FigureRequest(
            name,
            expression,
            over_time=over_time,
            years=years,
            definitions=definitions,
            also_named=frozenset(token.text for token in remarks if token.kind == "name"),
            flow=bool(words & FLOWING),
            scale=scale[1].lower() if scale else "",
            places=_count(places[1]) if places else None,
        )
        for name, expression in map(_subject, [[part] for part in parts] if listed else [parts])
    ]


def _rows(subject: str, without: Collection[str], printed: Collection[str]) -> list[Token]:
    """The one row that these words name, or else each row, line or measure that they list."""
    if (whole := row_name(subject, without)) in printed:
        return [Token("name", whole)]
    rows = []
    for piece in re.split(r",|\band\b", subject):
        told = [t for t in tokens(piece) if t.kind != "year" and t.text not in {*without, *FILLER, *GROWTH}]
        if told:
            known = [token.kind for token in told] == ["name"]
            rows.append(told[0] if known else Token("name", row_name(piece, without)))
    return rows


def _count(word: str) -> int:
    return int(word) if word.isdigit() else ("one", "two", "three", "four").index(word.lower()) + 1


def _split(question: str) -> tuple[str, list[str]]:
    """The sentence that asks, and the others. A lead-in that only says where to look counts as another."""
    parts = sentences(question) or [""]
    asking = [part for part in parts if part.endswith("?")] or parts[:1]
    others = [part for part in parts if part not in asking]
    text = " ".join(asking)
    start = found.start() if (found := _ASKING.search(text)) else 0
    if STATEMENTS.meanings(terms(text[:start])) or text[:start].rstrip().endswith(":"):
        return text[start:], [*others, text[:start]]
    return text, others


def _defining_asides(text: str) -> tuple[str, dict[str, Sequence[Token]]]:
    """In "free cash flow (operating cash flow minus capex)", the bracket defines the measure before it."""
    for aside in _ASIDE.finditer(text):
        inside = tokens(aside["words"])
        before = [token.text for token in tokens(text[: aside.start()]) if token.kind == "name"]
        kinds = [token.kind for token in inside]
        if len(before) == 1 and before[0] in MEASURES and kinds.count("name") > 1 and "symbol" in kinds:
            return text.replace(aside[0], " "), {before[0]: inside}
    return text, {}


def _without_asides(text: str) -> str:
    """Drops "(DPO)" and "(in USD millions)", and keeps a bracket that says anything more."""

    def keep(aside: re.Match[str]) -> str:
        inside, before = tokens(aside["words"]), tokens(text[: aside.start()])
        idle = all(token.text in FILLER or token.text == "%" or token in before for token in inside)
        return " " if idle else aside[0]

    return _ASIDE.sub(keep, text)


def _without_statements(text: str) -> list[Token]:
    return tokens(_where_to_look_removed(text))


def _where_to_look_removed(text: str) -> str:
    """Names such as "statement of cash flows" say where to look, and are no part of a formula."""
    return re.sub(
        r"(?i)[(\[]?(?:from )?(?:the )?(?:statement of (?:\w+ )?(?:income|operations|flows|position)"
        r"|(?:income|cash flow|p&l) statement|balance sheet)s?[)\]]?",
        " ",
        text,
    )


def _definition(sentence: str) -> tuple[str, Sequence[Token]] | None:
    found = _DEFINING.search(sentence)
    if not found:
        return None
    name = _without_asides(found["name"] or found["name2"])
    named = [token for token in tokens(name) if token.text not in FILLER]
    if [token.kind for token in named] != ["name"]:
        raise NotUnderstood(name)
    return named[0].text, _without_statements(found["words"] or found["words2"])


def _subject(found: Sequence[Token]) -> tuple[str, list[Token]]:
    """The measure's name in plain words, and its expression."""
    names = [token for token in found if token.kind == "name"]
    shape = "".join("N" if token.kind == "name" else token.text for token in found)
    words = [name_of(token.text) for token in names]
    divided, percent = Token("symbol", "/"), Token("symbol", "%")
    match shape.strip("%"):
        case "N":
            return words[0], names
        case "Nmargin" | "N%margin" if names[0].text != "revenue":
            return f"{words[0]} margin", [names[0], divided, Token("name", "revenue"), percent]
        case "N%N":
            return f"{words[0]} as a share of {words[1]}", [names[0], divided, names[1], percent]
        case "N-N" | "N+N" | "N/N":
            joint = {"-": "less", "+": "plus", "/": "divided by"}[shape.strip("%")[1]]
            return f"{words[0]} {joint} {words[1]}", [t for t in found if t != percent]
    raise NotUnderstood(shape)


def _over_time(words: set[str], in_percent: bool) -> str:
    moves = bool(words & (GROWTH | TREND))
    if CAGR in words:
        return "cagr"
    if AVERAGE in words:
        if moves:
            raise NotUnderstood("average")
        return "average"
    if words & GROWTH or (moves and in_percent):
        return "growth"
    return "change" if moves else "level"
