"""What a request must pass before it becomes a run: the guardrail, limits on size, and reading its files."""

import hashlib
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten

from core.evidence.passages import cut
from core.guardrails import QueryRejected, check_query
from core.models.keys import model_for
from core.models.names import default_name, full_name
from core.schemas.errors import FootnoteError, NotFound, UnreadableFile
from core.schemas.events import Event
from core.schemas.evidence import Document
from core.schemas.query import Plan, Query, Task
from core.schemas.record import content_id
from core.schemas.runs import Upload
from core.settings import Settings
from core.sources.files import read_file
from core.store import owners, quota
from core.store import uploads as stored_uploads
from core.store.columns import as_json, storable
from core.store.database import Database
from core.store.redaction import Redactor
from core.store.uploads import ReadUpload

MOST_FOCUS_AREAS = 10
MOST_SUB_QUESTIONS = 12
MOST_GRID_QUESTIONS = 20
MOST_GRID_CELLS = 400
MOST_FILES = 100
MOST_MEGABYTES = 200
LONGEST_HOUSE_STYLE = 4000
_BY_CODE = ("spread", "diff")
# How Python hands over the bytes of an argument that it cannot decode.
_UNDECODED = re.compile("[\udc80-\udcff]")


def check_request(query: Query) -> None:
    if _UNDECODED.search(as_json(query)):
        raise QueryRejected(
            "The question or one of its options has bytes that are not UTF-8. "
            "Set the terminal to UTF-8, or convert the text that it came from."
        )
    # A title is made of file names, and a challenged claim may quote a source: neither was typed.
    if not (query.work or query.challenge):
        check_query(query.text)
    for question in query.questions:
        check_phrase("question", question)
    if len(query.focus) > MOST_FOCUS_AREAS:
        raise QueryRejected(f"Give at most {MOST_FOCUS_AREAS} focus areas.")
    for area in query.focus:
        check_phrase("focus area", area)
    if query.clarification:
        check_phrase("answer", query.clarification)
    check_house_style(query.house_style)


def grid_query(questions: Sequence[str], files: int, by_company: bool = False) -> Query:
    """Blank and repeated questions are left out."""
    asked = tuple(dict.fromkeys(filter(None, map(str.strip, questions))))
    if not 0 < len(asked) <= MOST_GRID_QUESTIONS:
        raise QueryRejected(f"A grid needs between 1 and {MOST_GRID_QUESTIONS} questions.")
    if files * len(asked) > MOST_GRID_CELLS:
        raise QueryRejected(f"A grid has at most {MOST_GRID_CELLS} cells. Give fewer files or questions.")
    title = f"Grid: {shorten(asked[0], 100, placeholder='…')}" + f" and {len(asked) - 1} more" * (
        len(asked) > 1
    )
    return Query(text=title, work="grid", web=False, questions=asked, by_company=by_company)


def needs_model(query: Query) -> bool:
    return query.work is None or (query.use_model and query.work not in _BY_CODE)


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
        model_for(key, full_name(model, settings) if model else default_name(settings))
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


def edited_plan(plan: Plan | None, questions: Sequence[str]) -> Plan:
    """An unchanged question keeps its search words, its section and those it waits for that remain."""
    if plan is None:
        raise FootnoteError("This run has no plan to review.")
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
            tasks.append(Task(id=number, question=question))
    return plan.model_copy(update={"tasks": tuple(tasks)})


def check_plan(plan: Plan) -> None:
    """A sub-question that was typed has no search words, also when it was saved before the approval."""
    for task in plan.tasks:
        if not task.search:
            check_phrase("sub-question", task.question)


def fingerprint(query: Query, uploads: Sequence[Upload]) -> str:
    """The same for the same question about the same files."""
    words = " ".join(query.text.casefold().split()).rstrip("?.! ")
    named = (upload.name.encode(errors="replace") + b"\0" + upload.content for upload in uploads)
    files = sorted({hashlib.sha256(file).hexdigest() for file in named})
    return content_id(query.work, words, *files) if query.work else content_id(words, *files)


def check_size(files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_MEGABYTES * quota.MEGABYTE:
        raise UnreadableFile(f"Attach at most {MOST_FILES} files, of {MOST_MEGABYTES} MB in all.")


def read_uploads(
    database: Database, owner: str, uploads: Sequence[Upload], megabytes: float | None = None
) -> list[ReadUpload]:
    """Names every file that cannot be read, not just the first. `megabytes` is the owner's quota."""
    check_size(len(uploads), sum(len(upload.content) for upload in uploads))
    with database.read() as db:
        known = {upload: stored_uploads.already_read(db, owner, upload) for upload in dict.fromkeys(uploads)}
        new = [u for u in known if not stored_uploads.reader_version(db, stored_uploads.id_of(owner, u))]
        quota.check(db, owner, megabytes, sum(len(upload.content) for upload in new))
    files, problems = [], []
    for upload, file in known.items():
        try:
            files.append(file or ReadUpload.of(upload, _read(upload)))
        except UnreadableFile as problem:
            problems.append(str(problem))
    if problems:
        raise UnreadableFile(" ".join(problems))
    return files


def read_again(database: Database, owner: str, run_id: str) -> None:
    """Give a run that an earlier release took in today's reading of its files, where there is one."""
    with database.read() as db:
        file_ids = stored_uploads.outdated(db, run_id)
    for file_id in file_ids:
        with suppress(UnreadableFile, NotFound):
            with database.read() as db:
                upload = stored_uploads.content(db, owner, file_id)
            file = ReadUpload.of(upload, _read(upload))
            with database.write() as db:
                owners.lock(db, owner)
                stored_uploads.keep(db, owner, file)


def _read(upload: Upload) -> Document:
    return cut(read_file(storable(upload.name), upload.content))
