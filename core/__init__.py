"""Footnote: research reports in which every claim opens its passage and every figure is checked."""

import os

# PydanticAI reads these on import; without them it prints a banner and calls home once a day.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
