"""Results go to standard output and progress to standard error. Neither can control the terminal."""

import json
import re
import sys

# Escape sequences, other control characters, marks that reverse the text, and what UTF-8 cannot encode.
_UNSAFE = re.compile(
    r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def show(text: str) -> None:
    # UTF-8 whatever the locale, so that a redirected report keeps its accents.
    sys.stdout.buffer.write(_UNSAFE.sub("", text).encode() + b"\n")
    sys.stdout.flush()


def show_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def note(text: str, end: str = "\n") -> None:
    print(_UNSAFE.sub("", text), end=end, file=sys.stderr, flush=True)


def one_line(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
