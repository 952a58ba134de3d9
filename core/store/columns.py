"""Column types that behave alike on SQLite and PostgreSQL."""

import json
import re
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and neither database can encode half a surrogate pair."""
    return _UNSTORABLE.sub("\ufffd", text)


class SafeText(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite would otherwise drop the zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def as_json(record: BaseModel) -> str:
    """Pydantic's own writer raises on a lone surrogate, and turns NaN into a null it cannot read back."""
    return json.dumps(
        record.model_dump(), default=to_jsonable_python, ensure_ascii=False, separators=(",", ":")
    )
