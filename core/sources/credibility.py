"""How far a source can be trusted, and why. Only the address counts: a page can say anything of itself."""

import re

from core.schemas.evidence import Credibility, Source
from core.sources.http.addresses import site_of, within

START = 0.45
DATED = 0.1
CORROBORATION = (0.0, 0.1, 0.15, 0.2)
CORROBORATED = re.compile(r"Corroborated by (\d+)")

GOVERNMENT = re.compile(
    r"(^|\.)(gov|mil|int|gov\.(uk|au|in|cn|sg|br|za|ie|it|pl|hk|tw|il|tr|ae|sa|ng|my|ph|pt|gr|co)"
    r"|go\.(jp|kr|id|th|ke)|gob\.(es|mx|ar|cl|pe)|gouv\.fr|govt\.nz|gv\.at)$"
)
UNIVERSITY = re.compile(r"\.(edu|edu\.(au|cn|sg|hk|tw|in|br|mx)|ac\.(uk|jp|kr|in|nz|za|at|il))$")
INVESTOR_RELATIONS = re.compile(r"^(ir|investors?|investorrelations)\.[^.]+\.")
OFFICIAL = (
    "admin.ch bankofengland.co.uk bis.org boj.or.jp bund.de bundesbank.de canada.ca destatis.de europa.eu "
    "gc.ca iea.org ilo.org imf.org insee.fr newyorkfed.org oecd.org stlouisfed.org un.org worldbank.org "
    "wto.org"
)
JOURNALS = (
    "acm.org bmj.com cell.com ieee.org jamanetwork.com jstor.org nature.com nber.org nejm.org pnas.org "
    "science.org sciencedirect.com springer.com thelancet.com wiley.com"
)
NEWSROOMS = (
    "afp.com apnews.com bbc.co.uk bbc.com bloomberg.com cnbc.com economist.com ft.com handelsblatt.com "
    "lemonde.fr nikkei.com npr.org nytimes.com reuters.com theguardian.com washingtonpost.com wsj.com"
)
OPEN_TO_ALL = (
    "blogspot.com facebook.com github.io instagram.com linkedin.com medium.com pinterest.com quora.com "
    "reddit.com substack.com tiktok.com tumblr.com twitter.com wordpress.com x.com youtube.com"
)
ENCYCLOPEDIA = (0.1, "Encyclopedia: a secondary source")


def standing(url: str) -> tuple[float, str]:
    """What the publisher adds to a score, and the reason."""
    site = site_of(url)
    if within(url, ["sec.gov"]):
        return 0.4, "Primary source: filed with or published by the SEC"
    if GOVERNMENT.search(site) or within(url, OFFICIAL.split()):
        return 0.35, "Official source: a government or an international body"
    if within(url, OPEN_TO_ALL.split()):
        return -0.2, "A site where anyone can publish"
    if UNIVERSITY.search(site) or within(url, JOURNALS.split()):
        return 0.25, "A university or a scholarly publisher"
    if within(url, NEWSROOMS.split()):
        return 0.2, "An established newsroom"
    if INVESTOR_RELATIONS.search(site):
        return 0.1, "Appears to be a company's own investor site"
    if within(url, ["wikipedia.org", "britannica.com"]):
        return ENCYCLOPEDIA
    return 0, "Not known as a primary or official source"


def rated(source: Source) -> Source:
    """A source from the web, with its credibility."""
    weight, publisher = ENCYCLOPEDIA if source.kind == "encyclopedia" else standing(source.url or "")
    dated = f"Dated {source.published}" if source.published else "No publication date"
    return _with(source, START + weight + (DATED if source.published else 0), (publisher, dated))


def corroborate(source: Source, other_publishers: int) -> Source:
    """Raise the rating of a source that others bear out. A later call replaces an earlier one."""
    score, reasons = source.credibility.score, []
    for reason in source.credibility.reasons:
        if earlier := CORROBORATED.match(reason):
            score -= _bonus(int(earlier[1]))
        else:
            reasons.append(reason)
    if other_publishers > 0:
        reasons.append(f"Corroborated by {other_publishers} other publisher{'s' * (other_publishers > 1)}")
        score += _bonus(other_publishers)
    return _with(source, score, tuple(reasons))


def _bonus(other_publishers: int) -> float:
    return CORROBORATION[min(other_publishers, len(CORROBORATION) - 1)]


def _with(source: Source, score: float, reasons: tuple[str, ...]) -> Source:
    return source.model_copy(
        update={"credibility": Credibility(score=round(min(score, 1), 2), reasons=reasons)}
    )
