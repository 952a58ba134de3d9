"""Joins the one-token events of an OpenAI-style stream before the SDK reads them.

The SDK and PydanticAI spend about a millisecond on each event, which would double a run's processor time.
"""

import re
import time
from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Any

import httpx2
from pydantic_core import from_json

MERGE_SECONDS = 0.25
_RESPONSES_DELTAS = ("response.output_text.delta", "response.function_call_arguments.delta")
_TEXT = re.compile(rb'"(?:content|arguments|delta)": ?"((?:[^"\\]++|\\.)++)"')
_CHANGES_EVERY_TIME = re.compile(rb'"(?:created|obfuscation|sequence_number)": ?(?:\d+|"[^"\\]*")')


async def merge_tokens(response: httpx2.Response) -> None:
    """A response hook for the client."""
    if (
        response.url.path.endswith(("/chat/completions", "/responses"))
        and response.headers.get("content-type", "").startswith("text/event-stream")
        and "content-encoding" not in response.headers
        and isinstance(response.stream, httpx2.AsyncByteStream)
    ):
        response.stream = _Merged(response.stream)


class _Merged(httpx2.AsyncByteStream):
    """Any event that is not a plain piece of text passes at once, so the end of a reply is not held back."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        unfinished, due = b"", 0.0
        held: _Piece | None = None
        async for received in self._stream:
            *events, unfinished = (unfinished + received).replace(b"\r\n", b"\n").split(b"\n\n")
            ready = []
            for event in events:
                text = _TEXT.search(event)
                if held and text and held.absorb(text):
                    continue
                ready += [held.written()] if held else []
                held = _Piece(text) if text and _is_plain(text) else None
                ready += [] if held else [event]
            if held and time.monotonic() >= due:
                ready.append(held.written())
                held, due = None, time.monotonic() + MERGE_SECONDS
            if ready:
                yield b"\n\n".join([*ready, b""])
        yield (held.written() + b"\n\n" if held else b"") + unfinished

    async def aclose(self) -> None:
        await self._stream.aclose()


class _Piece:
    """Events in a row that differ only in the text they add. Only the first of them has been parsed."""

    def __init__(self, text: re.Match[bytes]) -> None:
        self._last, self._texts, self._frame = text, [text[1]], _frame(text)

    def absorb(self, text: re.Match[bytes]) -> bool:
        if (frame := _frame(text)) != self._frame and _steady(frame) != _steady(self._frame):
            return False
        self._last = text
        self._texts.append(text[1])
        return True

    def written(self) -> bytes:
        event, (start, end) = self._last.string, self._last.span(1)
        return b"".join([event[:start], *self._texts, event[end:]])


def _frame(text: re.Match[bytes]) -> bytes:
    start, end = text.span(1)
    return text.string[:start] + text.string[end:]


@lru_cache(maxsize=256)
def _steady(frame: bytes) -> bytes:
    return _CHANGES_EVERY_TIME.sub(b"", frame)


def _is_plain(text: re.Match[bytes]) -> bool:
    """Whether the event adds this text and nothing else."""
    try:
        return bool(_text_in(from_json(text.string.partition(b"data:")[2])) == from_json(b'"%b"' % text[1]))
    except ValueError:
        return False


def _text_in(event: object) -> str | None:
    match event:
        case {"type": kind, "delta": str(text), **rest} if kind in _RESPONSES_DELTAS:
            return None if rest.get("logprobs") else text
        case {"choices": [{"delta": dict(delta)} as choice]} if _filled(choice) <= {"index", "delta"}:
            match delta:
                case {"content": str(text)} if _filled(delta) <= {"role", "content"}:
                    return text
                case {"tool_calls": [{"function": {"arguments": str(text)} as call}]}:
                    plain = _filled(delta) <= {"role", "tool_calls"} and _filled(call) <= {"arguments"}
                    return text if plain else None
    return None


def _filled(part: Any) -> set[str]:
    return {name for name, value in part.items() if value}
