"""Model servers on loopback, each with the habits that its own source code or its clients describe."""

import json
import threading
import time

from tests.servers.loopback import Loopback, Reply, json_reply

ANSWER = '{"word": "Hello"}'


def events(*sent):
    lines = (f"event: {event.get('type', 'message')}\ndata: {json.dumps(event)}\n\n" for event in sent)
    return Reply("".join(lines), content_type="text/event-stream")


def refusal(message):
    return json_reply({"type": "error", "error": {"type": "invalid_request_error", "message": message}}, 400)


def chat(body, delta=None, finish="stop"):
    if delta is None and any(tool["function"]["name"] == "final_result" for tool in body.get("tools", ())):
        call = {"name": "final_result", "arguments": ANSWER}
        delta = {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": call}]}
    choice = {"index": 0, "delta": delta or {"content": ANSWER}, "finish_reason": finish}
    return events(
        {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
    )


class ModelServer(Loopback):
    def bodies(self, path):
        return [json.loads(request.body) for request in self.asked(path)]


class OpenAIProxy(ModelServer):
    """On Chat Completions, tools are refused unless reasoning is off."""

    def __init__(self):
        super().__init__({"/v1/chat/completions": self.complete, "/v1/responses": self.respond})

    def complete(self, request):
        body = json.loads(request.body)
        if body.get("tools") and body.get("reasoning_effort") != "none":
            return refusal("Function tools with reasoning_effort are not supported. Use /v1/responses.")
        return chat(body)

    def respond(self, _):
        response = {"id": "r", "object": "response", "created_at": 1, "model": "gpt-6-luna", "output": []}
        place = {"item_id": "m", "output_index": 0, "content_index": 0}
        return events(
            {"type": "response.created", "response": response},
            {"type": "response.output_text.delta", "delta": ANSWER, **place},
            {"type": "response.completed", "response": response | {"status": "completed"}},
        )


class Ollama(ModelServer):
    """It serves one request at a time while the rest wait in silence, and thinks unless told not to."""

    def __init__(self, capabilities, seconds=0):
        shown = json_reply({"capabilities": capabilities})
        super().__init__({"/api/show": shown, "/v1/chat/completions": self.complete})
        self.capabilities, self.seconds, self.busy, self.waited = capabilities, seconds, threading.Lock(), 0

    def complete(self, request):
        body = json.loads(request.body)
        self.waited += self.busy.locked()
        with self.busy:
            time.sleep(self.seconds)
        if body.get("tools") and "tools" not in self.capabilities:
            return refusal("This model does not support tools")
        if "thinking" in self.capabilities and body.get("reasoning_effort") != "none":
            return chat(body, {"reasoning": "Let me see."}, "length")
        return chat(body)


class Claude(ModelServer):
    """It thinks, then calls a tool if it may. It refuses thinking that came with other tools."""

    def __init__(self):
        super().__init__({"/v1/messages": self.message})
        self.refused = 0

    def message(self, request):
        body = json.loads(request.body)
        signature = ",".join(tool["name"] for tool in body.get("tools", ())) or "none"
        earlier = [block for m in body["messages"] if m["role"] == "assistant" for block in m["content"]]
        if any(block.get("signature", signature) != signature for block in earlier):
            self.refused += 1
            return refusal(
                "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
            )
        calls = body.get("tools") and body.get("tool_choice", {}).get("type") != "none"
        call = {"type": "tool_use", "id": f"t{len(earlier)}", "name": "look", "input": {}}
        blocks = (
            {"type": "thinking", "thinking": "Let me see.", "signature": signature},
            call if calls else {"type": "text", "text": ANSWER},
        )
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": body["model"], "content": []}
        sent = [{"type": "message_start", "message": message | {"usage": usage}}]
        for index, block in enumerate(blocks):
            sent.append({"type": "content_block_start", "index": index, "content_block": block})
            sent.append({"type": "content_block_stop", "index": index})
        ending = {"stop_reason": "tool_use" if calls else "end_turn"}
        return events(
            *sent, {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}
        )
