"""What the simulated model answers. Every reply fills its schema, at the length that its prompt asks for."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

from tests.simulator.requests import Call, Request

WORKLOAD = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
QUESTION: str = WORKLOAD["question"]
TOPICS: list[dict[str, str]] = WORKLOAD["topics"]
HEADINGS = list(dict.fromkeys(topic["section"] for topic in TOPICS))

WORDS = 1200
CLAIMS = 40
STATEMENTS = CLAIMS + 3
"""With the recommendations, which take no verdict."""
STATEMENT_WORDS = round(WORDS / STATEMENTS)
PADDING = "as the published account of the subject explains in some detail for its general readers"

Statement = dict[str, Any]
_SERIALS = count(10_000)


def new_word() -> str:
    """Put in every sentence, so that nothing that a process remembers of one run can serve another."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(next(_SERIALS)))


def reworded(sentence: str, opening: str) -> str:
    """A statement of the set length that no passage has word for word, so that a model must judge it."""
    core = re.sub(r" \([^()]*\)", "", sentence).rstrip('."')
    words = [*opening.split(), *core.split()][: STATEMENT_WORDS - 1]
    words += islice(cycle(PADDING.split()), STATEMENT_WORDS - 1 - len(words))
    return " ".join([*words, new_word()]) + "."


def _sentences(text: str) -> list[str]:
    parts = re.split(r"(?<=[a-z\d%)]{2}\.)\s+(?=[A-Z])", text)
    return [" ".join(part.split()) for part in parts if len(part.split()) >= 18]


def _statements(passages: dict[str, str], opening: str) -> list[Statement]:
    """Each passage's first sentence, then each one's second, so that the citations are spread."""
    found = [
        (place, {"text": reworded(sentence, opening), "passages": [label]})
        for label, text in passages.items()
        for place, sentence in enumerate(_sentences(text))
    ]
    return [statement for _, statement in sorted(found, key=lambda entry: entry[0])]


def _again(statements: Iterable[Statement], opening: str) -> list[Statement]:
    """Every opening has three words, which this replaces."""
    return [s | {"text": reworded(s["text"].split(" ", 3)[3], opening)} for s in statements]


def _plan(request: Request) -> dict[str, Any]:
    topics = TOPICS[:3] if request.part("Sub questions for research or files") == "2 to 3" else TOPICS
    fields = ("question", "search", "section")
    tasks: list[dict[str, object]] = [{**{key: t[key] for key in fields}, "needs": []} for t in topics]
    start = {"route": "research", "question": "", "title": WORKLOAD["title"], "sub_questions": tasks}
    return start | {"entities": [], "measures": [], "clarify": ""}


def _research(request: Request) -> dict[str, Any] | Call:
    topic = next(topic for topic in TOPICS if topic["question"] == request.part("Your sub question"))
    if "second_search" in topic and "search" in request.tools and not request.results:
        return Call("search", {"keywords": topic["second_search"]})
    shown = "\n".join([request.prompt, *request.results])
    labels = re.findall(rf'<passage id="(P\d+)" from="{re.escape(topic["article"])}', shown)
    findings = _statements({label: request.passages[label] for label in labels}, "Sources say that")
    return {
        "findings": findings[:5],
        "leads": [] if request.part("Leads") else WORKLOAD["next_questions"][:1],
    }


def _section(request: Request) -> dict[str, Any]:
    # One more from the section with two researchers brings the report to 40 claims.
    wanted = 7 if request.part("Your heading") == HEADINGS[0] else 6
    opening = "Records confirm that" if request.part("Corrections") else "Records show that"
    return {"statements": _statements(request.passages, opening)[:wanted]}


def _analysis(request: Request) -> dict[str, Any]:
    passages = request.passages
    metrics = [
        {key: value for key, value in metric.items() if key != "printed"} | {"basis": "", "passage": label}
        for metric in WORKLOAD["metrics"]
        for label in [label for label, text in passages.items() if metric["printed"] in text][:1]
    ]
    # The writers start from each passage's first sentences, so its last ones repeat nothing.
    statements = _statements(passages, "Taken together then")
    return {
        "metrics": metrics,
        "calculations": WORKLOAD["calculations"],
        "insights": statements[-3:],
        "recommendations": _again(statements[:3], "Look into whether"),
    }


def _summary(request: Request) -> dict[str, Any]:
    claims = [s for s in request.statements("Checked claims") if s["text"].startswith("Records")]
    chosen = claims[:: max(1, len(claims) // 6)]
    length = request.part("Length")
    return {
        "summary": [] if "no summary" in length else _again(chosen[:4], "In short then"),
        "conclusion": [] if "no conclusion" in length else _again(chosen[4:6], "It follows that"),
        "gaps": [],
        "next_questions": [] if "no next questions" in length else WORKLOAD["next_questions"],
    }


def _judgements(request: Request) -> dict[str, Any]:
    numbers = re.findall(r'<claim number="(\d+)"', request.prompt)
    return {"judgements": [{"claim": int(n), "support": "supported", "why": ""} for n in numbers]}


def _critique(request: Request) -> dict[str, Any]:
    """A run with a focus area is failed until one of its sections has been written again."""
    fails = request.part("Focus areas") and "Records confirm" not in request.prompt
    weak = [{"problem": WORKLOAD["weak_area"], "heading": HEADINGS[1], "research": ""}] if fails else []
    marks = dict.fromkeys(("completeness", "accuracy", "coherence", "actionability"), 6 if fails else 8)
    return {**marks, "weak_areas": weak}


AGENTS: dict[str, Callable[[Request], dict[str, Any] | Call]] = {
    "Routing": _plan,
    "Findings": _research,
    "SectionText": _section,
    "Workings": _analysis,
    "SummaryText": _summary,
    "Judgements": _judgements,
    "Critique": _critique,
}


def peer_reply(request: Request, pages: dict[str, tuple[str, str]]) -> str:
    """gpt-researcher's three requests. `pages` has each article's address and text, by title."""
    if "agent_role_prompt" in request.instructions:
        role = "You are an experienced research assistant. Write objective, well structured reports."
        return json.dumps({"server": "Research Agent", "agent_role_prompt": role})
    if not request.body.get("stream"):
        return json.dumps([topic["search"] for topic in TOPICS[2:5]])
    return _peer_report(pages)


def _peer_report(pages: dict[str, tuple[str, str]]) -> str:
    """As many statements as Footnote's. Its prompt asks for links in the text, and a list of references."""
    parts, references = [f"# {WORKLOAD['title']}"], ["## References"]
    for number, topic in enumerate(TOPICS):
        url, text = pages[topic["article"]]
        share = len(range(number, STATEMENTS, len(TOPICS)))
        statements = [reworded(sentence, "Records show that") for sentence in _sentences(text)[:share]]
        link = f"([{topic['article']}]({url}))"
        paragraphs = [" ".join([*statements[at : at + 3], link]) for at in range(0, share, 3)]
        parts += [f"## {topic['section']}", *paragraphs]
        references.append(f"{topic['article']}. [{url}]({url})")
    return "\n\n".join([*parts, *references])
