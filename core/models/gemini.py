"""Gemini's free tier. A key does not show its tier, so it is taken as free until the operator says not."""

FREE_TIER_NOTICE = (
    "On Gemini's free tier, Google may review your questions and files and train on them, and requests are "
    "paced to its limits. With a paid key, set FOOTNOTE_GEMINI_PAID=true."
)
OWN_KEY_NOTICE = "On Gemini's free tier, Google may review your questions and files and train on them."


def free_requests_a_minute(model: str) -> float:
    return 15 if "flash-lite" in model else 5
