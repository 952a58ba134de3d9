"""Agents at work against servers that behave as the real ones are described to."""

import asyncio

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, Tool

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.settings import Settings
from tests.servers.models import Claude, Ollama, OpenAIProxy

pytestmark = pytest.mark.anyio
CHAT = "/v1/chat/completions"


class Greeting(BaseModel):
    word: str


def look() -> str:
    return "Nothing."


async def greet(model, tools=(look,), history=(), **settings):
    """The agent's conversation, once it has answered."""
    assignment = Assignment(
        Agent(),
        "Say hello.",
        Greeting,
        "researcher",
        tools=[*map(Tool, tools)],
        tool_rounds=2,
        history=history,
    )
    async with Crew.alone(Settings(model=model, retry_seconds=0, **settings)) as crew:
        assert (await carry_out(assignment, Desk.of(crew, "Researcher", "step"))).word == "Hello"
    return assignment.messages


@pytest.mark.parametrize(("provider", "path"), [("openai", "/v1/responses"), ("openai-chat", CHAT)])
async def test_openai_behind_a_proxy_gets_a_request_that_it_accepts(monkeypatch, provider, path):
    with OpenAIProxy() as proxy:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{proxy.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "sk-operator")
        await greet(f"{provider}:gpt-6-luna")
    assert proxy.paths == [path]
    assert proxy.bodies(path)[0]["tools"]


async def test_runs_wait_their_turn_for_ollama_without_being_taken_for_stalled(monkeypatch):
    with Ollama(["completion"], seconds=0.3) as server:
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        await asyncio.gather(*(greet("ollama:llama3", stall_seconds=1) for _ in range(5)))
    assert (len(server.asked(CHAT)), server.waited) == (5, 0)


@pytest.mark.parametrize("capabilities", [["completion"], ["completion", "tools", "thinking"]])
async def test_ollama_is_asked_whether_a_model_has_tools_and_told_not_to_think(monkeypatch, capabilities):
    with Ollama(capabilities) as server:
        monkeypatch.setenv("OLLAMA_BASE_URL", f"{server.url}/v1/")
        await greet("ollama:house-model", context_tokens=16384)
    [body] = server.bodies(CHAT)
    assert ("tools" in body) == ("tools" in capabilities)


async def test_claude_keeps_its_tool_list_and_a_new_turn_drops_its_thinking(monkeypatch):
    with Claude() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-operator")
        history = await greet("anthropic:claude-haiku-5-5")
        await greet("anthropic:claude-haiku-5-5", tools=(), history=history)
    choices = [body.get("tool_choice", {}).get("type") for body in server.bodies("/v1/messages")]
    assert (choices[:3], len(choices), server.refused) == (["auto", "auto", "none"], 4, 0)
