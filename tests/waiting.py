"""Waiting for work that another thread or process does."""

import time


def eventually(condition, seconds=60):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} seconds."
        time.sleep(0.02)
    return value


def settled(service, owner, run):
    """The run, once it is neither queued nor running."""
    eventually(lambda: not service.run(owner, run.id).active)
    return service.run(owner, run.id)
