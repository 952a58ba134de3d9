"""`footnote doctor`."""

import asyncio

from core.commands.terminal import note, show, show_json
from core.doctor import examine
from core.settings import load_settings


def run(as_json: bool) -> int:
    """Returns the exit code, which is 1 if anything needs fixing."""
    lines = asyncio.run(examine(load_settings()))
    if as_json:
        show_json([line.model_dump() for line in lines])
    else:
        for line in lines:
            show(f"{'ok' if line.ready else 'FIX':5}{line.name}: {line.detail}")
    faults = sum(not line.ready for line in lines)
    note(f"{faults} of {len(lines)} need fixing." if faults else "Nothing needs fixing.")
    return 1 if faults else 0
