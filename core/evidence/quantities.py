"""Finds the quantities in a text, each with its sign, scale, unit, precision and hedge."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from text_to_num import text2num  # type: ignore[import-untyped]

from core.evidence import units
from core.evidence.units import one_of

Hedge = Literal["", "about", "nearly", "over", "under"]


@dataclass(frozen=True)
class Quantity:
    number: float
    """As printed, with its sign and before scaling."""
    step: float = 1
    """The value of its last digit: 0.1 for "4.6"."""
    scale: float | None = None
    unit: str = ""
    hedge: Hedge = ""
    upper: float | None = None
    """For a range, its other end."""
    text: str = ""
    digits: str = ""
    start: int = 0
    end: int = 0

    @property
    def value(self) -> float:
        return self.number * (self.scale or 1)


# After these, "up to" says where a figure went and sets no limit.
_GOES_UP = (
    ", went added adds was were moved edged ticked crept inched shot nudged drifted trended stepped built"
)
_HEDGES: dict[Hedge, str] = {
    "about": r"about|around|approximately|approx\.?|roughly|some|circa|c\.|close to|an estimated|near|~|≈",
    "nearly": r"nearly|almost|just (?:under|below|short of|shy of)",
    "over": r"(?:just |well |slightly )?(?:over|above|more than|greater than)|in excess of|at least"
    r"|upwards of"
    r"|north of|exceed(?:s|ed|ing)?|topp(?:ed|ing)|(?:sur)?pass(?:ed|ing)|crossed|no (?:less|fewer) than|>|≥",
    "under": r"(?:well |slightly )?(?:under|below|less than|fewer than|(?:fell |falls )?short of)|at most"
    r"|no more than|as (?:much|many) as"
    rf"|{''.join(f'(?<!{verb} )' for verb in _GOES_UP.split())}up to|<|≤",
}
_HEDGE = re.compile(
    rf"(?<!\w)(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _HEDGES.items())})"
    r"(?:(?<=crossed) the)?\s*$",
    re.IGNORECASE,
)
_OR_MORE = re.compile(r"\+(?!\d)|\s+or (?:more|higher|(less|fewer|lower))\b")
_NUMERALS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen"
    "|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_MULTIPLES = {"twice": 2, "double": 2, "triple": 3}
_GROWTH = {"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "quintupled": 5, "halved": 0.5}
_OF_HALVING: dict[Hedge, Hedge] = {"over": "under", "under": "over", "nearly": "about"}
_SIGNS = one_of(units.CURRENCY_SIGNS)
_QUANTITY = re.compile(
    rf"""(?<![\w.,/:])
    (?P<open>\()?(?P<minus>(?<![\w%)])[-−–+](?=\S)|(?i:minus|negative)\s)?
    (?:(?P<currency>{_SIGNS})\s*)?(?P<open2>\(\s?)?(?P<minus2>(?<=[^\w%)\s])[-−–]|(?<=[A-Z]\s)[-−])?
    (?:(?P<digits>\d{{1,3}}(?:[\u00a0\u202f\u2009'’]\d{{3}})+(?:[.,]\d+)?
        |(?<!\d\s)\d{{1,3}}(?:\ \d{{3}})+(?:,\d{{1,2}})?(?![\d%]|[.,]\d)
        |\d+(?:[.,]\d+)*|\.\d+)(?P<vulgar>[¼½¾])?
      |(?i:(?P<part>(?:(?:an?|one|two|three|four|nine)[\s-])?(?:{"|".join(_FRACTIONS)})s?)
          \b(?![\s-]part|\san?\s[mb]illion)
        |(?P<spelled>(?:(?:{_NUMERALS}|an?(?=\s(?:hundred|thousand|[mb]illion|dozen)))\b(?!-fold))
            (?:[\s-](?:{_NUMERALS})\b|\shundred(?:\sand(?=\s(?:{_NUMERALS})))?)*)(?P<dozen>\sdozen)?
        |(?P<half>half\san?)(?=\s[mb]illion)
        |(?P<multiple>{"|".join(_MULTIPLES)})(?=\s(?:the|that|as|its)\b)
        |(?P<fold>{_NUMERALS})-?fold
        |(?P<growth>{"|".join(_GROWTH)})))
    (?P<close>\s?\))?
    (?:[\s-]?(?P<scale>(?i:{one_of(units.SCALE_WORDS)}))\b|(?P<gap>\s)?(?P<letter>(?i:mm|[kmbt]))(?![\w/²&]))?
    (?:[\s-]?(?P<unit>(?i:{one_of([*units.UNIT_WORDS, *units.HUNDREDTHS, *units.CURRENCY_WORDS])}))(?!\w)
      |(?<=\d)(?<!720)(?<!1080)(?P<pence>[pc])\b(?!\.[am]\b)
      |\s?(?P<currency2>{_SIGNS})(?!\s?\(?\d|\w))?
    (?P<close2>\))?""",
    re.VERBOSE,
)
_JOINED = re.compile(r"\w|:\d|/\d|-[A-Z]\b|['’]s\b")
_NAME_BEFORE = re.compile(r"(?:(?<![\w&])([A-Z][\w&]*)\.?[ \u00a0]|[A-Za-z]-|#|§\s?|\[\^?)$")
_NOT_A_NAME = re.compile(
    r"(?i)about|a(?:n|t|nd|ll|fter|round|lmost|pproximately|nother|mong)?|b(?:y|etween|ut)|f(?:or|rom)|in"
    r"|just"
    r"|nearly|o(?:f|n|nly|ver)|roughly|some|th(?:e|ese|ose)|to(?:tal)?|u(?:p|nder)|with(?:in)?|its"
    r"|\w+(?:ed|ing)"
)
_REFERENCE = re.compile(r"(?i)\b(?:note|item|page|p\.|section|table|figure|chapter|no\.|number|version)\s$")
_COUNTED = re.compile(r"\s(?:people|men|women|children|staff|[a-z]{2,}s)\b(?<!was)(?<!has)")
_FROM = re.compile(r"(?i)(?:(?P<range>between|rang\w+ (?:from|of)|var(?:y|ie)\w* from)|from)\s+$")
_NEGATIVE_AFTER = re.compile(r" negative(?=[.,;)]|$| (?:in|for|at|during|versus|against|compared)\b)")
_POINTS = re.compile(r"[ -]points?\b")
_RATE = re.compile(
    r"(?i)\b(?:margins? (?!of)|market share|(?:rates?|ratio|rose|fell|\w+creased|widened|narrowed)\b)"
)
_OF_A_BOND = re.compile(
    r"(?i) (?:(?:senior|convertible|subordinated|(?:un)?secured) )*(?:notes|bonds|debentures)\b"
)
_PLAIN = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){0,4}|0)(?:\.[0-9]{1,9})?"
_USUAL_CELL = re.compile(rf"(?P<dollar>\$?)(?:(?P<digits>{_PLAIN})|\((?P<negative>{_PLAIN})\))")
_DASH = re.compile(r"\s?[-–—]\s?")


def quantities(text: str, decimal_comma: bool = False) -> list[Quantity]:
    """In reading order. Mask dates first: this stage takes a year for a number like any other."""
    found: list[Quantity] = []
    for match in _QUANTITY.finditer(text):
        quantity = _quantity(match, decimal_comma)
        if quantity is None or _is_a_name(text, match, quantity):
            continue
        if found and (span := _range(text, found[-1], quantity)):
            found[-1] = span
            continue
        if found and re.fullmatch(r" (?:to|and|or) ", text[found[-1].end : quantity.start]):
            found[-1] = _sharing_units(found[-1], quantity)
        found.append(_hedged(text, quantity))
    return found


@lru_cache(maxsize=4096)
def cell_quantity(cell: str, decimal_comma: bool = False) -> Quantity | None:
    """The number in a table's cell, if a number is all that the cell holds."""
    if not decimal_comma and (usual := _USUAL_CELL.fullmatch(cell)):
        # Nine cells in ten, read several times faster.
        digits = usual["digits"] or usual["negative"]
        number = float(digits.replace(",", "")) * (-1 if usual["negative"] else 1)
        step = 10.0 ** -len(digits.partition(".")[2])
        return Quantity(number, step, unit=usual["dollar"], text=cell, digits=digits, end=len(cell))
    plain = re.sub(
        r"(?<=[\d%)])(?:\s*(?:\(\w\d?\),?|\[\w+\]|[*†‡]))+$|\*\*|(?<=[($€£−-])\s+", "", cell.strip()
    )
    plain = re.sub(r"(?<=[\d%]) (?=[-–][\d$])", "", plain)
    # After a large number, "p" marks it as provisional.
    plain = re.sub(r"\s+(?=[)%])|(?<=,\d{3})p$", "", plain)
    if re.fullmatch(r"-?\d(?:\.\d+)?[eE][-+]?\d{1,2}", plain):
        plain = f"{float(plain):f}"
    bracketed = plain.startswith("(")
    plain = plain.removeprefix("(").replace(")", "") if bracketed else plain
    found = quantities(plain, decimal_comma) if any(map(str.isdigit, plain)) else []
    if len(found) != 1 or found[0].start > 0 or plain[found[0].end :].strip(" p)"):
        return None
    number = -abs(found[0].number) if bracketed else found[0].number
    digits = found[0].digits if found[0].digits in cell else cell.strip()
    return replace(found[0], number=number, text=cell.strip(), digits=digits)


def uses_decimal_comma(text: str) -> bool:
    """Whether "1.234" means a thousand and more here, going by the numbers that can be read only one way."""
    numbers = " ".join(re.findall(r"[0-9.,]{3,}", text))
    commas = re.findall(r"(?<![\d.,])\d+(?:\.\d{3})*,\d{1,2}(?![\d,])|\d\.\d{3}\.\d{3}", numbers)
    points = re.findall(r"(?<![\d.,])\d+(?:,\d{3})*\.\d{1,2}(?![\d.])|\d,\d{3},\d{3}", numbers)
    return len(commas) > len(points)


def _number(digits: str, decimal_comma: bool) -> tuple[float, float] | None:
    digits = re.sub(r"[\s'’]", "", digits)
    english = re.fullmatch(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?", digits)
    continental = re.fullmatch(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?", digits)
    if len(digits) > 40 or not (english or continental):
        return None
    if continental and (decimal_comma or not english):
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.replace(",", "")
    return float(digits), 10.0 ** -len(digits.partition(".")[2])


def _spelled(words: str) -> int | None:
    try:
        return int(text2num(re.sub(r"^an?\b", "one", words.lower()), "en"))
    except ValueError:
        return None


def _bare(match: re.Match[str], decimal_comma: bool) -> Quantity | None:
    if match["digits"]:
        read = _number(match["digits"], decimal_comma)
        if read and match["vulgar"]:
            return Quantity(read[0] + unicodedata.numeric(match["vulgar"]), 0.01)
        return Quantity(*read) if read else None
    if match["part"]:
        return _fraction(match)
    if match["half"]:
        return Quantity(0.5, 0.1)
    if match["multiple"]:
        return Quantity(_MULTIPLES[match["multiple"].lower()], 0.3, unit="x")
    if match["fold"]:
        return Quantity(_spelled(match["fold"]) or 0, unit="x")
    if match["growth"]:
        times = _GROWTH[match["growth"].lower()]
        return Quantity(times, times / 8, unit="x")
    number = _spelled(match["spelled"])
    # "One of the largest" counts nothing.
    if number is None or (number == 1 and not (match["scale"] or match["unit"] or match["dozen"])):
        return None
    return Quantity(number * (12 if match["dozen"] else 1))


def _fraction(match: re.Match[str]) -> Quantity | None:
    """ "A third of sales", "by half" and "half a point" are figures. "A quarter" alone is not."""
    *count, part = re.split(r"[\s-]", match["part"].lower())
    if not count and part != "half":
        return None
    size = ((_spelled(count[0]) if count else 1) or 1) / _FRACTIONS[part.rstrip("s")]
    before, after = match.string[max(0, match.start() - 20) : match.start()], match.string[match.end() :][:30]
    if re.match(r"(?: (?:of )?a)?[ -](?:percentage[ -])?point", after):
        return Quantity(size, 0.05, unit="pp")
    by = re.search(r"\bby (?:\w+ ){0,2}$", before)
    if after.startswith(" to "):
        by = by or re.search(r"\b(?:rose|fell|grew|up|down) $", before)
    return Quantity(100 * size, 5, unit="%") if by or re.match(r"\s+of\b", after) else None


def _quantity(match: re.Match[str], decimal_comma: bool) -> Quantity | None:
    bare = _bare(match, decimal_comma)
    if bare is None:
        return None
    opened = match["open"] or match["open2"]
    aside = match["open"] and not match["open2"] and not (match["close"] and match.end("close") < match.end())
    # In prose "(5%)" is an aside, while "$(5)" and "(5)%" are negative.
    bracketed = bool(opened and (match["close"] or match["close2"]) and not aside)
    start = match.start() + bool(match["open"] and not bracketed)
    end = match.end() - bool(match["close2"] and (not bracketed or match["close"]))
    if match["close"] and not bracketed:
        scale, unit, end = None, _currency(match["currency"]), match.start("close")
    else:
        scale, unit = _scale_and_unit(match)
    negative = bracketed or match["minus2"] or (match["minus"] or "+") != "+"
    negative = negative or _NEGATIVE_AFTER.match(match.string, end)
    points = not (unit or scale) and bare.number < 50 and _POINTS.match(match.string, end)
    if points and _RATE.search(match.string):
        unit, end = "pp", points.end()
    text = match.string[start:end]
    number = -bare.number if negative else bare.number
    digits = match["digits"] or text
    return Quantity(number, bare.step, scale, unit or bare.unit, "", None, text, digits, start, end)


def _currency(sign: str | None) -> str:
    return units.CURRENCY_SIGNS.get(re.sub(r"[\s-]+", " ", sign or ""), "")


def _scale_and_unit(match: re.Match[str]) -> tuple[float | None, str]:
    unit = _currency(match["currency"] or match["currency2"])
    word = {"p": "pence", "c": "cents"}.get(match["pence"]) or re.sub(
        r"[\s-]+", " ", (match["unit"] or "").lower()
    )
    scale = units.SCALES[units.SCALE_WORDS[match["scale"].lower()]] if match["scale"] else None
    if letter := match["letter"]:
        money = unit or word in units.CURRENCY_WORDS
        if not money and (letter == "mm" or (letter == "m" and match["gap"])):
            return None, letter
        if money or not match["gap"]:
            scale = units.SCALES[units.SCALE_LETTERS[letter.lower()]]
    if word in units.HUNDREDTHS:
        return 0.01, units.HUNDREDTHS[word]
    return scale, units.CURRENCY_WORDS.get(word) or unit or units.UNIT_WORDS.get(word, "")


def _is_a_name(text: str, match: re.Match[str], quantity: Quantity) -> bool:
    """Digits in "Super Bowl 50", "10-K", "COVID-19", "3M", "19th", "Note 7" and "5% notes" count nothing."""
    if _JOINED.match(text, quantity.end) and quantity.text[-1].isalnum():
        return True
    if quantity.unit:
        return quantity.unit == "%" and bool(_OF_A_BOND.match(text, quantity.end))
    if (
        not quantity.scale
        and re.fullmatch(r"\(\d\)", text[max(0, quantity.start - 1) : quantity.end + 1])
        and quantity.start > 1
    ):
        return True
    before = text[max(0, quantity.start - 30) : quantity.start]
    if match["spelled"]:
        the_two = re.search(r"(?i)\b(?:the|these|those|both|all)\s$", before)
        return bool(the_two or (quantity.text[0].isupper() and re.search(r"\w\s$", before)))
    if quantity.scale:
        return bool(re.fullmatch(r"\d[A-Z]|10-?K|401k", quantity.text))
    if _REFERENCE.search(before):
        return True
    name = _NAME_BEFORE.search(before)
    if not name or "," in quantity.digits or _NOT_A_NAME.fullmatch(name[1] or "-"):
        return False
    opens_sentence = name[1] and quantity.start == len(name[0])
    return not (opens_sentence and _COUNTED.match(text, quantity.end)) and not _is_a_score(text, quantity)


def _is_a_score(text: str, quantity: Quantity) -> bool:
    return bool(re.match(r"[-–]\d", text[quantity.end : quantity.end + 2]))


def _sharing_units(first: Quantity, second: Quantity) -> Quantity:
    """In "from 5 to 7 million" the scale is printed once for both."""
    if (
        first.scale
        or first.unit not in ("", second.unit)
        or not 0.02 < abs(first.number / (second.number or 1)) < 50
    ):
        return first
    return replace(first, scale=second.scale, unit=second.unit)


def _range(text: str, low: Quantity, high: Quantity) -> Quantity | None:
    between = text[low.end : high.start]
    before = text[max(0, low.start - 24) : low.start]
    opener = _FROM.search(before)
    joined = (
        _DASH.fullmatch(between)
        or (between == " to " and (not opener or opener["range"]) and _alike(low, high, before))
        or (between == " and " and opener and opener["range"])
    )
    if not joined or low.upper is not None or (low.unit and high.unit and low.unit != high.unit):
        return None
    scale = low.scale or high.scale
    upper = high.number * (high.scale or scale or 1) / (scale or 1)
    span = text[low.start : high.end]
    step = min(low.step, high.step)
    return replace(
        low, step=step, scale=scale, unit=low.unit or high.unit, upper=upper, text=span, end=high.end
    )


def _alike(low: Quantity, high: Quantity, before: str) -> bool:
    """ "Rose $2 million to $30 million" is a change and a level; "$28 to $30 million" is a range."""
    if not (low.scale or low.unit == "%") and (high.scale or high.unit != low.unit):
        return low.number < high.number and not re.search(r"\b(?:by|rose|fell|\w+creased)\s$", before)
    moved = re.search(
        r"(?i)\b(?:by|up|down|rose|fell|grew|\w+(?<!expect)(?<!project)ed|\w+crease of)\s(?:\w+ly\s)?$",
        before,
    )
    return not moved and low.unit == high.unit and low.value < high.value <= 3 * low.value


def _hedged(text: str, quantity: Quantity) -> Quantity:
    if more := _OR_MORE.match(text, quantity.end):
        return replace(quantity, hedge="under" if more[1] else "over")
    hedge = _HEDGE.search(text, max(0, quantity.start - 26), quantity.start)
    if not hedge:
        return quantity
    name = next(name for name in _HEDGES if hedge[name])
    if quantity.digits == "halved":
        name = _OF_HALVING.get(name, name)
    return replace(quantity, hedge=name, start=hedge.start(), text=text[hedge.start() : quantity.end])
