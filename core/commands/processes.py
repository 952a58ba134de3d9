"""`footnote serve` and `footnote worker`, which run until they are told to end."""

import os
import signal
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from core.commands.terminal import note
from core.models.names import ROLES, role_name
from core.settings import load_settings
from core.store.database import open_database

_PACKAGE = Path(__file__).resolve().parents[1]


def serve(host: str | None, port: int | None) -> None:
    # A wrong setting or an unreachable database is then one line, not the web server's traceback.
    settings = load_settings()
    for role in ROLES:
        role_name(settings, role)
    open_database(settings).close()
    packaged = _PACKAGE / "app" / "streamlit_app.py"
    script = packaged if packaged.exists() else _PACKAGE.parent / "streamlit_app.py"
    options = {"address": host, "port": port}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value]
    # -P: a folder named core in the current directory must not stand in for this package.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "streamlit", "run", str(script), *flags])


def work() -> None:
    from core.service import get_service

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(get_service()) as service:
        service.start()
        note("The worker is taking runs. Press Ctrl-C to end it; unfinished runs go to the next worker.")
        while True:
            time.sleep(3600)
