"""Whether this machine has the memory and the disk for a local model."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

# For each byte of the weights. Compressing holds them twice, and the compressed copy is kept beside them.
MEMORY_FACTOR, DISK_FACTOR = 2.0, 1.35
# A container sees its host's memory, and its own limit only here.
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def memory() -> int | None:
    """The bytes that this process may use, if the system says."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf.
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # No limit reads "max".
            limits.append(int(file.read_text()))
    return min(limits, default=None)


def free_disk(folder: Path) -> int:
    """The free bytes where `folder` is, or would be made."""
    folder = folder.absolute()
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free


def shortfall(weights: int, folder: Path) -> str | None:
    """What is lacking to download and run this many bytes of weights, with the remedy."""
    remedy = "Use a key instead: set GOOGLE_API_KEY, or paste one in Settings."
    if (held := memory()) and held < (needed := weights * MEMORY_FACTOR):
        return f"The local model needs {size(needed)} of memory, and this machine has {size(held)}. {remedy}"
    if (free := free_disk(folder)) < (needed := weights * DISK_FACTOR):
        return (
            f"The local model needs {size(needed)} of disk, and {size(free)} is free. "
            f"{remedy} Or set HF_HOME to a folder on a larger disk."
        )
    return None


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
