"""Running steps at once."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import Any, TypeVar

Result = TypeVar("Result")
Other = TypeVar("Other")


async def together(steps: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like `asyncio.gather`, except that the first failure also ends the other steps."""
    tasks = [asyncio.ensure_future(step) for step in steps]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await abandon(tasks)


async def abandon(tasks: Iterable["asyncio.Future[Any]"]) -> None:
    pending = list(tasks)
    for task in pending:
        task.cancel()
    await asyncio.gather(*pending, return_exceptions=True)


async def both(first: Awaitable[Result], second: Awaitable[Other]) -> tuple[Result, Other]:
    one, other = asyncio.ensure_future(first), asyncio.ensure_future(second)
    steps: list[Awaitable[object]] = [one, other]
    await together(steps)
    return one.result(), other.result()
