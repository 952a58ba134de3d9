"""Runs gpt-researcher with its default settings, inside its own environment."""

import asyncio
import logging
import os
import sys
import time
from importlib import import_module
from typing import Any

from benchmarks.speed.side import peak_megabytes, serve

os.environ |= dict.fromkeys(("FAST_LLM", "SMART_LLM", "STRATEGIC_LLM"), "openai:mock")
os.environ |= {"EMBEDDING": "custom:mock", "RETRIEVER": "searx", "COMPRESSION_THRESHOLD": "0"}
GPTResearcher = import_module("gpt_researcher").GPTResearcher
# Its cost estimates would download a tokenizer.
vars(sys.modules["gpt_researcher.utils.llm"])["estimate_llm_cost"] = lambda *_, **__: 0
vars(sys.modules["gpt_researcher.context.compression"])["estimate_embedding_cost"] = lambda *_, **__: 0
logging.disable(logging.INFO)
LOOP = asyncio.Runner()


class PeerReader:
    """Stands where its app's websocket does."""

    first_text: float | None = None

    async def send_json(self, message: dict[str, Any]) -> None:
        if message["type"] == "report" and self.first_text is None:
            self.first_text = time.monotonic()


async def _report(question: str, start: float) -> dict[str, Any]:
    reader = PeerReader()
    researcher = GPTResearcher(query=question, websocket=reader, verbose=False)
    context = await researcher.conduct_research()
    report = await researcher.write_report()
    if not (context and report and reader.first_text):
        raise RuntimeError("gpt-researcher found no context or streamed no report.")
    return {"first_text": reader.first_text - start}


def run(question: str, count: int = 1) -> dict[str, Any]:
    async def together() -> list[dict[str, Any]]:
        return await asyncio.gather(*(_report(question, start) for _ in range(count)))

    start, cpu = time.monotonic(), time.process_time()
    first, *_ = LOOP.run(together())
    spent = {"end": time.monotonic(), "cpu": time.process_time() - cpu, "megabytes": peak_megabytes()}
    return {"start": start, **spent, **first}


if __name__ == "__main__":
    serve(run=run)
