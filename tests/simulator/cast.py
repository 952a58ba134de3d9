"""The usual reply of each agent. They copy sentences from their passages, so their claims hold up."""

import re

from tests.simulator.requests import Raw

ANGLES = ("Overview", "Results", "Growth", "Risks", "Customers", "Outlook", "Costs", "Competition")


def words(text):
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower())} - {"the", "and", "what", "was", "for"}


def best_sentences(request, question, count):
    """Statements made of the passages' prose sentences that share most words with the question."""
    found = [
        {"text": " ".join(sentence.split()), "passages": [label]}
        for label, text in request.passages.items()
        for paragraph in text.split("\n\n")
        if "|" not in paragraph
        for sentence in re.split(r"(?<=[a-z\d%)][.!?])\s+(?=[A-Z])", paragraph)
        if len(sentence) > 25 and sentence.rstrip().endswith(".")
    ]
    return sorted(found, key=lambda s: -len(words(s["text"]) & words(question)))[:count]


def sub_question(question, section="", search="", needs=()):
    return {"question": question, "search": search, "section": section, "needs": list(needs)}


def routing(route, *sub_questions, **more):
    empty = {"question": "", "title": "", "entities": [], "measures": [], "clarify": ""}
    return empty | {"route": route, "sub_questions": list(sub_questions)} | more


def route(request):
    question, earlier = (
        request.part("Request"),
        re.findall(r"^(?:Earlier turns: )?Q: (.*)", request.prompt, re.M),
    )
    if earlier and re.search(r"(?i)shorter|rewrite", question):
        return routing("revise")
    if earlier:
        return routing("answer", sub_question(question), question=f"{earlier[-1]} {question}", title=question)
    count = {"2 to 3": 2, "2 to 6": 5}.get(request.part("Sub questions for research or files"), 7)
    measures = ["Revenue"] if "revenue" in question.lower() else []
    tasks = [sub_question(f"{question} {angle}", angle) for angle in ANGLES[:count]]
    return routing("files" if request.part("Attached files") else "research", *tasks, measures=measures)


def findings(request):
    question = request.part("Your sub question")
    # Each angle takes other sentences, as researchers with different questions would.
    skip = 2 * next((n for n, angle in enumerate(ANGLES) if question.endswith(angle)), 0)
    best = best_sentences(request, question, skip + 3)
    return {"findings": best[skip:] or best[-1:], "leads": []}


def section_of(*statements, tables=(), is_list=False):
    return {"paragraphs": [{"is_list": is_list, "statements": list(statements)}], "tables": list(tables)}


def said(text, *passages, judgement=False):
    return {"text": text, "passages": list(passages), "judgement": judgement}


def workings(request):
    """Copies the rows of the first table that are named after the plan's measures."""
    wanted = request.part("Measures").lower()
    for label, text in request.passages.items():
        header = re.search(r"^row \| .*", text, re.M)
        rows = [line.split(" | ") for line in re.findall(r"^r\d+ \| .*", text, re.M)]
        rows = [
            [name, *(f"{cell}{{{label}.{row}c{n}}}" for n, cell in enumerate(cells, 1))]
            for row, name, *cells in rows
            if name.lower() in wanted
        ]
        if header and rows:
            table = {
                "title": "Key figures (USD million)",
                "columns": ["", *re.findall(r"c\d+: (\w*)", header[0])],
            }
            return {"tables": [table | {"rows": rows}], "insights": []}
    return {"tables": [], "insights": []}


def section(request):
    return section_of(*request.statements("Findings")[:6])


def summary(request):
    claims = [claim for claim in request.statements("Claims") if claim["text"].endswith(".")]
    claims = claims or request.statements("Claims")
    advice = said("Read the next report before acting on this.", *claims[0]["passages"])
    return {
        "summary": claims[:2],
        "gaps": [],
        "recommendations": [] if "no recommendations" in request.part("Length") else [advice],
        "next_questions": ["What are the risks?"],
    }


def rewritten(request):
    """Keeps the first claim of each part."""
    parts = re.findall(r"## (.*)\n- (.*) \[([P\d, ]*)\]$", request.prompt, re.M)
    first = {heading: said(text, *labels.split(", ")) for heading, text, labels in parts}
    opening = first.pop("Summary")
    sections = [{"heading": heading, "paragraphs": [{"statements": [one]}]} for heading, one in first.items()]
    return {"summary": [opening], "sections": sections, "tables": [1]}


def repairs(request):
    """Puts the right figure in where it is given one, and otherwise gives the statement up."""
    mended = []
    for number, text, labels, notes in re.findall(
        r"^(?:Statements: )?(\d+)\. \w+: (.*) \[([P\d, ]*)\]((?:\n   .*)*)", request.prompt, re.M
    ):
        changes = re.findall(r"In place of (.*): (.*)", notes)
        for old, new in changes:
            text = re.sub(re.escape(old) + r"(?:\{.*?\})?", lambda _, new=new: new, text)
        mended += [said(text, *labels.split(", ")) | {"number": int(number)}] if changes else []
    return {"repairs": mended}


def marks(score, *weak_areas):
    names = ("completeness", "accuracy", "coherence", "actionability")
    return dict.fromkeys(names, score) | {"weak_areas": list(weak_areas)}


def judgements(request, support=lambda claim: "supported"):
    claims = re.findall(r'<claim number="(\d+)"[^>]*>(.*?)</claim>', request.prompt, re.S)
    opinions = {int(number): support(text) for number, text in claims}
    faults = [
        {"claim": n, "why": "a nuance", "support": s}
        for n, s in opinions.items()
        if s not in ("supported", None)
    ]
    return {"faults": faults, "supported": [n for n, s in opinions.items() if s == "supported"]}


def meanings(request):
    """The chooser takes the first candidate for every figure that has one, and finds no fault."""
    figures = re.findall(r"^ Figure (\d+): .*(\n  a\))?", request.prompt, re.M)
    claims = re.findall(r"^Claim (\d+):", request.prompt, re.M)
    means = [{"figure": int(n), "means": "a" if offered else "none"} for n, offered in figures]
    return {"figures": means, "faults": [], "supported": list(map(int, claims))}


def short_answer(request):
    """A small model is given plain text, and answers with its sentence that best fits the question."""
    text, _, question = request.prompt.removeprefix("Facts: ").rpartition("\n\nQuestion: ")
    return Raw(max(re.split(r"(?<=\.)\s+(?=[A-Z])", text), key=lambda s: len(words(s) & words(question))))


CAST = {
    "Routing": route,
    "SmallRouting": lambda request: {
        "route": "research",
        "questions": [f"{request.part('Main question')} Risks"],
    },
    "Findings": findings,
    "Workings": workings,
    "SectionText": section,
    "SummaryText": summary,
    "ReportText": rewritten,
    "Repairs": repairs,
    "Judgements": judgements,
    "Meanings": meanings,
    "Critique": lambda request: marks(8),
    "Grades": lambda request: dict.fromkeys(request.schema["properties"], "good"),
    "StyleReview": lambda request: {"ok": True, "fixes": []},
    "Queries": lambda request: {"queries": []},
    "Advice": lambda request: {"next_step": "Monitor the price of steel."},
}


def play(request):
    if request.agent in CAST:
        return CAST[request.agent](request)
    if not request.schema:
        return short_answer(request)
    raise LookupError(f"The simulator has no part for {request.schema}")
