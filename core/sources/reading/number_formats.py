"""What a spreadsheet's or a chart's number format says about a value: its percent, scale and currency."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|(General|.)', re.IGNORECASE)
_CURRENCY = re.compile(
    r"(?:US|[ACSR]|HK|NZ)?\$|[€£¥₹₩]|\b(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|SEK|NOK|DKK)\b"
)
_CODES = {"€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "US$": "USD", "A$": "AUD", "C$": "CAD"}
_CODES |= {"S$": "SGD", "R$": "BRL", "HK$": "HKD", "NZ$": "NZD"}
_POWERS = {
    word: power
    for power, words in {3: "k thousand tsd", 6: "m mm mn mio million", 9: "b bn mrd billion"}.items()
    for word in words.split()
}


class NumberFormat(NamedTuple):
    percent: bool = False
    """It shows 0.25 as 25%."""
    shift: int = 0
    """How many digits it drops: 6 where 412,600,000 shows as 412.6."""
    power: int = 0
    """What a word beside the number stands for: 6 for "M"."""
    unit: str = ""
    """As `Fact.unit` names it."""
    hidden: bool = False

    def displayed(self, value: float) -> float:
        """The number that is shown, before rounding."""
        return shifted(value, 2 * self.percent - self.shift)


PLAIN = NumberFormat()
HIDDEN = NumberFormat(hidden=True)


def shifted(value: float, digits: int) -> float:
    return float(Decimal(f"{value:.14g}").scaleb(digits))


@lru_cache(maxsize=4096)
def number_format(code: str) -> NumberFormat:
    """Read from the code's first section, which is for positive numbers."""
    sections: list[tuple[list[str], list[str]]] = [([], [])]
    for quoted, escaped, currency, bare in _TOKEN.findall(code):
        pattern, literal = sections[-1]
        if bare == ";":
            sections.append(([], []))
        elif bare and (bare in "0#?.,%" or len(bare) > 1):
            pattern.append(bare)
            literal.append(" ")
        else:
            literal.append(quoted or escaped or currency or bare)
    digits, words = map("".join, sections[0])
    if not digits:
        return HIDDEN if len(sections) > 1 and not words else PLAIN
    unit = _CURRENCY.search(words)
    rest = _CURRENCY.sub("", words).strip(" ()+-.").lower()
    shift = 3 * len(re.findall(",(?=,*(?:\\.[0#?]*)?,*%?$)", digits))
    # Each size has its own scale in "[>=1000000]0.0,,\M;0.0,\K", and the value is the whole amount.
    is_stepped = bool(re.search(r"\[[<>=]", code))
    return NumberFormat(
        percent="%" in digits,
        shift=0 if is_stepped else shift,
        # With no currency and no digits dropped, "m" and "mm" may be lengths.
        power=0
        if is_stepped or (rest in ("m", "mm") and rest in words and not (unit or shift))
        else _POWERS.get(rest, 0),
        unit=_CODES.get(unit[0], unit[0]) if unit else rest if rest in ("x", "%") else "",
    )
