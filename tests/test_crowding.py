from contextlib import ExitStack

import pytest

from core import crowding


@pytest.mark.parametrize(("runs", "seconds"), [(0, 0.25), (4, 0.25), (8, 0.5), (100, 1.0)])
def test_batches_grow_with_the_crowd_up_to_a_limit_and_shrink_after_it(runs, seconds):
    with ExitStack() as stack:
        for _ in range(runs):
            stack.enter_context(crowding.counted())
        assert crowding.stretched(0.25) == seconds
    assert crowding.stretched(0.25) == 0.25
