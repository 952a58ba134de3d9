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
    count = int(request.part("Sub questions for research or files").split()[0])
    tasks = [sub_question(f"{question} {angle}", angle) for angle in ANGLES[:count]]
    return routing("files" if request.part("Attached files") else "research", *tasks)


def findings(request):
    question = request.part("Your sub question")
    # Each angle takes other sentences, as researchers with different questions would.
    skip = 2 * next((n for n, angle in enumerate(ANGLES) if question.endswith(angle)), 0)
    best = best_sentences(request, question, skip + 3)
    return {"findings": best[skip:] or best[-1:], "leads": []}


def workings(request):
    found = request.statements("Findings")
    metrics = [
        {"entity": "", "name": name.lower(), "value": float(value.replace(",", "")), "unit": f"USD {scale}"}
        | {"period": year, "basis": "", "passage": finding["passages"][0]}
        for finding in found
        for name, value, scale, year in re.findall(
            r"(?i)(revenue|profit|income) (?:was|of) \$([\d,.]*\d) (million|billion) in (\d{4})",
            finding["text"],
        )
    ]
    advice = [{"text": "Read the next report before acting on this.", "passages": found[0]["passages"]}]
    insights = best_sentences(request, "", 99)[-1:]
    return {"metrics": metrics, "calculations": [], "insights": insights, "recommendations": advice}


def section(request):
    found = request.statements("Findings")
    return {"statements": found[:1] if "shorter" in request.part("Corrections") else found[:6]}


def summary(request):
    claims = sorted(request.statements("Checked claims"), key=lambda claim: claim["text"].startswith("For "))
    conclusion = [] if "no conclusion" in request.part("Length") else claims[-1:]
    return {
        "summary": claims[:2],
        "conclusion": conclusion,
        "gaps": [],
        "next_questions": ["What are the risks?"],
    }


def marks(score, *weak_areas):
    names = ("completeness", "accuracy", "coherence", "actionability")
    return dict.fromkeys(names, score) | {"weak_areas": list(weak_areas)}


def judgements(request, support=lambda claim: "supported"):
    claims = re.findall(r'<claim number="(\d+)"[^>]*>(.*?)</claim>', request.prompt, re.S)
    return {"judgements": [{"claim": int(n), "support": support(text), "why": ""} for n, text in claims]}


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
    "Judgements": judgements,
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
