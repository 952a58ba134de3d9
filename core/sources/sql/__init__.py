"""Read-only SQL over uploaded tables. A result is a source of its own, which says how it was computed."""

from collections.abc import Sequence

from core.schemas.evidence import Document, Reading
from core.sources.sql import engine
from core.sources.sql.catalogue import describe, sheets
from core.sources.sql.form import AGGREGATES, Choices, Filter, Form, choices, form_query
from core.sources.sql.query import QueryFailed, understand
from core.sources.sql.result import result_reading

__all__ = [
    "AGGREGATES",
    "Choices",
    "Filter",
    "Form",
    "QueryFailed",
    "choices",
    "describe",
    "run_form",
    "run_query",
]


def run_query(documents: Sequence[Document], sql: str) -> Reading:
    """The result of one SELECT. Raises QueryFailed, with what a model needs to correct the query."""
    query = understand(sql, sheets(documents))
    return result_reading(query, engine.run(query))


def run_form(documents: Sequence[Document], form: Form) -> Reading:
    return run_query(documents, form_query(form))
