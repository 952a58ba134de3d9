"""Joins the one-token events of an OpenAI-style stream before the SDK reads them.

The SDK and PydanticAI spend about a millisecond on each event, which was most of a run's processor time.
"""

import json
import time
from collections.abc import AsyncIterator
from typing import Any

import httpx2
from pydantic_core import from_json

MERGE_SECONDS = 0.25
_RESPONSES_DELTAS = ("response.output_text.delta", "response.function_call_arguments.delta")
_CHANGE_EVERY_TIME = ("created", "obfuscation", "sequence_number")

Event = dict[str, Any]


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
    """Any event that is not a plain piece of text passes at once, so the end of a reply never waits."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        unfinished, due = b"", 0.0
        held: _Piece | None = None
        async for received in self._stream:
            *events, unfinished = (unfinished + received).replace(b"\r\n", b"\n").split(b"\n\n")
            ready = []
            for event in events:
                piece = _Piece.of(event)
                if held and piece and held.absorb(piece):
                    continue
                ready += [held.written()] if held else []
                ready += [] if piece else [event]
                held = piece
            if held and time.monotonic() >= due:
                ready.append(held.written())
                held, due = None, time.monotonic() + MERGE_SECONDS
            if ready:
                yield b"\n\n".join([*ready, b""])
        yield (held.written() + b"\n\n" if held else b"") + unfinished

    async def aclose(self) -> None:
        await self._stream.aclose()


class _Piece:
    """An event that adds text, with that text taken out so that the rest can be compared."""

    def __init__(self, raw: bytes, prefix: bytes, event: Event, holder: Event, field: str) -> None:
        self._raw, self._prefix, self._event, self._holder, self._field = raw, prefix, event, holder, field
        self._texts = [holder.pop(field)]
        self._changing = {name: event.pop(name) for name in _CHANGE_EVERY_TIME if name in event}

    @classmethod
    def of(cls, raw: bytes) -> "_Piece | None":
        start, marker, data = raw.partition(b"data:")
        try:
            event = from_json(data)
        except ValueError:
            return None
        place = _text_in(event)
        return place and cls(raw, start + marker, event, *place)

    def absorb(self, other: "_Piece") -> bool:
        if self._event != other._event or self._field != other._field:
            return False
        self._texts += other._texts
        self._changing = other._changing
        return True

    def written(self) -> bytes:
        if len(self._texts) == 1:
            return self._raw
        self._holder[self._field] = "".join(self._texts)
        return self._prefix + json.dumps(self._event | self._changing).encode()


def _text_in(event: object) -> tuple[Event, str] | None:
    """Where the event's text is, if it adds nothing else."""
    match event:
        case {"type": kind, "delta": str()} if kind in _RESPONSES_DELTAS and isinstance(event, dict):
            return None if event.get("logprobs") else (event, "delta")
        case {"choices": [{"delta": dict(delta)} as choice]} if _filled(choice) <= {"index", "delta"}:
            match delta:
                case {"content": str()} if _filled(delta) <= {"role", "content"}:
                    return delta, "content"
                case {"tool_calls": [{"function": {"arguments": str()} as call}]}:
                    plain = _filled(delta) <= {"role", "tool_calls"} and _filled(call) <= {"arguments"}
                    return (call, "arguments") if plain else None
    return None


def _filled(part: Any) -> set[str]:
    return {name for name, value in part.items() if value}
