"""A loopback server that speaks the OpenAI and Gemini wire formats and plays every agent.

with Simulator() as model:
    os.environ.update(model.environment())          # or .environment("gemini")
    model.script["Critique"] = lambda request: {...}   # replace one agent's reply
"""

from tests.simulator.requests import Call, Failing, Raw, Request
from tests.simulator.server import Latency, Simulator

__all__ = ["Call", "Failing", "Latency", "Raw", "Request", "Simulator"]
