import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.sources.http.addresses import absolute, canonical, is_public


@pytest.mark.parametrize("network", ["10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "100.64.0.0/10"])
@given(data=st.data())
def test_a_private_address_is_private_in_every_spelling(network, data):
    address = data.draw(st.ip_addresses(network=network))
    assert not any(is_public(f"{prefix}{address}") for prefix in ("", "::ffff:", "64:ff9b::"))


def test_a_global_address_is_public():
    assert is_public("93.184.216.34")


@given(st.text("ab:/.#?[]@%1 \\"))
def test_any_link_gives_a_comparable_web_address_or_none(href):
    url = absolute(href, "https://quay.example/news/")
    assert url is None or (url.startswith("https:") and canonical(url))
