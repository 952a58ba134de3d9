"""The usual reply of a team's agents. They consult as a chair would, and pass the work to someone new."""

import re

from tests.simulator.cast import best_sentences
from tests.simulator.requests import Call


def speaker(request):
    """The name of the team's agent that is asked, or None for any other agent."""
    found = re.search(r'^You are "(.*?)", an agent of a team', request.instructions, re.M)
    return found and found[1]


def choices(request, field):
    schema = request.schema["properties"].get(field, {})
    return schema.get("enum", [])


def play(request):
    if not speaker(request):
        return None
    colleagues = re.findall(r"^- (.*?)(?::.*)?$", request.part("You may consult"), re.M)
    # Only an agent that has nobody to hand the work to needs to ask.
    asks = "consult" in request.tools and not choices(request, "hand_off_to") and not request.part("Asked by")
    if asks and len(request.results) < len(colleagues):
        colleague = colleagues[len(request.results)]
        return Call("consult", {"agent": colleague, "question": request.part("Question")})
    return reply(request)


def reply(request, **changes):
    """The answer with no tool call. Fields that the agent was not asked for are left out."""
    heard = _heard(request)
    said = {statement["text"] for statement in heard}
    subject = f"{request.part('Your focus') or request.part('Question')} {request.part('Your position')}"
    found = best_sentences(request, subject, 99)
    own = ([statement for statement in found if statement["text"] not in said] or found)[:2]
    material = heard or own
    targets, path = choices(request, "hand_off_to"), request.part("Path so far").split(" → ")
    fields = {
        "findings": material[:1] if "ruling" in request.schema["properties"] else own,
        "answer": " ".join(s["text"] for s in own or material) or request.part("Facts") or "Nothing to add.",
        "sentences": request.part("Facts").splitlines()[:2],
        "summary": material[:2],
        "sections": [{"heading": "Findings", "findings": material[:8]}],
        "recommendations": [s | {"text": "Read the next report before acting."} for s in material[:1]],
        "gaps": [],
        "reason": "The first-hand source bears the claim out.",
        "ruling": "upheld",
        "remember": [],
        "reasoning": f"{speaker(request)} read the passages in order.",
        "hand_off_to": next((name for name in targets if name not in path), targets and targets[0]),
        "note": f"{speaker(request)} has finished.",
        "pass_on_conversation": True,
        "pass_on_thinking": True,
    }
    return {name: fields[name] for name in request.schema["properties"]} | changes


def _heard(request):
    text = "\n".join([request.part("Said so far"), *request.results, request.part("Earlier report")])
    lines = re.findall(r"^- (.*) \[(P[P\d, ]*)\]$", text, re.M)
    return [{"text": text, "passages": labels.split(", ")} for text, labels in dict(lines).items()]
