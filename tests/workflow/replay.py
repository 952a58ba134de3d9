"""Plays back what a capable model answered in one conversation about the example files.

A reply is found by its agent and subject, and its labels by their passages' first words, so that the
recording outlasts changes to prompts and ranking.
"""

import json
import re
from pathlib import Path

from tests.simulator import cast

RECORDING = Path(__file__).with_name("conversation.jsonl")


def key_of(request):
    subjects = map(request.part, ("Your sub question", "Your heading", "Request", "Question"))
    return f"{request.agent}: {next(filter(None, subjects), '')}"


def openings(request):
    """By label: the file that each passage is from, and how it starts."""
    found = re.findall(r'<passage id="(P\d+)" from="([^,"]*)[^>]*>\n(.{0,120})', request.prompt, re.S)
    return {label: f"{file}: {text}" for label, file, text in found}


def player():
    *entries, judged = map(json.loads, RECORDING.read_text(encoding="utf-8").splitlines())

    def play(request):
        if request.agent == "Judgements":
            return cast.judgements(request, judged["opinions"].get)
        entry = next(entry for entry in entries if entry["for"] == key_of(request))
        entries.remove(entry)
        labels = {opening: label for label, opening in openings(request).items()}
        now = {label: labels.get(opening, "P0") for label, opening in entry["passages"].items()}
        return json.loads(re.sub(r"P\d+", lambda old: now.get(old[0], old[0]), json.dumps(entry["reply"])))

    return play
