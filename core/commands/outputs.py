"""The files that a command writes."""

from collections.abc import Iterable
from pathlib import Path

from core.schemas.errors import FootnoteError


def refuse_to_replace(option: str, path: Path | None, given: Iterable[Path]) -> None:
    """Call it before the work begins, so that nothing is spent on a result that cannot be saved."""
    if path and path.resolve() in {file.resolve() for file in given}:
        raise FootnoteError(f"{option} needs another name: {path} is one of the files to be read.")


def save(path: Path, content: bytes, remedy: str = "") -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise FootnoteError(f"Cannot write {path}: {error.strerror}. {remedy}".strip()) from None
