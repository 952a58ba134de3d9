import uuid

from hypothesis import given
from hypothesis import strategies as st

from core.agents import budget


@given(st.integers(1, 20), st.lists(st.floats(0, 30), max_size=60))
def test_no_minute_holds_more_requests_than_the_rate(rate, pauses):
    quota, now, sent = uuid.uuid4().hex, 0.0, []
    for pause in pauses:
        now += pause
        sent.append(now + budget.seconds_until_slot(quota, rate, now))
    assert all(later - earlier >= 60 - 1e-6 for earlier, later in zip(sent, sent[rate:], strict=False))


def test_a_burst_within_the_rate_does_not_wait():
    quota = uuid.uuid4().hex
    assert [budget.seconds_until_slot(quota, 3, 100) for _ in range(4)] == [0, 0, 0, 60]
