"""For a small model: code answers plain questions about the financial statements."""

from core.workflow.routes.small.measures.answers import Answer, answer
from core.workflow.routes.small.measures.requests import left_out

__all__ = ["Answer", "answer", "left_out"]
