"""Tells living workers from dead ones.

A heartbeat works across machines but takes a while to be missed. Each worker therefore also holds a file
lock, which the system frees the moment it dies, so a restart on the same machine resumes runs at once.
"""

import os
import secrets
from pathlib import Path

from filelock import FileLock, Timeout

from core.models.names import ROLES, role_name
from core.schemas.record import content_id
from core.settings import Settings
from core.store import heartbeats
from core.store.database import Database


class Presence:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._models = _models_id(settings)
        self.worker_id = f"{self._models}-{secrets.token_hex(8)}"
        self._database = database
        self._timeout = settings.worker_timeout_seconds
        self._folder = settings.data_dir / "workers"
        self._lock = FileLock(self._lock_file(self.worker_id), thread_local=False)
        self._lock.acquire()
        self.beat()

    def beat(self) -> None:
        """Say that this worker lives, and strike off those that do not."""
        with self._database.write() as db:
            heartbeats.beat(db, self.worker_id)
        with self._database.write() as db:
            silent = heartbeats.retire_silent(db, self._timeout)
            for worker_id in heartbeats.living(db):
                if worker_id != self.worker_id and self._died_here(worker_id):
                    heartbeats.retire(db, worker_id)
        for worker_id in silent:
            self._died_here(worker_id)

    def has_models_of(self, worker_id: str) -> bool:
        """Whether this worker would send a run's files to the same models as that one."""
        return worker_id.startswith(self._models)

    def leave(self) -> None:
        self._lock.release()
        self._lock_file(self.worker_id).unlink(missing_ok=True)
        with self._database.write() as db:
            heartbeats.retire(db, self.worker_id)

    def _died_here(self, worker_id: str) -> bool:
        """Also clears away the dead worker's lock file."""
        path = self._lock_file(worker_id)
        if not path.exists():
            return False
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            return False
        path.unlink(missing_ok=True)
        return True

    def _lock_file(self, worker_id: str) -> Path:
        return self._folder / f"{worker_id}.lock"


def _models_id(settings: Settings) -> str:
    addresses = [value for name, value in sorted(os.environ.items()) if name.endswith("_BASE_URL")]
    return content_id(*(role_name(settings, role) for role in ROLES), settings.fallback_model, *addresses)
