"""One ranking from the rankings of several services."""

from collections.abc import Sequence
from datetime import date, timedelta

from core.schemas.evidence import Hit
from core.schemas.query import SearchFilters
from core.sources.copies import Fingerprint, near_copies
from core.sources.credibility import standing
from core.sources.http.addresses import canonical, site_of, within

DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
# Reciprocal rank fusion. Lists are short, so the usual constant of 60 would flatten them.
DAMPING = 10
# Shorter snippets are alike by chance.
TELLING_SHINGLES = 10


def passes(hit: Hit, filters: SearchFilters) -> bool:
    """Services treat filters as hints. A hit without a date is left to the service's own judgement."""
    if filters.include_domains and not within(hit.url, filters.include_domains):
        return False
    if filters.recency and hit.published and date.today() - hit.published > timedelta(DAYS[filters.recency]):
        return False
    return not within(hit.url, filters.exclude_domains)


def merge(rankings: Sequence[Sequence[Hit]], limit: int) -> tuple[Hit, ...]:
    hits: dict[str, Hit] = {}
    scores: dict[str, float] = {}
    for ranking in rankings:
        seen = set()
        for rank, hit in enumerate(ranking, 1):
            if (address := canonical(hit.url)) not in seen:
                seen.add(address)
                hits[address] = _joined(hits[address], hit) if address in hits else hit
                scores[address] = scores.get(address, 0) + (1 + standing(hit.url)[0] / 2) / (DAMPING + rank)
    kept: list[tuple[Hit, Fingerprint]] = []
    for address in sorted(hits, key=lambda address: -scores[address]):
        candidate = hits[address], Fingerprint(hits[address].snippet)
        if len(kept) < limit and not any(_copy(*candidate, *earlier) for earlier in kept):
            kept.append(candidate)
    return tuple(hit for hit, _ in kept)


def _joined(first: Hit, second: Hit) -> Hit:
    return first.model_copy(
        update={
            "snippet": max(first.snippet, second.snippet, key=len),
            "published": first.published or second.published,
            "services": first.services + second.services,
        }
    )


def _copy(hit: Hit, words: Fingerprint, other: Hit, other_words: Fingerprint) -> bool:
    # Many sites give all their pages one description, so there the titles must agree too.
    if site_of(hit.url) == site_of(other.url) and hit.title != other.title:
        return False
    return len(words.shingles) >= TELLING_SHINGLES and near_copies(words, other_words)
