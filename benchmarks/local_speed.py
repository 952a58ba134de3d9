"""How fast the local model loads, reads and writes on this machine."""

import argparse
import asyncio
import resource
import sys
import time
from pathlib import Path
from statistics import median

from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelRequest

from core.models.local.model import LocalModel
from core.settings import load_settings

REPORT_TOKENS_IN, REPORT_TOKENS_OUT = 7000, 1000


async def speeds(model: LocalModel, text: str) -> tuple[float, float]:
    """Prompt and output tokens a second, for one request."""
    request = ModelRequest.user_text_prompt(f"{text}\n\nRetell this text in full.")
    started = time.monotonic()
    async with model_request_stream(model, [request], model_settings={"max_tokens": 64}) as stream:
        arrivals = [time.monotonic() async for _ in stream]
    usage = stream.get().usage
    return usage.input_tokens / (arrivals[0] - started), (usage.output_tokens - 1) / (
        arrivals[-1] - arrivals[0]
    )


async def measure(source: str, texts: list[str]) -> None:
    model = LocalModel(source)
    started = time.monotonic()
    await model.prepare(lambda text, _: print(text, file=sys.stderr))
    load = time.monotonic() - started
    reading, writing = map(median, zip(*[await speeds(model, text) for text in texts], strict=True))
    report = load + REPORT_TOKENS_IN / reading + REPORT_TOKENS_OUT / writing
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{source}: load {load:.1f} s, peak memory {peak / 1e9:.1f} GB")
    print(f"Prompt {reading:.0f} tokens/s, output {writing:.1f} tokens/s (medians of {len(texts)} requests)")
    print(f"Loading, then {REPORT_TOKENS_IN} tokens in and {REPORT_TOKENS_OUT} out: {report:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds encyclopedia/")
    parser.add_argument("--model", help="a Hugging Face repository or a folder")
    options = parser.parse_args()
    # A different text for each request, so that the prefix cache cannot help.
    files = sorted(
        path for path in (options.data / "encyclopedia").iterdir() if path.suffix in (".md", ".txt")
    )
    texts = [path.read_text(encoding="utf-8")[:3000] for path in files[:3]]
    asyncio.run(measure(options.model or load_settings().local_model, texts))


if __name__ == "__main__":
    main()
