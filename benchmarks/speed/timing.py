"""One timed turn of either side, with what the services saw of it."""

from dataclasses import dataclass
from typing import Any

from benchmarks.speed import workload
from benchmarks.speed.side import BenchmarkFailed, Side

RESEARCHERS = 6
TOOL_ROUNDS = 3


@dataclass(frozen=True)
class TimedTurn:
    result: dict[str, Any]
    calls: list[dict[str, Any]]

    @classmethod
    def of(cls, side: Side, services: Side, **options: object) -> "TimedTurn":
        return cls(side("run", question=workload.QUESTION, **options), services("calls"))

    @property
    def wall(self) -> float:
        return float(self.result["end"] - self.result["start"])

    @property
    def overhead(self) -> float:
        """The time during which no service had a request in hand."""
        idle, busy_until = 0.0, self.result["start"]
        for call in sorted(self.calls, key=lambda call: call["start"]):
            idle += max(0, call["start"] - busy_until)
            busy_until = max(busy_until, call["end"])
        return float(idle + max(0, self.result["end"] - busy_until))

    def count(self, kind: str) -> int:
        return sum(call["kind"] == kind for call in self.calls)

    def total(self, field: str) -> int:
        return sum(call.get(field, 0) for call in self.calls)

    def figures(self) -> dict[str, float]:
        reported = ("first_text", "first_passages", "cpu")
        return {
            "wall": self.wall,
            **{name: self.result[name] for name in reported if name in self.result},
            "overhead": self.overhead,
            "requests": self.count("chat"),
            "tokens_in": self.total("tokens_in"),
            "tokens_out": self.total("tokens_out"),
            "searches": self.count("search"),
            "pages": self.count("page"),
        }

    def as_specified(self, revisions: int = 0) -> "TimedTurn":
        """Raises unless each of Footnote's standard reports is the one that the workload fixes."""
        shapes = self.result["shapes"]
        wanted = {"sections": len(workload.HEADINGS), "claims": workload.CLAIMS, "researchers": RESEARCHERS}
        wanted["failed"] = 2
        for shape in shapes:
            as_long = 0 <= shape["words"] - workload.WORDS <= workload.WORDS / 50
            as_long &= 2 * shape["with_figures"] >= workload.CLAIMS
            if not (as_long and wanted.items() <= shape.items() and len(shape["revisions"]) == revisions):
                raise BenchmarkFailed(f"A report is not the fixed workload's: {shape}")
        if self.total("tool_round") != TOOL_ROUNDS * len(shapes):
            raise BenchmarkFailed(f"{len(shapes)} runs made {self.total('tool_round')} tool rounds.")
        if self.total("judged") < workload.CLAIMS * len(shapes):
            raise BenchmarkFailed(f"The model judged {self.total('judged')} claims in {len(shapes)} runs.")
        return self
