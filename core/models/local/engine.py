"""Runs local models on one thread, so that each loads once and one request is served at a time."""

import asyncio
import contextlib
import os
import threading
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar, cast

from core.models.local import weights
from core.schemas.errors import ModelFailed

if TYPE_CHECKING:
    from mistralrs import ChatCompletionChunkResponse, Runner

Item = TypeVar("Item")

_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="local-model")
_runners: dict[str, "Runner"] = {}
_tokens_cached: Counter[str] = Counter()

# On a CPU, mistral.rs never evicts its prefix cache, which takes about 0.3 MB a token. Only a new engine
# frees it. Switching the cache off would make each wording check three times as slow.
MOST_CACHED_TOKENS = 6000


class _Abandoned(Exception):
    """Unwinds the model's thread once nobody waits for its work."""


async def load(source: str, progress: weights.Progress) -> None:
    if source in _runners:
        return

    def work(send: Callable[[tuple[str, float | None]], None]) -> None:
        _runner(source, lambda text, fraction: send((text, fraction)))

    async with contextlib.aclosing(_on_thread(work)) as reports:
        async for text, fraction in reports:
            progress(text, fraction)


def generate(source: str, **request: Any) -> AsyncGenerator["ChatCompletionChunkResponse", None]:
    """The chunks of one answer. Closing the generator stops the model at its next token."""

    def work(send: Callable[["ChatCompletionChunkResponse"], None]) -> None:
        if _tokens_cached[source] > MOST_CACHED_TOKENS:
            del _runners[source], _tokens_cached[source]
        runner = _runner(source, lambda text, fraction: None)
        from mistralrs import ChatCompletionRequest

        # The engine stops when the stream is dropped, so no name may keep it alive in a traceback.
        for chunk in cast(
            Iterable["ChatCompletionChunkResponse"],
            runner.send_chat_completion_request(
                ChatCompletionRequest(model="default", stream=True, **request)
            ),
        ):
            _tokens_cached[source] += chunk.usage.total_tokens if chunk.usage else 0
            send(chunk)

    return _on_thread(work)


def _runner(source: str, progress: weights.Progress) -> "Runner":
    if source not in _runners:
        # Read when the engine starts. Its log would go to standard output, among a command's results.
        os.environ.setdefault("RUST_LOG", "off")
        from mistralrs import Runner, Which

        folder = weights.on_disk(source) or weights.download(source, progress)
        kept = weights.quantised(folder, progress)
        progress("Loading the local model", None)
        shards = [str(shard) for shard in sorted(kept.glob("*.uqff"))]
        model = Which.Plain(model_id=str(kept), from_uqff=shards)
        try:
            _runners[source] = Runner(which=model, max_seqs=1, prefix_cache_n=2)  # type: ignore[arg-type]
        except ValueError as error:
            raise ModelFailed(f"The local model could not be loaded ({error}). Delete {kept}.") from error
    return _runners[source]


async def _on_thread(work: Callable[[Callable[[Item], None]], None]) -> AsyncGenerator[Item, None]:
    """What `work` sends while it runs on the model's thread."""
    loop = asyncio.get_running_loop()
    items: asyncio.Queue[Item | None] = asyncio.Queue()
    abandoned = threading.Event()

    def send(item: Item) -> None:
        if abandoned.is_set():
            raise _Abandoned
        loop.call_soon_threadsafe(items.put_nowait, item)

    running = loop.run_in_executor(_thread, work, send)
    running.add_done_callback(lambda _: items.put_nowait(None))
    try:
        while (item := await items.get()) is not None:
            yield item
        await running
    finally:
        abandoned.set()
        running.cancel()
