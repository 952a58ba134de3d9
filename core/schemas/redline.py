"""A redline: the sentences that one file adds to another, drops from it or words differently."""

from typing import Literal

from core.schemas.record import Record

ChangeKind = Literal["added", "removed", "changed"]


class Wording(Record):
    """A sentence, heading or table row of one file."""

    text: str
    page: int | None = None
    """Where it starts."""


class Change(Record):
    section: str
    heading: str = ""
    """The nearest one above it, within the section."""
    old: Wording | None = None
    new: Wording | None = None
    rolled: bool = False
    """Only dates or figures differ."""

    @property
    def kind(self) -> ChangeKind:
        return "changed" if self.old and self.new else "added" if self.new else "removed"


class Redline(Record):
    old_id: str
    new_id: str
    """The ids of the two sources."""
    changes: tuple[Change, ...]
    """In the new file's order, with removals where they stood."""
