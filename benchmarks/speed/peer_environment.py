"""Installs gpt-researcher once, in an environment of its own outside the repository."""

import os
import shutil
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
        # uv is several times faster. The warm-up run compiles the few modules that are used.
        pip = [str(python), "-m", "pip", "install", "--no-compile"]
        installer = ["uv", "pip", "install", "--python", str(python)] if shutil.which("uv") else pip
        ended = subprocess.run([*installer, f"gpt-researcher=={VERSION}"], capture_output=True, text=True)
        if ended.returncode:
            raise BenchmarkFailed(f"gpt-researcher could not be installed.\n{ended.stderr[-2000:]}")
        installed.touch()
    return python
