import asyncio
import threading
from contextvars import ContextVar

import pytest

from core import threads
from core.threads import in_thread

pytestmark = pytest.mark.anyio
asker = ContextVar("asker")


async def test_brief_work_ends_before_anything_else_runs(monkeypatch):
    monkeypatch.setattr(threads, "BRIEF_SECONDS", 60)
    order = []
    asyncio.get_running_loop().call_soon(order.append, "loop")
    await in_thread(order.append, "work")
    assert order == ["work"]


async def test_long_work_lets_the_loop_go_on():
    released = threading.Event()
    asyncio.get_running_loop().call_soon(released.set)
    assert await in_thread(released.wait, 30)


async def test_the_loop_never_waits_for_remote_work(monkeypatch):
    monkeypatch.setattr(threads, "BRIEF_SECONDS", 60)
    released = threading.Event()
    asyncio.get_running_loop().call_soon(released.set)
    assert await in_thread(released.wait, 30, remote=True)


@pytest.mark.parametrize("remote", [False, True])
async def test_work_sees_its_callers_context_and_raises_to_it(remote):
    asker.set("analyst")
    assert await in_thread(asker.get, remote=remote) == "analyst"
    with pytest.raises(ValueError, match="twelve"):
        await in_thread(int, "twelve", remote=remote)
