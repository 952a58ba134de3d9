"""Footnote: research reports in which every claim opens its passage and every figure is checked."""

import os
import warnings

# PydanticAI reads these on import; without them it prints a banner and calls home once a day.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
# Pydantic would otherwise import all of Logfire with its first model, which slows every command.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "logfire-plugin")
# trafilatura probes for SOCKS support on import, for a downloader that Footnote does not use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
