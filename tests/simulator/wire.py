"""The OpenAI Chat Completions and Gemini streaming formats."""

import json

from tests.simulator.requests import Request

OUTPUT_TOOL = "final_result"


def _request(instructions, prompts, schema, tools, results, key, model, body):
    output = next((name for name in tools if name.startswith(OUTPUT_TOOL)), None)
    others = [name for name in tools if name != output]
    schema = schema or tools.get(output) or {}
    return Request(instructions, "\n\n".join(prompts), schema, others, results, output, key, model, body)


class OpenAI:
    end = "data: [DONE]\n\n"

    def __init__(self, path, headers, body):
        def said(*roles):
            return [m["content"] or "" for m in body["messages"] if m["role"] in roles]

        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", ())}
        key = headers.get("Authorization", "").removeprefix("Bearer ")
        instructions = "\n".join(said("system", "developer"))
        self.request = _request(
            instructions, said("user"), schema, tools, said("tool"), key, body["model"], body
        )

    def _chunk(self, choices, **more):
        return {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": self.request.model} | {
            "choices": choices,
            **more,
        }

    def pieces(self, pieces, tool):
        for number, piece in enumerate(pieces):
            delta = {"content": piece}
            if tool:
                first = {"id": f"call_{len(self.request.results)}", "type": "function"} if number == 0 else {}
                function = {"arguments": piece} | ({"name": tool} if first else {})
                delta = {"tool_calls": [{"index": 0, "function": function, **first}]}
            yield piece, self._chunk([{"index": 0, "delta": {"role": "assistant", **delta}}])

    def closing(self, finish, tool, tokens_in, tokens_out):
        reason = "tool_calls" if tool and finish == "stop" else finish
        usage = {
            "prompt_tokens": tokens_in,
            "completion_tokens": tokens_out,
            "total_tokens": tokens_in + tokens_out,
        }
        return [
            self._chunk([{"index": 0, "delta": {}, "finish_reason": reason}]),
            self._chunk([], usage=usage),
        ]


class Gemini:
    end = ""

    def __init__(self, path, headers, body):
        parts = [
            part for content in body["contents"] if content["role"] == "user" for part in content["parts"]
        ]
        declared = [tool for group in body.get("tools", ()) for tool in group.get("functionDeclarations", ())]
        results = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        self.request = _request(
            "\n".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", ())),
            [part["text"] for part in parts if "text" in part],
            body.get("generationConfig", {}).get("responseJsonSchema"),
            {t["name"]: t.get("parametersJsonSchema") or t.get("parameters_json_schema") for t in declared},
            [str(next(iter(result.values()), "")) for result in results],
            headers.get("x-goog-api-key", ""),
            path.split("/models/")[1].split(":")[0],
            body,
        )

    def _chunk(self, part, **more):
        candidate = {"content": {"role": "model", "parts": [part]}, **more}
        return {"candidates": [candidate], "modelVersion": self.request.model}

    def pieces(self, pieces, tool):
        if tool:  # Gemini sends a call whole.
            text = "".join(pieces)
            yield text, self._chunk({"functionCall": {"name": tool, "args": json.loads(text)}})
        else:
            yield from ((piece, self._chunk({"text": piece})) for piece in pieces)

    def closing(self, finish, tool, tokens_in, tokens_out):
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}[finish]
        usage = {"promptTokenCount": tokens_in, "candidatesTokenCount": tokens_out}
        return [self._chunk({"text": ""}, finishReason=reason) | {"usageMetadata": usage}]
