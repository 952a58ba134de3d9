"""What a request must pass before it becomes a run: the guardrail, limits on size, and reading its files."""

import time
from collections.abc import Sequence

from core.evidence.passages import cut
from core.guardrails import QueryRejected, check_query
from core.models.names import default_name, full_name, name_for_key
from core.schemas.errors import FootnoteError, UnreadableFile
from core.schemas.events import Event
from core.schemas.evidence import Document
from core.schemas.query import Plan, Query, Task
from core.schemas.record import content_id
from core.schemas.runs import Upload
from core.settings import Settings
from core.sources.files import read_file
from core.store import uploads as stored_uploads
from core.store.columns import as_json, storable
from core.store.database import Database
from core.store.redaction import Redactor
from core.store.uploads import ReadUpload

MOST_FOCUS_AREAS = 10
MOST_SUB_QUESTIONS = 12
MOST_FILES = 100
MOST_MEGABYTES = 200
LONGEST_HOUSE_STYLE = 4000


def check_request(query: Query) -> None:
    check_query(query.text)
    if len(query.focus) > MOST_FOCUS_AREAS:
        raise QueryRejected(f"Give at most {MOST_FOCUS_AREAS} focus areas.")
    for area in query.focus:
        check_phrase("focus area", area)
    if query.clarification:
        check_phrase("answer", query.clarification)
    check_house_style(query.house_style)


def check_phrase(what: str, text: str) -> None:
    """Unlike a question, a focus area or an answer may be as short as "UK"."""
    try:
        check_query(text if len(text.strip()) >= 3 else f"About {text}")
    except QueryRejected as refusal:
        raise QueryRejected(f"The {what} was refused. {refusal}") from None


def check_house_style(text: str) -> None:
    if len(text) > LONGEST_HOUSE_STYLE:
        raise FootnoteError(f"The house style is over {LONGEST_HOUSE_STYLE:,} characters. Shorten it.")


def checked_key(settings: Settings, api_key: str | None, model: str | None = None) -> str | None:
    """Choosing the model needs the visitor's own key, or anyone could run up the operator's bill."""
    if key := (api_key or "").strip():
        name_for_key(key, full_name(model, settings) if model else default_name(settings))
    elif model:
        raise FootnoteError("Choosing a model needs a key of your own. Enter one, or leave the model empty.")
    return key or None


def without_keys(query: Query, settings: Settings, api_key: str | None) -> Query:
    """A key is easily pasted into the wrong box."""
    return Query.model_validate_json(Redactor.of(settings, api_key)(as_json(query)))


def accepted(what: str, step: str) -> Event:
    return Event(
        key=f"{step}/guardrail",
        kind="guardrail",
        agent="Input guardrail",
        step=step,
        at=time.time(),
        text=f"The {what} was accepted.",
        data={"passed": True},
    )


def edited_plan(plan: Plan, questions: Sequence[str]) -> Plan:
    """An unchanged question keeps its search words, its section and those it waits for that remain."""
    wanted = list(dict.fromkeys(question.strip() for question in questions if question.strip()))
    if len(wanted) > MOST_SUB_QUESTIONS or (plan.tasks and not wanted):
        raise FootnoteError(f"A plan needs between 1 and {MOST_SUB_QUESTIONS} sub-questions.")
    planned = {task.question.strip(): task for task in plan.tasks}
    numbers = {planned[question].id: n for n, question in enumerate(wanted, 1) if question in planned}
    tasks = []
    for number, question in enumerate(wanted, 1):
        if task := planned.get(question):
            needs = tuple(numbers[need] for need in task.needs if need in numbers)
            tasks.append(task.model_copy(update={"id": number, "needs": needs}))
        else:
            check_phrase("sub-question", question)
            tasks.append(Task(id=number, question=question))
    return plan.model_copy(update={"tasks": tuple(tasks)})


def fingerprint(question: str, uploads: Sequence[Upload]) -> str:
    words = " ".join(question.casefold().split()).rstrip("?.! ")
    return content_id(words, *sorted({stored_uploads.digest(upload) for upload in uploads}))


def read_uploads(database: Database, owner: str, uploads: Sequence[Upload]) -> list[ReadUpload]:
    """Names every file that cannot be read, not just the first."""
    if len(uploads) > MOST_FILES or sum(len(upload.content) for upload in uploads) > MOST_MEGABYTES * 2**20:
        raise UnreadableFile(f"Attach at most {MOST_FILES} files, of {MOST_MEGABYTES} MB in all.")
    files, problems = [], []
    for upload in dict.fromkeys(uploads):
        with database.read() as db:
            known = stored_uploads.already_read(db, owner, upload)
        try:
            files.append(known or ReadUpload.of(upload, _read(upload)))
        except UnreadableFile as problem:
            problems.append(str(problem))
    if problems:
        raise UnreadableFile(" ".join(problems))
    return files


def _read(upload: Upload) -> Document:
    return cut(read_file(storable(upload.name), upload.content))
