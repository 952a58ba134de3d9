"""The one door for pages and the command line. Every call checks who may see what.

All methods block, and may be called from any thread. Another owner's id raises NotFound.
"""

import atexit
import logging
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from core.runs import housekeeping, intake
from core.runs.submission import Submission
from core.runs.telemetry import start_telemetry
from core.schemas.errors import FootnoteError, StorageFailed
from core.schemas.events import Event
from core.schemas.query import Query
from core.schemas.report import Report
from core.schemas.runs import Conversation, Readiness, Run, RunStatus, Upload
from core.settings import Settings, load_settings, unknown_names
from core.store import attempts, conversations, links, owners, progress, quota, runs
from core.store import uploads as stored_uploads
from core.store.database import open_database
from core.store.redaction import Redactor

if TYPE_CHECKING:
    from core.runs.library import FileLibrary
    from core.runs.workers import Worker

RECENT = timedelta(days=7)


class Service:
    def __init__(self, settings: Settings, *, shares_queue: bool = True) -> None:
        """Without `shares_queue`, this process executes the runs it submits, and no others."""
        self.settings = settings
        self.closed = False
        self._shares_queue = shares_queue
        self._database = open_database(settings)
        # The quota is for visitors. Whoever runs a command has the disk anyway, and no page to delete from.
        self._megabytes = settings.visitor_megabytes if shares_queue else None
        self._submission = Submission(self._database, settings, self.start, self._megabytes)
        self._worker: Worker | None = None
        self._starting = threading.Lock()

    @cached_property
    def library(self) -> "FileLibrary":
        # Its clients and its index are slow to import, and a command needs neither.
        from core.runs.library import FileLibrary

        return FileLibrary(self._database, self.settings, self._megabytes)

    def start(self) -> "Worker":
        """Start executing runs, unfinished ones first. Asking a question does so too."""
        with self._starting:
            if self._worker is None:
                start_telemetry(Redactor.of(self.settings))
                # These take seconds to import, and reading a stored report needs none of them.
                from core.runs import workers
                from core.workflow import pipeline

                self._worker = workers.Worker(
                    self._database, self.settings, pipeline.answer, self._shares_queue
                )
                atexit.register(self.close)
            return self._worker

    def close(self) -> None:
        """Unfinished runs are left for the next worker."""
        with self._starting:
            worker, self._worker, self.closed = self._worker, None, True
        atexit.unregister(self.close)
        if worker:
            worker.close()
        self._database.close()

    def healthy(self) -> bool:
        try:
            with self._database.read() as db:
                owners.house_style(db, "")
        except StorageFailed:
            return False
        return self._worker is None or self._worker.healthy

    @property
    def trouble(self) -> str:
        """Why runs are waiting for the database, if they are."""
        return self._database.trouble

    def readiness(self) -> list[Readiness]:
        from core.models import choice
        from core.sources import data, web

        return [line for part in (choice, web, data) for line in part.readiness(self.settings)]

    # Runs

    def ask(
        self,
        owner: str,
        query: Query,
        uploads: Sequence[Upload] = (),
        conversation_id: str | None = None,
        api_key: str | None = None,
    ) -> Run:
        """A follow-up that lacks the visitor's key, where the turn before had it, is kept and asks for it."""
        if query.team:
            _team_name(query.team)
        return self.run(owner, self._submission.ask(owner, query, uploads, conversation_id, api_key))

    def run(self, owner: str, run_id: str) -> Run:
        with self._database.read() as db:
            return runs.get(db, owner, run_id)

    def events(self, owner: str, run_id: str, after: int = 0) -> list[Event]:
        with self._database.read() as db:
            runs.require(db, owner, run_id)
            return progress.events_after(db, run_id, after)

    def recent_answer(self, owner: str, text: str, uploads: Sequence[Upload] = ()) -> Run | None:
        fingerprint = intake.fingerprint(Query(text=text), uploads)
        with self._database.read() as db:
            return runs.answered(db, owner, fingerprint, datetime.now(UTC) - RECENT)

    def stop(self, owner: str, run_id: str) -> None:
        with self._database.write() as db:
            runs.require(db, owner, run_id)
            attempts.request_stop(db, run_id)

    def retry(
        self, owner: str, run_id: str, api_key: str | None = None, *, operators_key: bool = False
    ) -> Run:
        """Goes on from the last finished agent run. A plan that was cancelled comes back for review."""
        run = self.run(owner, run_id)
        with self._database.write() as db:
            reopened = attempts.reopen_review(db, run_id)
        if run.status in ("completed", *attempts.PAUSED):
            raise FootnoteError("This run has not failed or been stopped, so there is nothing to retry.")
        if not (run.active or reopened):
            self._submission.resume(owner, run, api_key, operators_key=operators_key)
        return self.run(owner, run_id)

    def save_plan(self, owner: str, run_id: str, questions: list[str]) -> None:
        """Keeps edits to a plan that is under review."""
        plan = intake.edited_plan(self.run(owner, run_id).plan, questions)
        with self._database.write() as db:
            attempts.save_plan(db, run_id, plan)

    def approve_plan(self, owner: str, run_id: str, questions: list[str], api_key: str | None = None) -> Run:
        run = self.run(owner, run_id)
        plan = intake.edited_plan(run.plan, questions)
        intake.check_plan(plan)
        approved = run.model_copy(update={"plan": plan})
        if run.status == "needs_review":
            self._submission.resume(owner, approved, api_key, intake.accepted("plan", "input-plan"))
        return self.run(owner, run_id)

    def clarify(self, owner: str, run_id: str, text: str, api_key: str | None = None) -> Run:
        """With no text, the run goes on as best it can."""
        run = self.run(owner, run_id)
        intake.check_phrase("answer", text)
        query = run.query.model_copy(update={"clarification": text.strip(), "may_clarify": False})
        answered = run.model_copy(update={"query": intake.without_keys(query, self.settings, api_key)})
        if run.status == "needs_answer":
            self._submission.resume(owner, answered, api_key, intake.accepted("answer", "input-answer"))
        return self.run(owner, run_id)

    # History and sharing

    def turns(self, owner: str, conversation_id: str) -> list[Run]:
        with self._database.read() as db:
            conversations.require(db, owner, conversation_id)
            return runs.turns(db, conversation_id)

    def history(
        self,
        owner: str,
        search: str = "",
        status: RunStatus | None = None,
        page: int = 0,
        page_size: int = 20,
    ) -> tuple[list[Conversation], int]:
        with self._database.read() as db:
            return conversations.history(db, owner, search, status, page, page_size)

    def rename(self, owner: str, conversation_id: str, title: str) -> None:
        with self._database.write() as db:
            conversations.require(db, owner, conversation_id)
            conversations.rename(db, conversation_id, title)

    def delete(self, owner: str, conversation_id: str) -> None:
        """A worker drops a run that has vanished."""
        housekeeping.delete_conversation(self._database, owner, conversation_id)

    def storage(self, owner: str) -> tuple[int, int | None]:
        """The bytes that the owner has stored, and how many they may."""
        with self._database.read() as db:
            return quota.used(db, owner), int(self._megabytes * quota.MEGABYTE) if self._megabytes else None

    def original(self, owner: str, source_id: str) -> Upload:
        """The file that a source was read from."""
        with self._database.read() as db:
            return stored_uploads.original(db, owner, source_id)

    def share(self, owner: str, run_id: str) -> str:
        with self._database.write() as db:
            runs.require(db, owner, run_id)
            return links.share(db, run_id)

    def revoke(self, owner: str, run_id: str) -> None:
        with self._database.write() as db:
            runs.require(db, owner, run_id)
            links.revoke(db, run_id)

    def shared(self, token: str) -> Report:
        with self._database.read() as db:
            return links.shared_report(db, token)

    def shared_original(self, token: str, source_id: str, page: int) -> Upload:
        """The whole file, if the report cites this page of it. Show that page, and nothing else."""
        with self._database.read() as db:
            return links.shared_original(db, token, source_id, page)

    # House style and teams

    def house_style(self, owner: str) -> str:
        with self._database.read() as db:
            return owners.house_style(db, owner)

    def save_house_style(self, owner: str, text: str) -> None:
        intake.check_house_style(text)
        with self._database.write() as db:
            owners.save_house_style(db, owner, text.strip())

    def teams(self, owner: str) -> dict[str, str]:
        """Definitions by name: the presets, then the owner's."""
        from core.teams import PRESETS

        with self._database.read() as db:
            return {**PRESETS, **owners.saved_teams(db, owner)}

    def save_team(self, owner: str, toml: str) -> str:
        """Returns the team's name. It replaces a saved team of that name."""
        from core.teams import PRESETS

        name = _team_name(toml)
        if name in PRESETS:
            raise FootnoteError(f'"{name}" is a preset. Give your copy another name.')
        with self._database.write() as db:
            owners.save_team(db, owner, name, toml)
        return name

    def delete_team(self, owner: str, name: str) -> None:
        with self._database.write() as db:
            owners.delete_team(db, owner, name)


def _team_name(toml: str) -> str:
    from core.teams import parse_team

    return parse_team(toml).name


_service: Service | None = None
_opening = threading.Lock()


def get_service() -> Service:
    """The process's service. After `close()`, a new one with the settings as they are then."""
    global _service
    with _opening:
        if _service is None or _service.closed:
            for warning in unknown_names():
                logging.getLogger(__name__).warning("Warning: %s", warning)
            _service = Service(load_settings())
        return _service
