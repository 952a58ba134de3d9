"""A model request in a form common to both wire formats, and the kinds of reply that a script can give."""

import re
from dataclasses import dataclass, field


@dataclass
class Request:
    instructions: str
    prompt: str
    schema: dict
    """Of the output that was asked for."""
    tools: list[str]
    results: list[str]
    """What tools have returned so far."""
    output_tool: str | None
    key: str
    model: str
    body: dict = field(repr=False)

    @property
    def agent(self):
        """The output type's name, told by its fields, since Gemini is not sent the name."""
        fields = set(self.schema.get("properties", {}))
        return next(
            (name for name, known in OUTPUTS.items() if known <= fields), self.schema.get("title", "")
        )

    @property
    def passages(self):
        """Label to text, for the passages in the prompt and in tool results."""
        text = "\n".join([self.prompt, *self.results])
        return dict(re.findall(r'<passage id="(P\d+)"[^>]*>\n(.*?)\n</passage>', text, re.S))

    def part(self, title):
        """The body of one titled part of the prompt."""
        found = re.findall(rf"(?:^|\n\n){title}:[ \n](.*?)(?=\n\n[A-Z][a-z ]+:[ \n]|\Z)", self.prompt, re.S)
        return found[-1] if found else ""

    def statements(self, title):
        lines = re.findall(r"^- (.*) \[([P\d, ]*)\]$", self.part(title), re.M)
        return [{"text": text, "passages": labels.split(", ")} for text, labels in lines]


OUTPUTS = {
    "Routing": {"route", "sub_questions"},
    "SmallRouting": {"route", "questions"},
    "Findings": {"findings", "leads"},
    "Workings": {"tables", "insights"},
    "SummaryText": {"summary", "next_questions"},
    "ReportText": {"summary", "sections", "tables"},
    "Repairs": {"repairs"},
    "Critique": {"completeness", "weak_areas"},
    "Grades": {"completeness"},
    "StyleReview": {"ok", "fixes"},
    "Advice": {"next_step"},
    "Meanings": {"figures", "faults"},
    "Judgements": {"faults", "supported"},
    "Form": {"work_out"},
    "Queries": {"queries"},
    "Items": {"rows"},
    "SectionText": {"paragraphs"},
}


@dataclass
class Call:
    """Call a tool."""

    tool: str
    arguments: dict


@dataclass
class Raw:
    """Send this text as the answer. The stream may then "stall" or be "cut", or finish for another reason."""

    text: str
    finish: str = "stop"


@dataclass
class Failing:
    status: int
    body: dict = field(default_factory=lambda: {"error": {"message": "Simulated failure"}})
    headers: dict = field(default_factory=dict)
