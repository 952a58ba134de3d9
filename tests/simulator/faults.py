"""The ways in which a hosted model fails, as OpenAI reports them."""

from tests.simulator.requests import Failing, Raw


def _error(status, code, message, **headers):
    return Failing(status, {"error": {"message": message, "type": code, "code": code}}, headers)


TRANSIENT = {
    "rate limit": _error(429, "rate_limit_exceeded", "Rate limit reached", **{"Retry-After": "0"}),
    "server error": Failing(500),
    "overloaded": Failing(503),
    "stall": Raw('{"', "stall"),
    "cut": Raw('{"', "cut"),
    "token limit": Raw('{"findings": [{"text": "Brindle', "length"),
    "prose": Raw("Certainly! Here is what I found."),
    "long prompt": _error(
        400, "context_length_exceeded", "This model's maximum context length is 8192 tokens."
    ),
}
LASTING = {
    "refusal": Raw("", "content_filter"),
    "bad key": _error(401, "invalid_api_key", "Incorrect API key provided: sk-simulated-operator-key"),
    "retired": _error(404, "model_not_found", "The model `simulated` does not exist."),
    "quota": _error(429, "insufficient_quota", "You exceeded your current quota."),
}


def gemini_quota(quota_id):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.2s"},
    ]
    error = {"code": 429, "message": "Quota exceeded", "status": "RESOURCE_EXHAUSTED", "details": details}
    return Failing(429, {"error": error})


def first(*replies):
    """A script that gives these replies, and the usual ones after them."""
    remaining = list(replies)
    return lambda request: remaining.pop(0) if remaining else None
