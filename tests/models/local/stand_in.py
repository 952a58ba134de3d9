"""Takes the place of a loaded mistralrs model, as `local:stand-in`."""

import threading
import time
from types import SimpleNamespace as Data

from core.models.local import engine

USAGE = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}


class Engine:
    """Says "word" until the token limit, and gives `logprobs` as the likeliest tokens."""

    def __init__(self, logprobs=None):
        self.requests, self.log = [], []
        self.speaking = threading.Event()
        self._logprobs = logprobs and Data(
            top_logprobs=[Data(bytes=t, logprob=p) for t, p in logprobs.items()]
        )

    def send_chat_completion_request(self, request):
        self.requests.append(request)
        self.log.append("start")
        try:
            for left in reversed(range(request["max_tokens"])):
                time.sleep(0.002)
                self.speaking.set()
                choice = Data(
                    delta=Data(content="word "),
                    logprobs=self._logprobs if request["logprobs"] else None,
                    finish_reason=None if left else "length",
                )
                yield Data(choices=[choice], usage=None if left else Data(**USAGE))
            self.log.append("finish")
        finally:
            self.log.append("end")


def install(monkeypatch, stand_in):
    monkeypatch.setattr("mistralrs.ChatCompletionRequest", dict)
    monkeypatch.setitem(engine._runners, "stand-in", stand_in)
    monkeypatch.setitem(engine._tokens_cached, "stand-in", 0)
    return stand_in
