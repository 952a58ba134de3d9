"""Blocking work that is mostly brief, done without fighting the event loop for the interpreter."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from typing import TypeVar

T = TypeVar("T")

BRIEF_SECONDS = 0.05

_threads = ThreadPoolExecutor(64, thread_name_prefix="footnote")


async def in_thread(work: Callable[..., T], *arguments: object, remote: bool = False) -> T:
    """Like `asyncio.to_thread`, but the loop stands still until the work ends or proves not to be brief.

    A busy loop and a thread pass the interpreter's lock back and forth at every system call, which costs many
    runs at once a tenth of their time. `remote` work mostly waits for another machine, so the loop goes on.
    """
    job = _threads.submit(copy_context().run, partial(work, *arguments))
    if not remote and wait([job], BRIEF_SECONDS).done:
        return job.result()
    return await asyncio.wrap_future(job)
