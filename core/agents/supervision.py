"""Watches an agent's requests: pace, budget, stalls and usage, and what goes to the trace."""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai import messages as stream
from pydantic_ai.capabilities import AbstractCapability, WrapModelRequestHandler
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.tools import ToolDefinition

from core.agents.budget import seconds_until_slot
from core.agents.crew import Desk
from core.models.choice import Choice
from core.schemas.events import Usage

TEXT_BATCH_SECONDS = 0.4
# Before its first word, Ollama may load the model and read the prompt on a CPU.
OLLAMA_FIRST_WORD_STALLS = 5
SHOWN_RESULT_CHARACTERS = 2000


class Supervisor:
    def __init__(self, desk: Desk, tool_rounds: int, watch: Callable[[str], None] | None) -> None:
        self.usage = Usage()
        self._crew, self._lane, self._watch = desk.crew, desk.lane, watch
        self._tool_rounds = tool_rounds
        self._holds_tool_round = False
        self._stall: asyncio.Timeout | None = None

    @asynccontextmanager
    async def watching(self, choice: Choice, has_tools: bool) -> AsyncIterator[None]:
        """One attempt. Raises TimeoutError when a reply stalls."""
        self._choice, self._rounds_left = choice, self._tool_rounds if has_tools else 0
        self._began_with_tools: bool | None = None
        try:
            async with asyncio.timeout(None) as self._stall:
                yield
        finally:
            self._stall = None
            self._settle_tool_round(used=False)

    def hooks(self) -> AbstractCapability[Any]:
        return _Hooks(self)

    def lists_tools(self) -> bool:
        """Whether the next request names the tools. For Claude that must not change within a conversation."""
        allowed = self._may_call_tools()
        if self._began_with_tools is None:
            self._began_with_tools = allowed
        return self._began_with_tools if self._choice.binds_thinking else allowed

    def turn(self) -> AbstractAsyncContextManager[None]:
        return self._choice.turn()

    def _may_call_tools(self) -> bool:
        """Offering tools books one of the run's spare requests, since a call obliges us to another."""
        if not self._holds_tool_round and self._rounds_left > 0 and self._crew.budget.tool_rounds > 0:
            self._crew.budget.tool_rounds -= 1
            self._holds_tool_round = True
        return self._holds_tool_round

    def _settle_tool_round(self, used: bool) -> None:
        if self._holds_tool_round:
            self._rounds_left -= used
            self._crew.budget.tool_rounds += not used
        self._holds_tool_round = False

    async def before_request(self, request: ModelRequestContext) -> ModelRequestContext:
        self._crew.budget.begin_request()
        self.usage += Usage(requests=1)
        rate, quota = self._choice.per_minute, self._crew.quota + self._choice.name
        if rate and (wait := seconds_until_slot(quota, rate, time.monotonic())):
            self._lane.emit("wait", f"Keeping to {rate:g} requests a minute", seconds=round(wait, 1))
            await asyncio.sleep(wait)
        self._expect_output(True, OLLAMA_FIRST_WORD_STALLS if self._choice.server else 1)
        if request.model_request_parameters.function_tools and not self._holds_tool_round:
            request.model_settings = (request.model_settings or {}) | {"tool_choice": "none"}
        return request

    def after_request(self, response: stream.ModelResponse, own_tools: set[str]) -> None:
        self._expect_output(False)
        self._settle_tool_round(used=any(call.tool_name in own_tools for call in response.tool_calls))
        cost = response.usage.cost
        used = Usage(
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            cost=None if cost is None else float(cost),
        )
        self.usage += used
        self._crew.budget.spent += used

    def _expect_output(self, expected: bool, stalls: int = 1) -> None:
        # The local model serves one agent at a time, so silence there only means a queue.
        if self._stall and not self._stall.expired() and not self._choice.local:
            deadline = asyncio.get_running_loop().time() + self._crew.settings.stall_seconds * stalls
            self._stall.reschedule(deadline if expected else None)

    async def relay(self, _: RunContext[Any], events: AsyncIterable[stream.AgentStreamEvent]) -> None:
        """Pass a reply's text, in batches, and its tool calls on to the trace."""
        text, sent, sent_at = "", 0, time.monotonic()
        async for event in events:
            if isinstance(event, stream.FunctionToolCallEvent):
                self._lane.emit("tool_call", event.part.tool_name, arguments=event.part.args_as_dict())
            elif isinstance(event, stream.FunctionToolResultEvent):
                result = str(event.part.content)[:SHOWN_RESULT_CHARACTERS]
                self._lane.emit("tool_result", event.part.tool_name or "", result=result)
            elif isinstance(event, stream.PartStartEvent | stream.PartDeltaEvent):
                text += (piece := _text_of(event))
                if self._watch and ("}" in piece or "[" in piece):
                    self._watch(text)
                batch_seconds = min(TEXT_BATCH_SECONDS, self._crew.settings.stall_seconds / 4)
                if time.monotonic() - sent_at > batch_seconds:
                    self._expect_output(True)
                    self._send(text, sent)
                    sent, sent_at = len(text), time.monotonic()
        self._send(text, sent)

    def _send(self, text: str, sent: int) -> None:
        if text[sent:]:
            self._lane.emit("agent_text", text[sent:])


def _text_of(event: stream.PartStartEvent | stream.PartDeltaEvent) -> str:
    match event.part if isinstance(event, stream.PartStartEvent) else event.delta:
        case stream.TextPart(content=text) | stream.TextPartDelta(content_delta=text):
            return text
        case stream.ToolCallPart(args=arguments) as call if arguments:
            return arguments if isinstance(arguments, str) else call.args_as_json_str()
        case stream.ToolCallPartDelta(args_delta=str(text)):
            return text
    return ""


@dataclass
class _Hooks(AbstractCapability[Any]):
    supervisor: Supervisor

    async def prepare_tools(
        self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]
    ) -> list[ToolDefinition]:
        return tool_defs if tool_defs and self.supervisor.lists_tools() else []

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        return await self.supervisor.before_request(request_context)

    async def wrap_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, handler: WrapModelRequestHandler
    ) -> stream.ModelResponse:
        async with self.supervisor.turn():
            return await handler(request_context)

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: stream.ModelResponse
    ) -> stream.ModelResponse:
        tools = request_context.model_request_parameters.function_tools
        self.supervisor.after_request(response, {tool.name for tool in tools})
        return response
