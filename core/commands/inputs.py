"""The files that a command line names."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.commands.terminal import note
from core.schemas.errors import FootnoteError, UnreadableFile
from core.schemas.evidence import Document, Reading
from core.schemas.runs import Upload

MOST_MEGABYTES = 200


def content(path: Path) -> bytes:
    try:
        if path.stat().st_size <= (most := MOST_MEGABYTES * 2**20):
            with path.open("rb") as file:
                if len(data := file.read(most + 1)) <= most:  # A pipe has no size to go by.
                    return data
        raise UnreadableFile(f"{path} is larger than {MOST_MEGABYTES} MB. Split it.")
    except OSError as error:
        raise UnreadableFile(f"Cannot open {path}: {error.strerror}.") from None


def uploads(paths: Sequence[Path]) -> list[Upload]:
    """Files are cited by name, or by path where two share a name."""
    paths = list(dict.fromkeys(paths))
    names = Counter(path.name for path in paths)
    return [
        Upload(name=path.name if names[path.name] == 1 else str(path), content=content(path))
        for path in paths
    ]


def readings(paths: Sequence[Path]) -> list[Reading]:
    from core.sources.files import read_file

    found = [read_file(upload.name, upload.content) for upload in uploads(paths)]
    for reading in found:
        for caveat in reading.source.caveats:
            note(f"{reading.source.title}: {caveat}")
    return found


def documents(paths: Sequence[Path]) -> list[Document]:
    from core.evidence.passages import cut

    if not paths:
        raise FootnoteError("Name the source files with --file.")
    return [cut(reading) for reading in readings(paths)]


def team_definition(name_or_file: str) -> str:
    from core.teams import PRESETS

    if name_or_file in PRESETS:
        return PRESETS[name_or_file]
    if not os.path.exists(name_or_file):  # noqa: PTH110 - Path.exists raises for a very long name
        raise FootnoteError(f'"{name_or_file}" is neither a file nor a preset ({", ".join(PRESETS)}).')
    try:
        return content(Path(name_or_file)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UnreadableFile(f"{name_or_file} is not UTF-8, which TOML requires. Save it as UTF-8.") from None
