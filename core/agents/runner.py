"""Runs one agent: streams it to the trace, keeps to the budget, rides out faults and stores the result."""

import asyncio
import random
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_ai import Agent, Tool, UsageLimits
from pydantic_ai.messages import ModelMessage, ModelResponse, ThinkingPart
from pydantic_ai.toolsets import FunctionToolset

from core.agents.budget import CHARACTERS_PER_TOKEN
from core.agents.crew import Desk, Step
from core.agents.supervision import Supervisor
from core.models.choice import Choice
from core.models.faults import MODEL_ERRORS, diagnose
from core.schemas.errors import ModelFailed
from core.settings import Role

Output = TypeVar("Output")

Prompt = str | Callable[[int], str]
"""A prompt, or a function that builds one around a given number of characters of material."""

RESERVED_TOKENS = 1000  # Instructions, the question and the schema.
THINKING_TOKENS = 6000


@dataclass(frozen=True)
class Assignment(Generic[Output]):
    """What one agent run is asked to do."""

    agent: Agent[Any, Any]
    prompt: Prompt
    output: type[Output]
    role: Role
    task: str = ""
    """A few words for the trace."""
    tools: Sequence[Tool[Desk]] = ()
    tool_rounds: int = 3
    max_tokens: int = 4000
    room: int | None = None
    """The most characters of material worth sending, if that is less than the window and the budget allow."""
    model: str | None = None
    history: Sequence[ModelMessage] = ()
    watch: Callable[[str], None] | None = None
    """Called with the JSON output so far, whenever an object has ended or a list begun."""
    messages: list[ModelMessage] = field(default_factory=list)
    """Filled with the agent's conversation when it ends."""


async def carry_out(assignment: Assignment[Output], desk: Desk) -> Output:
    """The desk's step names this piece of work: once finished, it is recalled and never run again."""
    kind: type = assignment.output
    crew, lane, adapter = desk.crew, desk.lane, _adapter(kind)
    if done := crew.finished(lane.step):
        desk.handout.passage_ids[:] = done.passage_ids
        recalled: Output = adapter.validate_json(done.output)
        return recalled
    first = crew.models.named(assignment.model) if assignment.model else crew.models.for_role(assignment.role)
    await first.prepare(lambda text, fraction: lane.emit("progress", text, fraction=fraction))
    lane.emit("agent_started", assignment.task, model=first.name)
    supervisor = Supervisor(desk, assignment.tool_rounds, assignment.watch)
    try:
        choice, output = await _with_fallback(assignment, desk, supervisor, first)
    except BaseException as error:
        crew.failed_usage += supervisor.usage
        # Its own key, so that the success of a later attempt is recorded as well.
        key = f"failed-{uuid.uuid4().hex[:8]}"
        lane.emit("agent_finished", str(error) or "Stopped.", key=key, **supervisor.usage.model_dump())
        raise
    step = crew.steps[lane.step] = Step(
        output=adapter.dump_json(output).decode(),
        passage_ids=tuple(desk.handout.passage_ids),
        agent=lane.agent,
        role=assignment.role,
        model=choice.name,
        usage=supervisor.usage,
    )
    lane.emit("agent_finished", model=choice.name, **step.usage.model_dump())
    await crew.journal.remember(lane.step, step.model_dump_json())
    return output


@lru_cache(maxsize=64)
def _adapter(output: type) -> TypeAdapter[Any]:
    return TypeAdapter(output)


async def _with_fallback(
    assignment: Assignment[Output], desk: Desk, supervisor: Supervisor, first: Choice
) -> tuple[Choice, Output]:
    try:
        return first, await _with_retries(assignment, desk, supervisor, first)
    except ModelFailed as error:
        fallback = desk.crew.models.fallback
        if fallback is None or fallback.name == first.name:
            raise
        desk.lane.emit("failure", f"{error} Switching to {fallback.name}.")
        await fallback.prepare(lambda text, fraction: desk.lane.emit("progress", text, fraction=fraction))
        return fallback, await _with_retries(assignment, desk, supervisor, fallback)


async def _with_retries(
    assignment: Assignment[Output], desk: Desk, supervisor: Supervisor, choice: Choice
) -> Output:
    """Not PydanticAI's retries, which send the same request again: some faults need a changed one."""
    crew = desk.crew
    window, room, attempt = choice.context_tokens, assignment.room or crew.budget.room, 0
    max_tokens = min(assignment.max_tokens + THINKING_TOKENS * choice.thinks, window // 4)
    while choice.name not in crew.unusable:
        attempt += 1
        room = min(room, (window - max_tokens - RESERVED_TOKENS) * CHARACTERS_PER_TOKEN)
        prompt = _prompt(assignment, desk, max(room, 200))
        try:
            return await _attempt(assignment, desk, supervisor, choice, prompt, max_tokens)
        except MODEL_ERRORS as error:
            fault = diagnose(error)
        failure = fault.error(f"The model {choice.name} {fault.cause}. {fault.remedy}")
        if fault.lasting:
            crew.unusable[choice.name] = failure
        # The local model is deterministic: only a shorter prompt could end differently.
        if attempt >= fault.attempts or (choice.local and not fault.too_long):
            raise failure
        room = min(room, len(prompt)) // 2 if fault.too_long else room
        if fault.malformed and attempt == fault.attempts - 1:
            # A model may go on calling tools that were withdrawn. One that never saw them answers.
            assignment = replace(assignment, tools=())
        if fault.cut_off:
            max_tokens = min(max_tokens + THINKING_TOKENS, window // 2)
        backoff = crew.settings.retry_seconds * 2 ** (attempt - 1) * random.uniform(0.8, 1.2)
        wait = backoff if fault.wait is None else fault.wait
        desk.lane.emit("wait", f"{choice.name} {fault.cause}; trying again", seconds=round(wait, 1))
        await asyncio.sleep(wait)
    raise crew.unusable[choice.name]


def _prompt(assignment: Assignment[Output], desk: Desk, room: int) -> str:
    if isinstance(assignment.prompt, str):
        return assignment.prompt
    desk.handout.passage_ids.clear()
    return assignment.prompt(room)


async def _attempt(
    assignment: Assignment[Output],
    desk: Desk,
    supervisor: Supervisor,
    choice: Choice,
    prompt: str,
    max_tokens: int,
) -> Output:
    tools = assignment.tools if choice.tools else ()
    history = _without_thinking(assignment.history) if choice.binds_thinking else assignment.history
    async with supervisor.watching(choice, bool(tools)):
        result = await assignment.agent.run(
            prompt,
            model=choice.model,
            deps=desk,
            output_type=choice.output(assignment.output, bool(tools)),
            toolsets=[FunctionToolset(tools)] if tools else None,
            message_history=history or None,
            model_settings=choice.settings | {"max_tokens": max_tokens},
            usage_limits=UsageLimits(request_limit=assignment.tool_rounds + 4),
            capabilities=[supervisor.hooks()],
            event_stream_handler=supervisor.relay,
            infer_name=False,
        )
    assignment.messages[:] = result.new_messages()
    output: Output = result.output
    return output


def _without_thinking(history: Sequence[ModelMessage]) -> list[ModelMessage]:
    """For a new turn, whose tools and instructions may differ from those of the turns before."""
    return [
        replace(message, parts=[part for part in message.parts if not isinstance(part, ThinkingPart)])
        if isinstance(message, ModelResponse)
        else message
        for message in history
    ]
