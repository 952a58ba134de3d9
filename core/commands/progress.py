"""A run's events as lines on standard error."""

import json
from collections import defaultdict
from contextlib import suppress

from core.commands.terminal import note, one_line
from core.models.gemini import FREE_TIER_NOTICE
from core.schemas.events import Event, Usage
from core.schemas.evidence import titled_page
from core.settings import Settings

WIDTH = 200
PROGRESS_SECONDS = 5


def announce_models(settings: Settings) -> None:
    """Says what the local model will download, before it does, and once who else may read the files."""
    from core.models.choice import readiness, uses_free_gemini

    told = settings.data_dir / "told-of-gemini-free-tier"
    if uses_free_gemini(settings) and not told.exists():
        note(FREE_TIER_NOTICE)
        with suppress(OSError):
            told.parent.mkdir(parents=True, exist_ok=True)
            told.touch()
    for model in readiness(settings):
        if model.name.startswith("local:"):
            note(f"{model.name}: {model.detail}")


class Narrator:
    """Agents stream at the same time, so each one's text is gathered and printed a line at a time."""

    def __init__(self, started: float) -> None:
        self._started = started
        self._streamed: defaultdict[str, str] = defaultdict(str)
        self._progressed = 0.0

    def tell(self, event: Event) -> None:
        if event.kind == "agent_text":
            self._streamed[event.step] += event.text
            while len(text := self._streamed[event.step]) >= WIDTH:
                end = text.rfind(" ", WIDTH // 2, WIDTH) + 1 or WIDTH
                self._say(event, f"| {text[:end]}", WIDTH + 2)
                self._streamed[event.step] = text[end:]
            return
        if rest := self._streamed.pop(event.step, "").strip():
            self._say(event, f"| {rest}", WIDTH + 2)
        if event.kind == "progress" and event.data.get("fraction") not in (None, 1):
            if event.at - self._progressed < PROGRESS_SECONDS:
                return
            self._progressed = event.at
        self._say(event, describe(event), 3 * WIDTH if event.kind == "failure" else WIDTH)

    def _say(self, event: Event, text: str, width: int) -> None:
        seconds = max(event.at - self._started, 0)
        note(f"{seconds:6.1f}s {one_line(event.agent, 24):<16} {one_line(text, width)}")


def describe(event: Event) -> str:
    text, data = event.text, event.data
    match event.kind:
        case "agent_started":
            return f"started with {data.get('model')}" + (f": {text}" if text else "")
        case "agent_finished":
            return f"ended: {text}" if text else f"finished ({spent(Usage.model_validate(data))})"
        case "tool_call":
            return f"calls {text} {_compact(data.get('arguments'))}"
        case "tool_result":
            return f"{text} gave {_compact(data.get('result'))}"
        case "handover":
            return f"hands over to {data.get('to')}: {text}"
        case "task":
            return f"task {data.get('id')} {data.get('status')}: {data.get('question')}"
        case "passages":
            places = dict.fromkeys(titled_page(p["source"], p.get("page")) for p in data.get("passages", ()))
            return f"reads {'; '.join(places) or 'nothing'}"
        case "finding":
            return f"found: {text} ({titled_page(data.get('source', ''), data.get('page'))})"
        case "section":
            return f"checked the section {data.get('heading')}"
        case "wait":
            return f"waits {data.get('seconds')} s: {text}"
        case "progress" if data.get("fraction") is not None:
            return f"{text} ({data['fraction']:.0%})"
        case "round" | "failure":
            return f"{event.kind}: {text}"
    return text


def spent(usage: Usage) -> str:
    cost = "" if usage.cost is None else f", ${usage.cost:.4f}"
    requests = f"{usage.requests} request{'' if usage.requests == 1 else 's'}"
    return f"{requests}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out{cost}"


def _compact(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
