"""What the simulated model answers. Every reply fills its schema, at the length that its prompt asks for."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import cache
from itertools import count, cycle, islice, zip_longest
from pathlib import Path
from typing import Any

from core.checking.claims import pointing_at
from core.checking.references import Cited
from core.checking.stated import figures_in
from core.checking.ties import ties_for
from core.evidence.passages import text_excerpt
from tests.simulator.requests import Call, Request

WORKLOAD = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
QUESTION: str = WORKLOAD["question"]
TOPICS: list[dict[str, str]] = WORKLOAD["topics"]
HEADINGS = list(dict.fromkeys(topic["section"] for topic in TOPICS))

WORDS = 1200
CLAIMS = 40
SUMMARY_CLAIMS = 4
FINDINGS = 6
FINDING_WORDS = 20
"""As the researchers are told."""
STATEMENTS = CLAIMS + 2
"""With the recommendations, which take no verdict."""
STATEMENT_WORDS = round(WORDS / STATEMENTS)
PADDING = "as the published account of the subject explains in some detail for its general readers"
OVERSTATED = "Everyone agrees that"
"""Opens the claim whose wording fails."""

Statement = dict[str, Any]
_SERIALS = count(10_000)


def new_word() -> str:
    """Put in every sentence, so that nothing that a process remembers of one run can serve another."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(next(_SERIALS)))


def reworded(sentence: str, opening: str) -> str:
    """One of the peer's statements, of the same length as Footnote's."""
    core = re.sub(r" \([^()]*\)", "", sentence).rstrip('."')
    words = [*opening.split(), *core.split()][: STATEMENT_WORDS - 1]
    words += islice(cycle(PADDING.split()), STATEMENT_WORDS - 1 - len(words))
    return " ".join([*words, new_word()]) + "."


def _sentences(text: str) -> list[str]:
    parts = re.split(r"(?<=[a-z\d%)]{2}\.)\s+(?=[A-Z])", text)
    return [" ".join(part.split()) for part in parts if len(part.split()) >= 18]


@cache
def _stretches(passage: str, length: int) -> tuple[list[str], list[str]]:
    """Runs of a passage's words with figures, each followed by `{P}`, and runs with none."""
    excerpt, words = text_excerpt(passage), re.sub(r' \([^()]*\)|["{}]', "", passage).split()
    with_figures, without = list[str](), list[str]()
    for start in range(0, len(words) - length + 1, length // 2):
        text = " ".join(words[start : start + length]).rstrip(".,;:")
        ties = ties_for(
            pointing_at(Cited(f"Records show that {text} too.", (excerpt.passage.id,))), [excerpt]
        )
        if len(ties) == len(figures_in(f"Records show that {text} too.")) and all(
            t.outcome == "tied" for t in ties
        ):
            for end in (tie.end - len("Records show that ") for tie in reversed(ties)):
                text = f"{text[:end]}{{P}}{text[end:]}"
            (with_figures if ties else without).append(text)
    return with_figures, without


def _statements(passages: dict[str, str], opening: str, wanted: int, words: int) -> list[Statement]:
    """Every other one has figures. Each passage gives one before any gives a second."""
    kinds = [
        sorted(
            (place, label, text)
            for label, passage in passages.items()
            for place, text in enumerate(_stretches(passage, words - 4)[kind])
        )
        for kind in (0, 1)
    ]
    mixed = [entry for pair in zip_longest(*kinds) for entry in pair if entry]
    return [
        {"text": f"{opening} {text.replace('{P}', f'{{{label}}}')} {new_word()}.", "passages": [label]}
        for _, label, text in mixed[:wanted]
    ]


def _again(statement: Statement, opening: str) -> Statement:
    """Every opening has three words, which this replaces."""
    return statement | {"text": f"{opening} {statement['text'].split(' ', 3)[3]}"}


def _plan(request: Request) -> dict[str, Any]:
    topics = TOPICS[:3] if request.part("Sub questions for research or files") == "2 to 3" else TOPICS
    fields = ("question", "search", "section")
    tasks: list[dict[str, object]] = [{**{key: t[key] for key in fields}, "needs": []} for t in topics]
    start = {"route": "research", "question": "", "clarify": "", "sub_questions": tasks}
    return start | {"entities": [], "measures": [], "title": WORKLOAD["title"]}


def _research(request: Request) -> dict[str, Any] | Call:
    topic = next(topic for topic in TOPICS if topic["question"] == request.part("Your sub question"))
    if "second_search" in topic and "search" in request.tools and not request.results:
        return Call("search", {"keywords": topic["second_search"]})
    shown = "\n".join([request.prompt, *request.results])
    labels = re.findall(rf'<passage id="(P\d+)" from="{re.escape(topic["article"])}', shown)
    findings = _statements(
        {label: request.passages[label] for label in labels}, "Sources say that", FINDINGS, FINDING_WORDS
    )
    return {
        "findings": findings,
        "leads": [] if request.part("Leads") else WORKLOAD["next_questions"][:1],
    }


def _section(request: Request) -> dict[str, Any]:
    """The section with two researchers has one claim more, and the two that fail."""
    first, revised = request.part("Your heading") == HEADINGS[0], request.part("Corrections")
    opening = "Records confirm that" if revised else "Records show that"
    statements = _statements(
        request.passages, opening, (CLAIMS - SUMMARY_CLAIMS) // len(HEADINGS) + first, STATEMENT_WORDS
    )
    if first:
        miscopied = re.sub(
            r"(\d[\d,.]*)([^\d{]*)\{(P\d+)\}", r"7\1\2{\3(\1)}", statements[0]["text"], count=1
        )
        statements[:2] = statements[0] | {"text": miscopied}, _again(statements[1], OVERSTATED)
    return {"paragraphs": [{"statements": statements[:4]}, {"statements": statements[4:]}], "tables": []}


def _summary(request: Request) -> dict[str, Any]:
    claims = [claim for claim in request.statements("Claims") if claim["text"].startswith("Records")][1:]
    with_figures, without = ([c for c in claims if ("{" in c["text"]) == kind][::4] for kind in (True, False))
    return {
        "summary": [_again(claim, "In short then") for claim in (*with_figures[:2], *without[:2])],
        "gaps": [],
        "recommendations": [_again(claim, "Look into whether") for claim in without[2:4]],
        "next_questions": WORKLOAD["next_questions"],
    }


def _judgements(request: Request) -> dict[str, Any]:
    claims = re.findall(r'<claim number="(\d+)"[^>]*>(.*)', request.prompt)
    failing = [int(number) for number, text in claims if text.startswith(OVERSTATED)]
    why = "The passage does not say that everyone agrees on this."
    return {
        "faults": [{"claim": number, "why": why, "support": "absent"} for number in failing],
        "supported": [int(number) for number, _ in claims if int(number) not in failing],
    }


def _repairs(request: Request) -> dict[str, Any]:
    repairs = []
    for number, text, labels in re.findall(
        r"^(\d+)\. Statement: (.*) \[(P[P\d, ]*)\]$", request.prompt, re.M
    ):
        right = re.sub(r"7(\d[\d,.]*)([^\d{]*)\{(P\d+)\(\1\)\}", r"\1\2{\3}", text)
        repairs.append(
            _again(
                {"number": int(number), "text": right, "passages": labels.split(", ")}, "Records show that"
            )
        )
    return {"repairs": repairs}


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
    "Repairs": _repairs,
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
