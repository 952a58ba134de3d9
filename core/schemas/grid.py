"""A grid: the same questions put to each of several files or companies."""

from typing import Literal

from core.schemas.claims import Claim, Verdict
from core.schemas.record import Record

CellStatus = Literal["waiting", "checking", "answered", "not stated", "not verified", "failed"]


class GridCell(Record):
    source: str
    """The name of its row: a file or a company."""
    question: str
    status: CellStatus = "waiting"
    claims: tuple[Claim, ...] = ()
    """Its answer or, if "not verified", the claim that failed its check."""
    failure: str = ""

    @property
    def answer(self) -> str:
        return " ".join(claim.text for claim in self.claims) if self.status == "answered" else self.status

    @property
    def verdict(self) -> Verdict | None:
        """That of its weakest claim."""
        worst_first: tuple[Verdict, ...] = ("unverified", "needs_context", "verified")
        return next((v for v in worst_first if any(claim.verdict == v for claim in self.claims)), None)


class QuestionGrid(Record):
    cells: tuple[GridCell, ...]
    """Row by row."""

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(cell.question for cell in self.cells))

    @property
    def rows(self) -> dict[str, list[GridCell]]:
        rows: dict[str, list[GridCell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.source, []).append(cell)
        return rows

    @property
    def claims(self) -> list[Claim]:
        return [claim for cell in self.cells for claim in cell.claims]
