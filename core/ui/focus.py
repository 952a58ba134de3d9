"""What a click on a figure or a note mark opens."""

from core.schemas.record import Record


class Focus(Record):
    claim: str
    figure: int | None = None
    """Its index in the claim's ties. With none, the claim is opened as a whole."""
    fact: int = 0
    """Which of a formula's inputs is shown."""
    passage: str = ""
    """The cited passage to show first."""
    page: int | None = None
    """The printed page that the reader has turned to."""

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)
