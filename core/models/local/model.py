"""The local model as a PydanticAI model."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pydantic_ai import ModelProfile, RunContext
from pydantic_ai.exceptions import ModelContextWindowExceededError
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    ModelResponseStreamEvent,
    SystemPromptPart,
    TextContent,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse, sendable_request_parts
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from core.models.local import engine
from core.models.local.grammar import grammar
from core.models.local.weights import Progress
from core.schemas.errors import ModelFailed

if TYPE_CHECKING:
    from mistralrs import ChatCompletionChunkResponse

MAX_TOKENS = 700
PROFILE = ModelProfile(
    supports_tools=False, supports_json_schema_output=True, default_structured_output_mode="native"
)
# The tokenizer would read <|im_start|> in a source's text as the start of a new turn.
CONTROL_TOKEN = re.compile(r"<(?=\|)")


class LocalSettings(ModelSettings, total=False):
    local_top_logprobs: int
    """Report this many likeliest first tokens, as `provider_details["logprobs"]`: text to log-probability."""


class LocalModel(Model):
    """`source` is a Hugging Face repository or a folder. All instances share the loaded weights."""

    def __init__(self, source: str) -> None:
        super().__init__(profile=PROFILE)
        self._source = source

    @property
    def model_name(self) -> str:
        return self._source

    @property
    def system(self) -> str:
        return "local"

    async def prepare(self, progress: Progress) -> None:
        await engine.load(self._source, progress)

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        async with self.request_stream(messages, model_settings, model_request_parameters) as stream:
            async for _ in stream:
                pass
            return stream.get()

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        settings, parameters = self.prepare_request(model_settings, model_request_parameters)
        instructions = [part.content for part in self._get_instruction_parts(messages, parameters) or ()]
        request = _sampling(dict(settings or {})) | {"messages": _chat(instructions, messages)}
        if parameters.output_mode == "native" and parameters.output_object:
            schema = grammar(parameters.output_object.json_schema)
            request |= {"grammar": json.dumps(schema), "grammar_type": "json_schema"}
        async with aclosing(engine.generate(self._source, **request)) as chunks:
            yield _Stream(parameters, self._source, chunks)


def _sampling(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        "max_tokens": settings.get("max_tokens", MAX_TOKENS),
        "temperature": settings.get("temperature", 0.0),
        "top_p": settings.get("top_p"),
        "presence_penalty": settings.get("presence_penalty"),
        "frequency_penalty": settings.get("frequency_penalty"),
        "stop_seqs": settings.get("stop_sequences"),
        "logprobs": "local_top_logprobs" in settings,
        "top_logprobs": settings.get("local_top_logprobs"),
    }


def _chat(instructions: Sequence[str], messages: Sequence[ModelMessage]) -> list[dict[str, str]]:
    turns = [("system", "\n\n".join(instructions))] if instructions else []
    for message in messages:
        if isinstance(message, ModelResponse):
            turns.append(("assistant", message.text or ""))
            continue
        for part in sendable_request_parts(message.parts):
            if isinstance(part, SystemPromptPart):
                turns.append(("system", part.content))
            elif isinstance(part, UserPromptPart):
                turns.append(("user", _text(part)))
    return [{"role": role, "content": CONTROL_TOKEN.sub("< ", text)} for role, text in turns]


def _text(part: UserPromptPart) -> str:
    items = [part.content] if isinstance(part.content, str) else part.content
    texts = (item.content if isinstance(item, TextContent) else item for item in items)
    return "\n".join(text for text in texts if isinstance(text, str))


@dataclass
class _Stream(StreamedResponse):
    source: str
    chunks: AsyncGenerator["ChatCompletionChunkResponse", None]
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    closed: bool = False

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        try:
            async for chunk in self.chunks:
                if self.closed:
                    return
                self._note(chunk)
                if text := chunk.choices[0].delta.content:
                    for event in self._parts_manager.handle_text_delta(vendor_part_id="text", content=text):
                        yield event
        except ValueError as error:  # The one exception that mistralrs raises.
            if "sequence length" in str(error):
                message = "The prompt is longer than the local model's window."
                raise ModelContextWindowExceededError(self.source, message) from error
            raise ModelFailed(f"The local model failed: {error}") from error

    def _note(self, chunk: "ChatCompletionChunkResponse") -> None:
        choice = chunk.choices[0]
        if choice.logprobs and self.provider_details is None:
            likeliest = {token.bytes: token.logprob for token in choice.logprobs.top_logprobs}
            self.provider_details = {"logprobs": likeliest}
        if choice.finish_reason:
            self.finish_reason = "length" if choice.finish_reason == "length" else "stop"
        if usage := chunk.usage:
            self._usage = RequestUsage(
                input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens
            )

    async def close_stream(self) -> None:
        self.closed = True

    @property
    def model_name(self) -> str:
        return self.source

    @property
    def provider_name(self) -> str:
        return "local"

    @property
    def provider_url(self) -> None:
        return None

    @property
    def timestamp(self) -> datetime:
        return self.started
