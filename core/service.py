"""The one door for pages and the command line. Every call checks who may see what.

All methods block, and may be called from any thread. Another owner's id raises NotFound.
"""

import atexit
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy.exc import SQLAlchemyError

from core.runs import intake
from core.runs.telemetry import start_telemetry
from core.schemas.errors import FootnoteError
from core.schemas.events import Event, Usage
from core.schemas.query import Query
from core.schemas.report import DraftCheck, Report
from core.schemas.runs import Conversation, Readiness, Run, RunStatus, Upload
from core.settings import Settings, load_settings
from core.store import attempts, conversations, links, owners, progress, runs, spending
from core.store import uploads as stored_uploads
from core.store.database import open_database
from core.store.progress import EventRow
from core.store.redaction import Redactor

if TYPE_CHECKING:
    from core.runs.workers import Worker

RECENT = timedelta(days=7)
RETRIABLE: tuple[RunStatus, ...] = ("failed", "stopped", "partial", "no_evidence", "needs_key")


class Service:
    def __init__(self, settings: Settings, *, shares_queue: bool = True) -> None:
        """Without `shares_queue`, this process executes the runs it submits, and no others."""
        self.settings = settings
        self.closed = False
        self._shares_queue = shares_queue
        self._database = open_database(settings)
        self._worker: Worker | None = None
        self._starting = threading.Lock()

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
        except SQLAlchemyError:
            return False
        return self._worker is None or self._worker.healthy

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
        intake.check_request(query)
        api_key = intake.checked_key(self.settings, api_key, query.model)
        if query.team:
            _team_name(query.team)
        with self._database.read() as db:
            if conversation_id:
                conversations.require(db, owner, conversation_id)
            style = query.house_style or owners.house_style(db, owner)
        changes = {"text": query.text.strip(), "house_style": style, "web": query.web and self.settings.web}
        query = intake.without_keys(query.model_copy(update=changes), self.settings, api_key)
        files = intake.read_uploads(self._database, owner, uploads)
        fingerprint = intake.fingerprint(query.text, uploads)
        worker = self.start()
        with self._database.write() as db:
            spending.admit(db, self.settings, owner, own_key=bool(api_key))
            conversation_id = conversation_id or conversations.start(db, owner, query.text)
            attempt = runs.add(db, conversation_id, query, fingerprint, worker.placement(api_key))
            stored_uploads.add(db, attempt.run_id, files)
            progress.append(db, attempt, [EventRow.of(intake.accepted("question", "input"))])
        worker.submit(attempt, api_key)
        return self.run(owner, attempt.run_id)

    def run(self, owner: str, run_id: str) -> Run:
        with self._database.read() as db:
            return runs.get(db, owner, run_id)

    def events(self, owner: str, run_id: str, after: int = 0) -> list[Event]:
        with self._database.read() as db:
            runs.require(db, owner, run_id)
            return progress.events_after(db, run_id, after)

    def recent_answer(self, owner: str, text: str, uploads: Sequence[Upload] = ()) -> Run | None:
        with self._database.read() as db:
            return runs.answered(db, owner, intake.fingerprint(text, uploads), datetime.now(UTC) - RECENT)

    def stop(self, owner: str, run_id: str) -> None:
        with self._database.write() as db:
            runs.require(db, owner, run_id)
            attempts.request_stop(db, run_id)

    def retry(self, owner: str, run_id: str, api_key: str | None = None) -> Run:
        """Goes on from the last finished agent run."""
        run = self.run(owner, run_id)
        if run.status in ("completed", "needs_review", "needs_answer"):
            raise FootnoteError("This run has not failed or been stopped, so there is nothing to retry.")
        return self._resume(owner, run, RETRIABLE, api_key)

    def approve_plan(self, owner: str, run_id: str, questions: list[str], api_key: str | None = None) -> Run:
        run = self.run(owner, run_id)
        if run.plan is None:
            raise FootnoteError("This run has no plan to approve.")
        approved = run.model_copy(update={"plan": intake.edited_plan(run.plan, questions)})
        return self._resume(
            owner, approved, ("needs_review",), api_key, intake.accepted("plan", "input-plan")
        )

    def clarify(self, owner: str, run_id: str, text: str, api_key: str | None = None) -> Run:
        """With no text, the run goes on as best it can."""
        run = self.run(owner, run_id)
        intake.check_phrase("answer", text)
        query = run.query.model_copy(update={"clarification": text.strip(), "may_clarify": False})
        answered = run.model_copy(update={"query": intake.without_keys(query, self.settings, api_key)})
        return self._resume(
            owner, answered, ("needs_answer",), api_key, intake.accepted("answer", "input-answer")
        )

    def _resume(
        self, owner: str, run: Run, statuses: Sequence[RunStatus], api_key: str | None, *events: Event
    ) -> Run:
        """Does nothing if the run has moved on, as after a double click."""
        if run.status not in statuses:
            return self.run(owner, run.id)
        if api_key:
            api_key = intake.checked_key(self.settings, api_key, run.query.model)
        worker = self.start()
        with self._database.write() as db:
            # A run that began on the visitor's key never moves to the operator's: it asks for the key again.
            own_key = bool(api_key) or attempts.uses_own_key(db, run.id)
            if own_key and not api_key and run.status in RETRIABLE:
                raise FootnoteError(attempts.NEEDS_KEY.message)
            if attempt := attempts.requeue(db, run, worker.placement(api_key)._replace(own_key=own_key)):
                if run.status not in attempts.WAITING:
                    spending.admit(db, self.settings, owner, own_key=own_key)
                progress.append(db, attempt, [EventRow.of(event) for event in events])
        if attempt:
            worker.submit(attempt, api_key)
        return self.run(owner, run.id)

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
        with self._database.write() as db:
            conversations.require(db, owner, conversation_id)
            conversations.delete(db, conversation_id)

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

    # Drafts, house style and teams

    def check_draft(
        self,
        draft: Upload,
        sources: Sequence[Upload],
        use_model: bool,
        owner: str,
        api_key: str | None = None,
    ) -> DraftCheck:
        """With a model it counts towards the daily limits like a run."""
        from core.runs.drafts import check_by_code, check_with_model
        from core.sources.files import read_file

        reading = read_file(draft.name, draft.content)
        documents = [file.document for file in intake.read_uploads(self._database, owner, sources)]
        if not (use_model and documents):
            return check_by_code(reading, documents)
        api_key = intake.checked_key(self.settings, api_key)
        with self._database.write() as db:
            spending.admit(db, self.settings, owner, own_key=bool(api_key))

        def charge(usage: Usage) -> None:
            with self._database.write() as db:
                spending.add_cost(db, owner, usage.cost or 0)

        return check_with_model(reading, documents, self.settings, api_key, None if api_key else charge)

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
            _service = Service(load_settings())
        return _service
