"""The model, embeddings, search and pages that both sides use, on loopback and in a process of their own.

python -m benchmarks.speed.services DATA
"""

import json
import math
import re
import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed import workload
from benchmarks.speed.side import serve
from tests.servers.loopback import Reply, Request, json_reply
from tests.servers.search import Article, SearchServer
from tests.simulator.requests import Call
from tests.simulator.wire import OpenAI

FIRST_TOKEN_SECONDS = 0.6
PROMPT_TOKENS_A_SECOND = 10_000
OUTPUT_TOKENS_A_SECOND = 150
CHARACTERS_A_TOKEN = 4
EMBEDDING_SECONDS = 0.15
SEARCH_SECONDS = 0.4
PAGE_SECONDS = 0.3
TOKENS_A_WRITE = 3
"""Every token is an event of its own, as OpenAI sends them. They leave every 20 ms."""
DIMENSIONS = 512


class LoopbackServices(SearchServer):
    def __init__(self, articles: list[Article]) -> None:
        super().__init__(articles, search_seconds=SEARCH_SECONDS)
        self._pages = {article.title: (self.url + article.path, article.text) for article in articles}
        self._calls: list[dict[str, Any]] = []
        self.routes |= {article.path: partial(self._page, article) for article in articles}
        self.routes |= {"/v1/chat/completions": self._chat, "/v1/embeddings": self._embeddings}

    def variables(self) -> dict[str, str]:
        """What points either side here."""
        model = {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": "sk-simulated"}
        return self.environment() | model | {"FOOTNOTE_MODEL": "openai:simulated", "SEARX_URL": self.url}

    def calls(self) -> list[dict[str, Any]]:
        """Those since the last time, each with the start and end of its set latency."""
        calls, self._calls = self._calls, []
        self.requests.clear()
        return calls

    def answer(self, request: Request) -> Reply:
        if request.path == "/search":
            self._note("search", request, SEARCH_SECONDS)
        return super().answer(request)

    def _note(self, kind: str, request: Request, seconds: float, **more: object) -> float:
        """Returns what is left of the latency, so that the time taken to make the reply is part of it."""
        self._calls.append({"kind": kind, "start": request.at, "end": request.at + seconds, **more})
        return request.at + seconds - time.monotonic()

    def _page(self, article: Article, request: Request) -> Reply:
        text = re.sub(r"(?<=[a-z]{3})\.(?!\S)", f" {workload.new_word()}.", article.text)
        return Reply(replace(article, text=text).html(), delay=self._note("page", request, PAGE_SECONDS))

    def _embeddings(self, request: Request) -> Reply:
        texts = json.loads(request.body)["input"]
        vectors = map(_embedding, [texts] if isinstance(texts, str) else texts)
        data = [{"object": "embedding", "index": n, "embedding": v} for n, v in enumerate(vectors)]
        reply = json_reply({"object": "list", "model": "simulated", "data": data})
        return replace(reply, delay=self._note("embedding", request, EMBEDDING_SECONDS))

    def _chat(self, request: Request) -> Reply:
        wire: Any = OpenAI(request.path, request.headers, json.loads(request.body))
        asked = wire.request
        if not asked.agent:
            tool, text = None, workload.peer_reply(asked, self._pages)
        elif isinstance(said := workload.AGENTS[asked.agent](asked), Call):
            tool, text = said.tool, json.dumps(said.arguments)
        else:
            tool, text = asked.output_tool, json.dumps(said, separators=(",", ":"), ensure_ascii=False)
        tokens = [text[at : at + CHARACTERS_A_TOKEN] for at in range(0, len(text), CHARACTERS_A_TOKEN)]
        tokens_in = len(request.body) // CHARACTERS_A_TOKEN
        silence = FIRST_TOKEN_SECONDS + tokens_in / PROMPT_TOKENS_A_SECOND
        seconds = silence + len(tokens) / OUTPUT_TOKENS_A_SECOND
        judged = asked.prompt.count("<claim number=")
        facts = {"agent": asked.agent, "tool_round": tool != asked.output_tool, "judged": judged}
        left = self._note("chat", request, seconds, tokens_in=tokens_in, tokens_out=len(tokens), **facts)
        if not asked.body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return json_reply({"object": "chat.completion", "choices": [choice]}, delay=left)
        chunks = [chunk for _, chunk in wire.pieces(tokens, tool)]
        ending = _events(wire.closing("stop", tool, tokens_in, len(tokens))) + wire.end.encode()
        return Reply(_paced(chunks, ending, request.at + silence), content_type="text/event-stream")


def _paced(chunks: list[object], ending: bytes, start: float) -> Iterator[bytes]:
    """By the clock, so that a late write does not delay the later ones."""
    for at in range(0, len(chunks), TOKENS_A_WRITE):
        due = start + min(at + TOKENS_A_WRITE, len(chunks)) / OUTPUT_TOKENS_A_SECOND
        time.sleep(max(0, due - time.monotonic()))
        yield _events(chunks[at : at + TOKENS_A_WRITE])
    yield ending


def _events(chunks: list[object]) -> bytes:
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode()


def _embedding(text: str) -> list[float]:
    """Hashed words. A shared component puts unrelated texts at 0.25, below the peer's 0.35."""
    counts = Counter(zlib.crc32(word.encode()) % DIMENSIONS for word in re.findall(r"\w{5,}", text.lower()))
    scale = math.sqrt(0.75) / (math.hypot(*counts.values()) or 1)
    return [math.sqrt(0.25), *(counts[place] * scale for place in range(DIMENSIONS))]


def _article(path: Path) -> Article:
    title, _, text = path.read_text(encoding="utf-8").partition("\n")
    return Article(title.removeprefix("# "), text.strip())


if __name__ == "__main__":
    with LoopbackServices([_article(path) for path in sorted(Path(sys.argv[1]).glob("*.md"))]) as services:
        serve(variables=services.variables, calls=services.calls)
