"""What all records share."""

import hashlib

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen data. Records are stored as JSON, so a new field needs a default and none is renamed."""

    model_config = ConfigDict(frozen=True)


def content_id(*parts: str | bytes | int | None) -> str:
    """An id that depends only on content, so that every worker derives the same one."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else str(part).encode(errors="replace"))
        digest.update(b"\0")
    return digest.hexdigest()[:16]
