"""Checks on what goes into a run and on what comes out."""

from core.guardrails.query import QueryRejected, check_query

__all__ = ["QueryRejected", "check_query"]
