"""Reads a figure's sign from its words as well as from its brackets."""

import re
from dataclasses import replace
from functools import lru_cache

from core.checking.figures.facts import Fact
from core.evidence.quantities import Quantity

_GOOD = re.compile(
    r"(?i)\b(?:income(?! tax)|profits?|earn\w+|eps|gains?|benefits?|provided|generated|inflows?|surplus"
    r"|increase|recover\w+)\b"
)
_BAD = re.compile(
    r"(?i)\b(?:loss(?:es)?|lost|expenses?|used|outflows?|deficit|decrease|provision|costs?|charges?)\b"
)
_LOSS = re.compile(r"(?i)\b(?:loss(?:es)?|lost|deficit|used|consumed|absorbed|burn(?:ed|t)|outflows?)\b")
_PROFIT = re.compile(
    r"(?i)\b(?:income(?! tax)|profits?|earnings|earned|eps|gains?|provided|generated|inflows?|surplus)\b"
)
_BRACKETED = re.compile(r"\([^()]*\)")
_PAIRED = re.compile(
    r"(?i)\((?:loss(?:es)?|income|gains?|used\b[^()]*|provided by|expenses?|benefit|deficit|earnings"
    r"|profit)\)"
)
_OUTFLOW = re.compile(
    r"(?i)\b(?:less|cost|expen[sd]|spen[dt]|capex|purchas|repurchas|buyback|pa(?:id|y)|repay|dividend"
    r"|acqui|addition|invest(?:ed|ments? in)"
    r"|depreciat|amorti[sz]|impair|allowance|provision|reserve|charge|tax|liabilit|treasury|writ|redemp"
    r"|redeem|distribut|settle"
    r"|forfeit|cancel|exercised|vested|retire|dispos|reduction|decrease|lapse|elimination|research"
    r"|selling|administrat|restructur|contribution|expected return)"
)


def as_claimed(claimed: Quantity, wording: str, fact: Fact) -> Quantity:
    """The source's figure, with the sign that it takes in the claim's words.

    "Net income (loss) (5)" is 5 to a claim that says "loss", and -5 to one that says "income".
    """
    given, label = fact.quantity, fact.line.wording
    own = label.partition(" / ")[0]
    label = own if _GOOD.search(own) or _BAD.search(own) else label
    size = abs(given.number)
    wording = _BRACKETED.sub("", wording) if _PAIRED.search(wording) else wording
    bracketed = re.search(r"(?i)\((asset|liabilit)\w*\)", label)
    named = set(re.findall("asset|liabilit", wording.lower()))
    if bracketed and len(named) == 1 and claimed.number > 0:
        return replace(given, number=-given.number if bracketed[1].lower() in named else given.number)
    swing = re.search(r"\b(?:from|to|against|versus) an? [^,]*$", wording)
    says = _side(swing[0] if swing else "", _PROFIT, _LOSS) or _side(wording, _PROFIT, _LOSS)
    usual, other = (
        _side(_BRACKETED.sub("", label), _GOOD, _BAD),
        _side(" ".join(_BRACKETED.findall(label)), _GOOD, _BAD),
    )
    if other and usual != other and (side := says or _side(wording, _GOOD, _BAD)):
        number = given.number * side * -other
        return replace(given, number=given.number if claimed.number < 0 and side < 0 else number)
    if re.search(r"(?i)\bgains?\b.* / .*\badjustments\b", fact.line.wording) and says > 0:
        # A reconciliation deducts a gain.
        return replace(given, number=size)
    # In "Equity (deficit)" the bracketed word is for bracketed figures only.
    labelled = _side(_PAIRED.sub("", label), _PROFIT, _LOSS)
    if says < 0 < labelled:
        number = given.number if claimed.number < 0 else -given.number
    elif labelled < 0 < says:
        number = -size
    elif says < 0 == labelled and given.number > 0 and _may_be_either(fact):
        number = given.number if claimed.number < 0 else -given.number
    elif labelled < 0 or says < 0:
        number = -size if claimed.number < 0 else size
    else:
        number = size if is_outflow(fact) and claimed.number > 0 else given.number
    return replace(given, number=number)


def _may_be_either(fact: Fact) -> bool:
    """A row such as "EBITDA" or "Free cash flow" is a loss or an outflow only if it is negative."""
    wording = fact.line.wording
    return fact.line.setting.is_table and not (_BAD.search(wording) or _OUTFLOW.search(wording))


def is_outflow(fact: Fact) -> bool:
    """Whether brackets only mark a deduction, so that people speak of the figure by its size."""
    if fact.quantity.unit == "%" and re.search(r"(?i)\b(?:margin|rate)\b", fact.line.wording):
        return False
    label = _BRACKETED.sub("", fact.line.wording)
    own = label.partition(" / ")[0]
    if _side(own, _PROFIT, _LOSS) > 0 or re.search(r"(?i)\b(?:changes? in|cash flows?|activities)\b", own):
        return bool(re.match(r"(?i)less\b", own) or (_LOSS.search(own) and not _PROFIT.search(own)))
    if re.search(r"(?i)\b(?:changes? in|increase)", label) and not re.search(
        r"(?i)\bpa(?:id|yments?)\b", own
    ):
        return False
    return bool(
        _OUTFLOW.search(re.sub(r"(?i)investing|deferred tax assets?", "", label)) or _LOSS.search(own)
    )


def is_loss(fact: Fact) -> bool:
    return _side(fact.line.wording.partition(" / ")[0], _PROFIT, _LOSS) < 0


def speaks_of_size(wording: str) -> bool:
    """A loss that "rose" became larger."""
    return _side(wording, _PROFIT, _LOSS) < 0


@lru_cache(maxsize=4096)
def _side(text: str, good: re.Pattern[str], bad: re.Pattern[str]) -> int:
    return bool(good.search(text)) - bool(bad.search(text))
