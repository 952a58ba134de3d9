"""Asking once: within a run by sharing the work, and between runs through the cache."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from core.schemas.journal import Cache
from core.threads import in_thread

T = TypeVar("T")


class Memory:
    def __init__(self, cache: Cache | None, hours: float, fresh: bool) -> None:
        self._cache = cache if hours else None
        self._seconds = hours * 3600
        self._fresh = fresh
        self._tasks: dict[str, asyncio.Task[Any]] = {}

    async def once(
        self,
        key: str,
        shape: TypeAdapter[T],
        produce: Callable[[], Awaitable[T]],
        *,
        seconds: float | None = None,
        keep: Callable[[T], bool] = bool,
        retry: bool = True,
    ) -> T:
        """The value for `key`. It is cached if `keep` agrees; with `retry`, a failure is not remembered."""
        task: asyncio.Task[T] | None = self._tasks.get(key)
        if task is None or (retry and task.done() and task.exception()):
            lifetime = self._seconds if seconds is None else min(seconds, self._seconds)
            task = self._tasks[key] = asyncio.create_task(self._load(key, shape, produce, lifetime, keep))
            # Every caller may have stopped waiting, and asyncio logs a failure that nobody looked at.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        # One caller giving up must not cancel the work for the others.
        return await asyncio.shield(task)

    async def close(self) -> None:
        tasks, self._tasks = list(self._tasks.values()), {}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _load(
        self,
        key: str,
        shape: TypeAdapter[T],
        produce: Callable[[], Awaitable[T]],
        seconds: float,
        keep: Callable[[T], bool],
    ) -> T:
        cache = self._cache
        if cache is None or not seconds:
            return await produce()
        stored: T | None = (
            None if self._fresh else await in_thread(_stored, cache, key, shape, remote=cache.remote)
        )
        if stored is not None:
            return stored
        value = await produce()
        if keep(value):
            await in_thread(
                lambda: cache.put(key, shape.dump_json(value).decode(), seconds), remote=cache.remote
            )
        return value


def _stored(cache: Cache, key: str, shape: TypeAdapter[T]) -> T | None:
    stored = cache.get(key)
    try:
        return None if stored is None else shape.validate_json(stored)
    except ValidationError:
        # Written by another version.
        return None
