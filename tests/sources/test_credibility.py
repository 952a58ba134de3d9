from datetime import date

import pytest

from core.schemas.evidence import Hit, Source
from core.sources.copies import Fingerprint, near_copies
from core.sources.credibility import corroborate, rated
from core.sources.search.merge import merge

RELEASE = "The company said on Monday that its sales in the quarter rose to {} million on strong demand for "
RELEASE += "pumps, valves and spare parts in all of its regions, and that it expects the year to end well."


def source(url, published=None):
    return rated(Source(id="s", title="Page", kind="page", url=url, published=published))


@pytest.mark.parametrize(
    ("url", "rating"),
    [
        ("https://www.sec.gov/a", "high"),
        ("https://ons.gov.uk/a", "high"),
        ("https://sec.gov.example/a", "medium"),
        ("https://shop.example/sec.gov", "medium"),
        ("https://ir.medium.com/a", "low"),
    ],
)
def test_the_rating_comes_from_the_host(url, rating):
    assert source(url).credibility.rating == rating


def test_a_date_and_corroboration_raise_the_score_and_are_given_as_reasons():
    plain, dated = source("https://a.example"), source("https://a.example", date(2024, 1, 2))
    borne_out = corroborate(corroborate(dated, 1), 2)
    assert plain.credibility.score < dated.credibility.score < borne_out.credibility.score
    assert borne_out.credibility.reasons[1:] == ("Dated 2024-01-02", "Corroborated by 2 other publishers")
    assert corroborate(borne_out, 0) == dated


def test_a_syndicated_text_is_a_copy_but_one_with_other_figures_is_not():
    original = Fingerprint(RELEASE.format(40))
    assert near_copies(original, Fingerprint("Wire report: " + RELEASE.format(40)))
    assert not near_copies(original, Fingerprint(RELEASE.format(41)))


def test_merging_drops_repeats_and_copies_and_prefers_the_credible():
    blog = Hit(url="https://medium.com/a", title="Blog", snippet=RELEASE.format(40))
    official = Hit(url="https://www.sec.gov/a", title="Filing", snippet=RELEASE.format(40))
    other = Hit(url="https://b.example/a", title="Other")
    again = Hit(url="http://www.b.example/a/?utm_source=x", title="Other")
    assert [hit.title for hit in merge([[blog, official, other], [again]], 5)] == ["Other", "Filing"]
