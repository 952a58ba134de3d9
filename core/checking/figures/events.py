"""Notices when a claim gives the source's figure to another event: sold for bought, jobs added for lost."""

import re

from core.checking.figures.facts import Fact, Statement
from core.checking.figures.subjects import outside
from core.checking.figures.words import keys, telling, words

_GAINED = r"add(?:ed|s|ing|itions?)|hir(?:ed|es|ing)|recruit\w+|gain(?:ed|s)|creat(?:ed|ion)|new"
_LOST = r"lost|los(?:ses|ing)|shed|cuts?|la(?:id|y)[ -]?offs?|eliminat\w+|dismiss\w+|redundan\w+"
_OPPOSITES = [
    (re.compile(rf"(?i)\b(?:{one})\b"), re.compile(rf"(?i)\b(?:{other})\b"))
    for one, other in (
        (_GAINED, _LOST),
        (r"bought|buy(?:s|ing)?|acqui\w+|(?:re)?purchas\w+", r"sold|sell|divest\w+|dispos\w+"),
        (
            r"bought back|buybacks?|repurchas\w+|redeem\w+|repa(?:id|y\w*)|retired",
            r"issu(?:ed|ance)|borrowed",
        ),
        (r"paid|pays", r"received|receives|collected"),
        (r"lent|loaned", r"borrowed"),
        (r"opened|openings", r"closed|closures|shut\w*"),
        (r"import(?:s|ed)?", r"export(?:s|ed)?"),
        (r"above(?= the)", r"below(?= the)"),
        (r"new|added", r"(?:bring|tak)ing (?:the|its) total"),
        (r"won|wins?", r"lost"),
        (r"fair values?", r"notional|(?:carrying|face|book) (?:value|amount)s?"),
        (r"pre-?tax|before tax", r"(?:after|post)[ -]tax|net of tax"),
        (r"fixed", r"variable|floating"),
        (r"sav(?:es?|ed|ings?)", r"spen(?:ds?|t|ding)|pays|paid|costs"),
        (r"reached|met|achieved|beat|passed", r"missed|failed"),
        (r"began|started|beginning|start", r"ended|finished|end"),
        (
            r"approv\w+|support(?:ed)?|agreed?|favou?r(?:ed)?",
            r"disapprov\w+|oppos(?:ed?)|disagreed?|rejected",
        ),
    )
]
_WAYS = {1: rf"{_GAINED}|open\w+", -1: rf"{_LOST}|clos\w+|shut"}
_MAY_HAPPEN = re.compile(
    r"\b(?:could|might|may|seek(?:s|ing)|sought|potential\w*|possibl\w+|risks?(?= of| up))\b"
)
_PRICE = re.compile(r"\b(?:sold|acquired|bought|purchased|divested)\b[^,¤]* for +(?:¤(?!¤)|in ¤)")
_PRICED = re.compile(
    r"\bfor +(?:¤(?!¤)|(?:in|of) )"
    r"|\b(?:price|consideration|proceeds|paid|pay|valu\w+|worth|cost|spent|used)\b"
    r"|purchased|sold +(?:¤|of)"
)
_PERMITTED = re.compile(r"\b(?:authori[sz]\w+|available|undrawn|unused|enabl\w+|permit\w*|capacity)\b")
_DONE = re.compile(r"\b(?:repurchased|bought|borrowed|drew|drawn|spent|outstanding)\b")
_CUMULATIVE = re.compile(r"(?i)\b(?:since|to date|cumulative\w*)\b")
_NEGATION = re.compile(r"(?i)\b(?:not(?! only)|never|cannot|no longer|\w+n['’]t)\b([^,;]*)")
_DEAL = re.compile(
    r"(?P<name>[A-Z]\w+) (?:has |had |will |(?:agreed|plans|offered) to )?"
    r"(?P<verb>acquire|buy|sell|pay|sold|bought|acquired|paid|repaid|lent|owes|owns|sued|fined) "
)
_COMES_OR_GOES = re.compile(
    r"\b(?:(?P<up>added|hired|recruited|gained|opened)|closed|lost|laid off|cut|eliminated)\s+¤"
)


def another_event(said: Statement, fact: Fact) -> bool:
    claimed, given = said.wording, fact.line.wording
    # "Hired 900 employees" is not the row "Employees".
    moved = arrivals(said)
    if moved and fact.kind == "level" and not re.search(rf"(?i)\b(?:{_WAYS[moved]})\b", given):
        return True
    if fact.line.setting.is_table:
        return False
    if _MAY_HAPPEN.search(given) and not (_MAY_HAPPEN.search(claimed) or said.basis):
        return True
    if (
        said.kind == "level"
        and said.direction * fact.direction < 0
        and not re.search("improv|wors|deterior", claimed + given)
    ):
        return True
    if _of_another_whole(said, fact) or _denies(claimed, given) or _denies(given, claimed):
        return True
    if _swaps_parties(claimed, given) or _unprefixed(claimed, given) or _unprefixed(given, claimed):
        return True
    if _PRICE.search(claimed) and not _PRICED.search(given):
        return True
    if _PERMITTED.search(given) and _DONE.search(claimed) and not _PERMITTED.search(claimed):
        return True
    if _CUMULATIVE.search(given) and said.period and said.period.length and not _CUMULATIVE.search(claimed):
        return True
    return any(_side(claimed, *pair) * _side(given, *pair) < 0 for pair in _OPPOSITES)


def arrivals(said: Statement) -> int:
    """1 if it counts things that came, as in "added 40 stores", and -1 if things that went."""
    verb = _COMES_OR_GOES.search(said.wording) if said.counted and said.kind == "level" else None
    return 0 if not verb else 1 if verb["up"] else -1


def _of_another_whole(said: Statement, fact: Fact) -> bool:
    """ "5% of the day shift" is not "5% of the night shift"."""
    if not said.kind == fact.kind == "share":
        return False
    given = telling(fact.line.labels[0])
    lacking = outside(telling(said.other), keys(given) | fact.line.setting.entity | fact.line.setting.context)
    unsaid = outside(given, keys(said.subject, said.other, said.lead))
    return any(word.stem != "net" for word in lacking) and any(
        not w.text.endswith(("net", "ed")) for w in unsaid
    )


def _denies(text: str, other: str) -> bool:
    denial = _NEGATION.search(text)
    if not denial or _NEGATION.search(other):
        return False
    return bool(keys(words(denial[1])[:2]) & keys(words(other)))


def _unprefixed(text: str, other: str) -> bool:
    """Whether one says "undeveloped" and the other only "developed"."""
    ours, theirs = (set(re.findall(r"\w+", t.lower().replace("non-", "non"))) for t in (text, other))
    return any(re.sub("^(?:un|non|dis)(?=.{4})", "", word) in theirs - ours for word in ours - theirs)


def _swaps_parties(claimed: str, given: str) -> bool:
    """Whether the claim's seller, buyer or payer is the other party in the source."""
    deal = _DEAL.search(claimed)
    if not deal:
        return False
    before, _, after = given.partition(f" {deal['verb']} ")
    return deal["name"] not in before and deal["name"] in re.split(r"\bby\b", after)[0]


def _side(text: str, one: re.Pattern[str], other: re.Pattern[str]) -> int:
    return bool(one.search(text)) - bool(other.search(text))
