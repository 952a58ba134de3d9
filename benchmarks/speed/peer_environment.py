"""Installs gpt-researcher once, in an environment of its own outside the repository."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from benchmarks.speed.side import BenchmarkFailed

VERSION = "0.15.1"


def peer_python() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = cache / "footnote" / f"gpt-researcher-{VERSION}-{sys.implementation.cache_tag}"
    python, installed = home / "bin" / "python", home / "installed"
    if not (installed.exists() and python.exists()):
        print(f"Installing gpt-researcher {VERSION} (about 1 GB) in {home}", file=sys.stderr)
        venv.create(home, clear=True, symlinks=True, with_pip=True)
        # The warm-up run compiles the few modules that are used.
        command = [
            str(python),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            f"gpt-researcher=={VERSION}",
        ]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
            raise BenchmarkFailed("gpt-researcher could not be installed. pip's message is above.")
        installed.touch()
    return python
