"""Putting a run in the queue, for the first time or again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.runs import intake
from core.schemas.errors import FootnoteError
from core.schemas.events import Event
from core.schemas.query import Query
from core.schemas.runs import Run, Upload
from core.settings import Settings
from core.store import attempts, conversations, owners, progress, quota, runs, spending
from core.store import uploads as stored_uploads
from core.store.database import Database
from core.store.progress import EventRow

if TYPE_CHECKING:
    from core.runs.workers import Worker


@dataclass(frozen=True)
class Submission:
    database: Database
    settings: Settings
    worker: Callable[[], "Worker"]
    megabytes: float | None
    """Each owner's quota."""

    def ask(
        self,
        owner: str,
        query: Query,
        uploads: Sequence[Upload],
        conversation_id: str | None,
        api_key: str | None,
    ) -> str:
        """Returns the new run's id."""
        intake.check_request(query)
        query = self._completed(owner, intake.without_keys(query, self.settings, api_key), conversation_id)
        api_key = intake.checked_key(self.settings, api_key, query.model) if query.use_model else None
        own_key = bool(api_key)
        if conversation_id and query.use_model and not api_key:
            query, own_key = self._as_before(query, conversation_id)
        files = intake.read_uploads(self.database, owner, uploads, self.megabytes)
        worker = self.worker()
        placement = worker.placement(api_key)._replace(own_key=own_key)
        with self.database.write() as db:
            if query.use_model:
                spending.admit(db, self.settings, owner, own_key=own_key)
            owners.lock(db, owner)
            conversation_id = conversation_id or conversations.start(db, owner, query.text)
            attempt = runs.add(db, conversation_id, query, intake.fingerprint(query, uploads), placement)
            stored_uploads.add(db, owner, attempt.run_id, files)
            quota.check(db, owner, self.megabytes)
            conversations.reindex(db, conversation_id)
            if not query.work:
                progress.append(db, attempt, [EventRow.of(intake.accepted("question", "input"))])
            if own_key and not api_key:
                attempts.end(db, attempt, attempts.NEEDS_KEY)
                return attempt.run_id
            ticket = attempts.ticket(db, attempt)
        worker.submit(ticket, api_key)
        return attempt.run_id

    def _completed(self, owner: str, query: Query, conversation_id: str | None) -> Query:
        with self.database.read() as db:
            if conversation_id:
                conversations.require(db, owner, conversation_id)
            style = query.house_style or owners.house_style(db, owner)
        changes = {
            "text": query.text.strip(),
            "house_style": style,
            "web": query.web and self.settings.web,
            "use_model": intake.needs_model(query),
        }
        return query.model_copy(update=changes)

    def _as_before(self, query: Query, conversation_id: str) -> tuple[Query, bool]:
        """The query with the last turn's model, and whether that turn had the visitor's key."""
        with self.database.read() as db:
            last = runs.last_on_own_key(db, conversation_id)
        return (query.model_copy(update={"model": last.model}), True) if last else (query, False)

    def resume(
        self, owner: str, run: Run, api_key: str | None, *events: Event, operators_key: bool = False
    ) -> None:
        """Does nothing if the run has moved on, as after a double click."""
        if operators_key or not run.query.use_model:
            api_key, run = (
                None,
                run.model_copy(update={"query": run.query.model_copy(update={"model": None})}),
            )
        if api_key:
            api_key = intake.checked_key(self.settings, api_key, run.query.model)
        worker, paused = self.worker(), run.status in attempts.PAUSED
        with self.database.write() as db:
            # A run that began on the visitor's key moves to the operator's only when they say so.
            own_key = bool(api_key) or (attempts.uses_own_key(db, run.id) and not operators_key)
            if own_key and not (api_key or paused):
                raise FootnoteError(attempts.NEEDS_KEY.message)
            requeued = attempts.requeue(db, run, worker.placement(api_key)._replace(own_key=own_key))
            if requeued is None:
                return
            if run.query.use_model and run.status not in attempts.WAITING:
                spending.admit(db, self.settings, owner, own_key=own_key)
            progress.append(db, requeued, [EventRow.of(event) for event in events])
            # Resuming a run that found nothing would only replay its empty searches.
            afresh = progress.is_outdated(db, run.id) or run.status == "no_evidence"
            if afresh or not paused:
                progress.begin_again(db, requeued, afresh=afresh)
            ticket = attempts.ticket(db, requeued)
        worker.submit(ticket, api_key)
