"""Which company of the SEC's ticker list a name means.

Most of the world's companies are not on the list, so the nearest name is often another company: Tencent
is not Tencent Music, and BYD is not Boyd Gaming, whose ticker it is. Short of certainty, the caller is
given the candidates.
"""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field, field_validator

from core.schemas.errors import SourceFailed
from core.sources.data.replies import plain_words

# The list runs from the largest company down. Only these are known by a part of their name.
WELL_KNOWN = 500
# Shorter tickers are often the initials of a company that is listed elsewhere.
DISTINCT_TICKER = 4
MOST_CANDIDATES = 6

_FOREIGN_FORMS = {"plc", "sa", "nv", "ag", "se", "as"}
_FORMS = _FOREIGN_FORMS.union(
    (
        "the",
        "and",
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "company",
        "ltd",
        "limited",
        "llc",
        "lp",
    )
)
_PARENTS = {"holding", "holdings", "group"}
_MARKED_TICKER = re.compile(r"(?:\$|\b(?:nyse|nasdaq|ticker) ?: ?)([a-z][a-z.-]*)", re.I)


class Company(BaseModel):
    cik: int = Field(alias="cik_str")
    ticker: str
    title: str

    @field_validator("title")
    @classmethod
    def _without_state(cls, title: str) -> str:
        """EDGAR appends marks such as "/DE/" and "/NEW"."""
        return re.sub(r"(?: ?[/\\] ?[A-Za-z]{0,3})+$", "", title)


def name_words(name: str) -> list[str]:
    """The words of a name, without its legal form."""
    return [word for word in plain_words(re.sub(r"[. ]com\b", " ", name.lower())) if word not in _FORMS]


def company_named(typed: str, listed: Sequence[Company]) -> Company:
    """The one company that `typed` can mean. Raises SourceFailed, with any candidates, otherwise."""
    typed = typed.strip()
    marked = _MARKED_TICKER.search(typed)
    ticker = (marked[1] if marked else typed).upper().replace(".", "-")
    by_ticker = [company for company in listed if company.ticker == ticker]
    similar = [] if marked else _similar(typed, listed)
    certain = by_ticker if marked else _certain(typed, by_ticker, similar, listed[:WELL_KNOWN])
    if len(_distinct(certain)) == 1:
        return certain[0]
    if candidates := _distinct([*certain, *similar, *by_ticker])[:MOST_CANDIDATES]:
        options = "; ".join(f"{company.title} (${company.ticker})" for company in candidates)
        raise SourceFailed(
            f'Cannot tell which company "{typed[:80]}" is, and it may not file with the SEC at all. '
            f"If it is one of these, give its ticker with the $: {options}."
        )
    raise SourceFailed(f'SEC EDGAR lists no company called "{typed[:80]}". Give its ticker or legal name.')


def _similar(typed: str, listed: Sequence[Company]) -> list[Company]:
    """The companies whose names hold every word that was typed."""
    words = name_words(typed)
    named = ((company, name_words(company.title)) for company in listed if words)
    return [company for company, name in named if set(words) <= set(name) or "".join(words) == "".join(name)]


def _certain(
    typed: str, by_ticker: list[Company], similar: list[Company], largest: Sequence[Company]
) -> list[Company]:
    """Each company that `typed` would surely mean if it were the only one."""
    words, form = name_words(typed), _FOREIGN_FORMS.intersection(plain_words(typed))
    if in_full := [company for company in similar if plain_words(company.title) == plain_words(typed)]:
        return in_full
    known = {company.cik for company in largest}
    named = [
        company
        for company in similar
        if form <= set(plain_words(company.title))
        and (_is_whole_name(words, company) or (company.cik in known and _goes_by(words, company)))
    ]
    if any(company.cik in known for company in similar):
        # "Delta" is the whole name of a small company, but hardly means it.
        named = [company for company in named if company.cik in known]
    if typed.isupper():
        return named + [c for c in by_ticker if c.cik in known or len(typed) >= DISTINCT_TICKER]
    return named or [company for company in by_ticker if company.cik in known and typed.islower()]


def _is_whole_name(words: list[str], company: Company) -> bool:
    """In any order, since EDGAR files Charles Schwab as "SCHWAB CHARLES CORP"."""
    name = name_words(company.title)
    return "".join(words) == "".join(name) or set(name) - set(words) <= _PARENTS


def _goes_by(words: list[str], company: Company) -> bool:
    """Whether its ticker is spelt from these words alone, as VZ from Verizon, but not TME from Tencent."""
    letters = iter("".join(words).upper())
    return all(letter in letters for letter in company.ticker.partition("-")[0])


def _distinct(companies: Iterable[Company]) -> list[Company]:
    """Each company under its first ticker."""
    first: dict[int, Company] = {}
    for company in companies:
        first.setdefault(company.cik, company)
    return list(first.values())
