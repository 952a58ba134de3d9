import asyncio
import json

import httpx2
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.merged_stream import merge_tokens


def chat(finish=None, **delta):
    return {"id": "1", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def call(index, arguments, **named):
    return chat(tool_calls=[{"index": index, "function": {"arguments": arguments, **named}}])


def framed(events, ending="\n\n"):
    return "".join(f"data: {json.dumps(event)}{ending}" for event in events).encode()


def received(*writes, path="/v1/chat/completions"):
    async def body():
        for write in writes:
            yield write

    async def fetch():
        reply = httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=body())
        transport, hooks = httpx2.MockTransport(lambda _: reply), {"response": [merge_tokens]}
        async with httpx2.AsyncClient(transport=transport, event_hooks=hooks) as client:
            return (await client.post(f"http://model.test{path}")).content

    return asyncio.run(fetch())


def events_in(stream):
    return [json.loads(line[5:]) for line in stream.split(b"\n") if line.startswith(b"data:")]


def test_tokens_that_arrive_together_become_one_event():
    tokens = [chat(content=word) | {"obfuscation": word} for word in ("One", " two", " three")]
    merged = events_in(received(framed([*tokens, chat("stop")])))
    assert merged == [chat(content="One two three") | {"obfuscation": " three"}, chat("stop")]


def test_two_tool_calls_keep_their_own_arguments():
    events = [call(0, "", name="search"), call(0, "{"), call(0, "}"), call(1, "["), call(1, "]")]
    assert events_in(received(framed(events))) == [events[0], call(0, "{}"), call(1, "[]")]


def test_the_responses_api_is_merged_too():
    kind = "response.output_text.delta"
    deltas = [{"type": kind, "delta": text, "sequence_number": n} for n, text in enumerate("ab")]
    stream = b"".join(f"event: {kind}\n".encode() + framed([delta]) for delta in deltas)
    merged = received(stream, path="/v1/responses")
    assert merged.startswith(b"event: ") and events_in(merged) == [deltas[1] | {"delta": "ab"}]


def test_anything_but_plain_text_passes_unchanged():
    thinking = [chat(content="", reasoning="ha")] * 2
    stream = framed([*thinking, {"error": {"message": "Busy"}}, [1]]) + b": alive\n\ndata: [DONE]\n\ndata: {"
    assert received(stream) == stream


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=5)), st.integers(1, 300), st.sampled_from(["\n\n", "\r\n\r\n"]))
def test_the_text_is_the_same_however_the_stream_is_cut(tokens, size, ending):
    stream = framed([chat(content=token) for token in tokens], ending)
    merged = events_in(received(*(stream[at : at + size] for at in range(0, len(stream), size))))
    assert "".join(event["choices"][0]["delta"]["content"] for event in merged) == "".join(tokens)
