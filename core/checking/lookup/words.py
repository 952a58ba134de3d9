"""The words that say what a figure measures, in a form in which a memo's and a filing's can be compared."""

import re
from functools import lru_cache
from itertools import groupby

from core.checking.stated import MOVEMENT
from core.evidence.glossary import LINE_ITEMS, Phrases
from core.evidence.periods import period_spans
from core.evidence.terms import terms

Words = frozenset[str]

_SHORTHAND = Phrases(
    (short, terms(full))
    for full, shorts in {
        "revenue": "rev;revs;takings",
        "operating": "op",
        "operating income": "oi",
        "net income": "ni",
        "average": "avg",
        "shares": "shs",
        "gross margin": "gm",
        "long-term": "lt",
        "short-term": "st",
        "operating cash flow": "cfo",
        "diluted": "fd",
        "accounts receivable": "a/r",
        "gross profit": "gp",
        "operating margin": "opm;om",
        "adjusted": "adj;non gaap;non ifrs",
        "dividends per share": "dps",
        "share": "sh",
        "comparable sales": "comps;comp",
        "stock compensation": "stock comp",
        "repurchased stock": "bought back;buying back;buy back",
        "backlog": "order book",
        "constant currency": "cc;fx neutral;constant exchange rates;ex fx",
        "currency": "fx;foreign exchange",
        "north america": "na",
        "international": "intl",
        "excluding": "ex;excl",
        "effective tax rate": "etr",
        "united states": "u.s.",
    }.items()
    for short in shorts.split(";")
)
# Not the same thing, but near enough that one is a clue to the other.
_AKIN = {
    word: terms(group)[0]
    for group in (
        "income profit earnings loss lost",
        "expense cost spending spent charge outlay bill",
        "debt borrowings",
        "repurchase buyback",
        "stock share",
        "paid payment",
        "revenue sold",
        "salaries wages",
        "repayment repaid",
        "issuance issued",
        "acquisition acquired",
        "employees employs people",
        "amortization amortisation",
        "adjusted core underlying",
    )
    for word in terms(group)
}
# They frame a figure, date it or say which way it moved, and name nothing.
_FRAMING = frozenset(
    terms("""
        about above after ago ahead almost already amount annual another approximately around back before
        below billion bn came compared consolidated decline decrease dollars down drop due during earlier
        end ended fall fell first fiscal fourth full grew grow growth half higher increase just last level
        lower m million mm mn month more nearly now only over percent percentage period point previous prior
        q quarter reach respectively rise rose roughly second since six slightly still stood third thousand
        three total twelve unaudited under up versus vs week y year yoy ly qoq against change company
        whole wide across pcp following table present follows gaap reported basis
        between yet further also off out qtr qtrly yr rptd went took
    """)
)
_ASIDE = re.compile(
    r"(?i)\((?:loss(?:es)?|deficit|benefit|expense|income|gains?|used \w+|\w)\)|\breceive[ds]\b"
)


@lru_cache(maxsize=32_768)
def _canonical(text: str) -> tuple[Words, Words]:
    for start, end in reversed(period_spans(text)):
        text = f"{text[:start]} {text[end:]}"
    found = terms(MOVEMENT.sub(" ", _ASIDE.sub(" ", text)))
    for start, end, full in reversed(list(_SHORTHAND.find(found))):
        found[start:end] = full
    items = list(LINE_ITEMS.find(found))
    for start, end, item in reversed(items):
        found[start:end] = terms(item)
    kept = (_AKIN.get(word, word) for word in found if word not in _FRAMING and not word[0].isdigit())
    return frozenset(kept), frozenset(item for _, _, item in items)


def words_of(text: str) -> Words:
    return _canonical(text)[0]


def items_of(text: str) -> Words:
    """The glossary's line items that the text names."""
    return _canonical(text)[1]


@lru_cache(maxsize=4096)
def phrases_of(text: str) -> tuple[tuple[Words, ...], ...]:
    """Each run of naming words that stand side by side, word by word: "deferred revenue"."""
    pieces = re.findall(r"[\w&]+|[^\w\s&-]", text)
    runs = groupby(map(words_of, pieces), key=bool)
    return tuple(tuple(run) for is_named, run in runs if is_named)
