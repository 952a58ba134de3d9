"""The lines of the trace: what each agent was asked, wrote, called and decided."""

import json

from markupsafe import Markup

from core.schemas.events import Event, Usage
from core.ui.activity import LogEntry
from core.ui.markup import tag
from core.ui.wording import Label, cost, count, dotted, duration, shorten

LONGEST_OUTPUT = 20_000
LIVE_TAIL = 1200
LABELS = {
    "agent_started": Label("Agent", "blue"),
    "tool_call": Label("Tool", "violet"),
    "tool_result": Label("Tool", "violet"),
    "handover": Label("Hand-over", "gray"),
    "passages": Label("Passages", "gray"),
    "finding": Label("Finding", "gray"),
    "section": Label("Section checked", "green"),
    "attempt": Label("Retry", "orange"),
    "round": Label("Revision", "orange"),
    "wait": Label("Wait", "orange"),
    "failure": Label("Failure", "red"),
    "progress": Label("Progress", "gray"),
}


def line(entry: LogEntry, first: float) -> Markup:
    event = entry.event
    when = "{:.0f}:{:04.1f}".format(*divmod(round(event.at - first, 1), 60))
    body = tag("div", _label(entry).chip, *_body(entry))
    return tag("div.entry.ruled", tag("time", when), tag("strong", event.agent), body)


def _label(entry: LogEntry) -> Label:
    event = entry.event
    if event.kind == "guardrail":
        return (
            Label("Guardrail passed", "green")
            if event.data.get("passed")
            else Label("Guardrail failed", "red")
        )
    if event.kind == "correction":
        return Label("Claim corrected", "orange") if event.data.get("now") else Label("Claim removed", "red")
    if entry.failed:
        return Label("Agent failed", "red")
    return LABELS.get(event.kind, LABELS["agent_started"])


def _body(entry: LogEntry) -> list[object]:
    event, data = entry.event, entry.event.data
    match event.kind:
        case "agent_started":
            return _agent_run(entry)
        case "tool_call":
            arguments = tag("pre", _printed(data.get("arguments")))
            result = _fold(event, "Result", _printed(entry.end.data.get("result"))) if entry.end else ""
            return [tag("strong", event.text), arguments, result]
        case "handover":
            return [f"To {data.get('to')}", f": {event.text}" if event.text else ""]
        case "wait":
            return [dotted(event.text, data.get("seconds") and duration(data["seconds"]))]
        case "passages":
            found = [f"{passage['source']}\n{passage['text']}" for passage in data["passages"]]
            return [event.text, _fold(event, count(len(found), "passage"), "\n\n".join(found))]
        case "finding":
            return [event.text, tag("p.note", data.get("source", ""))]
        case "correction":
            now = tag("p", data["now"], dir="auto") if data.get("now") else ""
            return [tag("del", event.text, dir="auto"), now, tag("p.note", data.get("reason", ""))]
        case "section":
            return [dotted(data["heading"], count(len(data["claims"]), "claim"))]
    return [event.text]


def _agent_run(entry: LogEntry) -> list[object]:
    event, output = entry.event, "".join(entry.text)
    task = shorten(event.text, 400)
    if entry.end is None:
        streamed = tag("pre", output[-LIVE_TAIL:]) if output else ""
        return [task, tag("p.note", dotted(event.data.get("model"), "not finished")), streamed]
    usage = Usage.model_validate(entry.end.data)
    # A fallback may have answered in place of the model that was asked first.
    spent = dotted(
        entry.end.data.get("model") or event.data.get("model"),
        duration(entry.end.at - event.at),
        f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out",
        usage.cost is not None and cost(usage),
        entry.end.text,
    )
    return [task, tag("p.note", spent), _fold(event, "Output", output) if output else ""]


def _printed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _fold(event: Event, title: str, text: str) -> Markup:
    return tag(
        "details",
        tag("summary", title),
        tag("pre", shorten(text, LONGEST_OUTPUT)),
        id=f"event-{event.position}",
    )
