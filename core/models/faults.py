"""What a model's failure means: whether to try again, and what to tell the user."""

import re
from dataclasses import dataclass

import httpx2
from pydantic_ai import exceptions as errors

from core.schemas.errors import KeyRefused, ModelFailed

MODEL_ERRORS = (errors.AgentRunError, httpx2.HTTPError, TimeoutError)
LONGEST_WAIT = 120


@dataclass(frozen=True)
class Fault:
    cause: str
    remedy: str = "Retry the run, or set FOOTNOTE_FALLBACK_MODEL."
    attempts: int = 1
    """How many tries in all this kind of fault is worth."""
    wait: float | None = None
    """Seconds that the provider asked for."""
    lasting: bool = False
    """Every other request of this run would fail the same way."""
    too_long: bool = False
    malformed: bool = False
    cut_off: bool = False
    """The reply, or the reasoning before it, needs more tokens."""
    error: type[ModelFailed] = ModelFailed


def diagnose(error: Exception) -> Fault:
    match error:
        case errors.ModelQuotaExceededError():
            remedy = "Wait until it renews, use another key, or set FOOTNOTE_FALLBACK_MODEL."
            return Fault("has used up its quota", remedy, lasting=True)
        case errors.ModelAuthenticationError():
            return Fault(
                "refused the API key", "Check the key and its permissions.", lasting=True, error=KeyRefused
            )
        case errors.ModelNotFoundError():
            remedy = (
                "It may have been retired: check the name in FOOTNOTE_MODEL. With Ollama, pull it first. "
                "If an OpenAI proxy has no Responses API, write openai-chat: before the name."
            )
            return Fault("is not known to its provider", remedy, lasting=True)
        case errors.ModelContextWindowExceededError():
            remedy = "Set FOOTNOTE_CONTEXT_TOKENS to the size of its window."
            return Fault("found the prompt too long", remedy, attempts=4, wait=0, too_long=True)
        case errors.ModelRateLimitError():
            patient = (error.retry_after or 0) <= LONGEST_WAIT
            remedy = "Retry later, or set FOOTNOTE_REQUESTS_PER_MINUTE."
            return Fault("is limiting requests", remedy, attempts=6 if patient else 1, wait=error.retry_after)
        case errors.ContentFilterError():
            return Fault("declined the request on safety grounds", "Reword the question.")
        case errors.OutputTokenLimitExceeded() | errors.IncompleteToolCall():
            remedy = "Retry the run, or choose a model that reasons less or has a larger window."
            return Fault("ran out of tokens before its answer ended", remedy, 3, wait=0, cut_off=True)
        case errors.UnexpectedModelBehavior():
            remedy = "Retry the run, or choose a model that supports structured output."
            return Fault("did not answer in the form asked for", remedy, attempts=3, wait=0, malformed=True)
        case errors.UsageLimitExceeded():
            return Fault("kept calling tools instead of answering")
        case errors.ModelHTTPError() if error.status_code < 500 and error.status_code != 408:
            return Fault(f"rejected the request ({error.status_code}: {_detail(error.body)})")
        case errors.ModelHTTPError():
            return Fault(f"had a server error ({error.status_code})", attempts=5)
        case errors.ModelRequestRejectedError():
            return Fault(f"rejected the request ({_detail(error.message)})")
        case TimeoutError():
            return Fault("stopped responding", attempts=4)
        case _:
            return Fault("could not be reached, or broke off", "Check its address and retry.", attempts=5)


def _detail(body: object) -> str:
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or ""
    return re.sub(r"\s+", " ", str(body))[:200]
