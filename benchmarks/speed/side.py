"""A process of the benchmark, which takes one call a line as JSON. It needs only the standard library."""

import json
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]

Side = Callable[..., Any]
"""Called with the name of a function that the process serves, and its keyword arguments."""


class BenchmarkFailed(Exception):
    """No figure can be given, for the reason in the message."""


@contextmanager
def started(python: Path, name: str, variables: Mapping[str, str], *arguments: object) -> Iterator[Side]:
    command = [str(python), "-m", f"benchmarks.speed.{name}", *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=variables, stdin=pipe, stdout=pipe, text=True) as process:

        def call(function: str, **given: object) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps([function, given]), file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise BenchmarkFailed(f"The process {name} ended with the error above.")
            return json.loads(line)

        yield call


def serve(**functions: Callable[..., object]) -> None:
    """Until standard input closes."""
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        function, given = json.loads(line)
        print(json.dumps(functions[function](**given)), file=replies, flush=True)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
