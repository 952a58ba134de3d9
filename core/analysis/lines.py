"""Which standard line a row of a table is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from math import log10

from core.analysis.definitions import DEFINITIONS, StatementKind, pattern
from core.schemas.facts import Fact
from core.sources.reading.statements import SCALE, statement_of

LONGEST_LABEL = 300
KINDS_NAMED: dict[str | None, StatementKind] = {
    "income statement": "income",
    "balance sheet": "balance",
    "cash flow statement": "cash flow",
}
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_REMARK = re.compile(
    r" (?:net of|less (?:allowances?|accumulated|reserves?)|at (?:cost|fair value)|(?:ex|in)clusive of"
    r"|see notes?|notes? \d"
    r"|including(?! non ?controlling| minority)|excluding (?:depreciation|amortization|finance))\b"
    r"(?!.*\bafter provision).*"
)
_EDGES = re.compile(r"^(?:less|add|deduct) |(?: net| \d\d?|(?<=[a-z]{4})\d)+$")
_PER_SHARE = re.compile(r"\bper (?:\w+ ){0,3}share\b|\beps\b")
# Tables whose rows borrow the statements' labels for something else.
_BORROWING = re.compile(
    r"deferred (?:income )?tax|temporary differences|tax rate|changes? in (?:\w+ ){0,3}(?:assets|capital)"
    r"|purchase (?:price|consideration)|assets acquired|held for sale|discontinued operations|plan assets"
    r"|hedg|derivative|reclassifi|(?:stock|share) based compensation|guarantor|variable interest"
)
_CHANGES = re.compile(r"cash flows?\b|operating activities|increase|decrease")


@lru_cache(maxsize=8192)
def plain(label: str) -> str:
    """A label's words in lower case, without brackets, remarks and note marks."""
    text = unicodedata.normalize("NFKC", label[:LONGEST_LABEL]).casefold().replace("&", " and ")
    text = _BRACKETS.sub(" ", _BRACKETS.sub(" ", re.sub("['’]", "", text)))
    return _EDGES.sub("", _REMARK.sub("", " ".join(re.findall(r"[^\W_]+", text))))


@cache
def _labels() -> list[tuple[str, int, re.Pattern[str]]]:
    return [
        (key, n, pattern(text)) for key, line in DEFINITIONS.items() for n, text in enumerate(line.labels)
    ]


@lru_cache(maxsize=8192)
def lines_labelled(label: str, heading: str = "", concept: str = "") -> dict[str, int]:
    """The lines that a row may be, wherever it stands, each with its rank: 0 for the best wording."""
    spellings = (plain(label), f"{plain(heading)} > {plain(label)}")
    found: dict[str, int] = {}
    for key, rank, wording in _labels():
        if key not in found and (wording.fullmatch(spellings[0]) or _under(wording, spellings[1])):
            found[key] = rank
    name = concept.rpartition(":")[2]
    for key, line in DEFINITIONS.items():
        if name in line.concepts:
            found.setdefault(key, len(line.labels) + line.concepts.index(name))
    if "short_term_debt" in found:
        found.pop("long_term_debt", None)
    return found


def _under(wording: re.Pattern[str], spelling: str) -> bool:
    return " > " in wording.pattern and wording.fullmatch(spelling) is not None


def _kind_named(titles: Iterable[str]) -> StatementKind | None:
    """The statement that the first such title names."""
    return next((KINDS_NAMED[kind] for title in titles if (kind := statement_of(title)) in KINDS_NAMED), None)


def decimals(fact: Fact) -> int:
    """How many are printed."""
    return max(0, -round(log10(fact.step / (fact.scale or 1))))


def is_per_share(fact: Fact) -> bool:
    """Whether a cell is an amount for one share. A heading alone does not say: it may have lapsed."""
    texts = [fact.label, *(heading for heading in fact.headings[-1:] if not SCALE.search(heading))]
    return decimals(fact) > 0 and any(_PER_SHARE.search(plain(text)) for text in texts)


def lines_of(fact: Fact, kind: StatementKind | None = None) -> dict[str, int]:
    """The lines that a cell may be, each with its rank. `kind` is its statement, if that is known."""
    if fact.span or fact.unit in ("%", "pp", "x"):
        return {}
    found = lines_labelled(fact.label, fact.headings[-1] if fact.headings else "", fact.concept)
    if not found:
        return {}
    kind = kind or _kind_named(reversed(fact.headings[-5:]))
    return {key: rank for key, rank in found.items() if _belongs(key, fact, kind)}


def _belongs(key: str, fact: Fact, kind: StatementKind | None) -> bool:
    line = DEFINITIONS[key]
    if fact.concept.rpartition(":")[2] in line.concepts:
        return True
    if line.unit == "per share":
        return decimals(fact) > 1 or is_per_share(fact)
    if is_per_share(fact):
        return False
    if kind:
        opens_cash_flow = kind == "cash flow" and key.endswith("net_income")
        return opens_cash_flow or line.statement is None or kind in (line.statement, line.also)
    near = " ".join(map(plain, fact.headings[-3:]))
    if fact.concept or _BORROWING.search(near):
        return False
    return line.statement != "balance" or not _CHANGES.search(near)


def line_of(fact: Fact) -> str | None:
    """The key of the standard line that a cell is, for whatever scope and basis. None for prose."""
    found = lines_of(fact)
    name = fact.concept.rpartition(":")[2]
    return min(found, key=lambda key: name not in DEFINITIONS[key].concepts, default=None)


def sign_for(key: str, fact: Fact) -> int:
    """What the printed number is multiplied by, so that a cost or a payment is a positive amount."""
    sign = DEFINITIONS[key].sign
    if sign == "expense":
        label = fact.label.lower()
        if re.search(r"\((?:benefit|income|credit)", label):
            return 1
        if re.search(r"\((?:expense|provision|charge)", label):
            return -1
    return -1 if sign and fact.value < 0 else 1
