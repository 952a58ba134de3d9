import sqlalchemy as sa

from core.evidence.passages import text_excerpt
from core.schemas.claims import Claim
from core.schemas.events import Event
from core.schemas.evidence import Document
from core.schemas.report import Section
from core.schemas.runs import Upload
from core.store import attempts, conversations, links, progress, uploads
from core.store.attempts import Ending
from core.store.columns import as_json
from core.store.progress import EventRow
from core.store.tables import metadata
from core.store.uploads import ReadUpload
from tests.reports import sample_report


def titles(database, search="", status=None, page=0, page_size=20):
    with database.read() as db:
        lines, total = conversations.history(db, "ana", search, status, page, page_size)
    return [line.title for line in lines], total


def test_search_reads_wildcards_as_text_and_ignores_case(database, new_run):
    for text in ("Up 50% on ÉTÉ", "Up 50 points", "net_debt", "net debt", r"C:\files/x"):
        new_run(text)
    new_run("Up 50% for someone else", owner="ben")
    assert titles(database, "50%") == titles(database, "été UP") == (["Up 50% on ÉTÉ"], 1)
    assert titles(database, "t_d") == (["net_debt"], 1)
    assert titles(database, "\\") == titles(database, "/") == ([r"C:\files/x"], 1)
    assert titles(database, "'; \x00\ud800") == ([], 0)


def test_search_covers_title_question_and_summary(database, new_run):
    conversation_id, attempt = new_run("How did Alder do?")
    summary = (Claim(id="c", text="Margins widened.", verdict="verified"),)
    with database.write() as db:
        attempts.end(db, attempt, Ending("completed", report=sample_report(title="Results", summary=summary)))
    assert titles(database, "alder margins results") == (["Results"], 1)
    with database.write() as db:
        conversations.rename(db, conversation_id, " Board\npack ")
    assert titles(database, "board margins") == (["Board pack"], 1)


def test_search_covers_a_reports_body_and_the_names_of_its_files(database, new_run):
    _, attempt = new_run()
    body = (
        Section(heading="Timber", claims=(Claim(id="c", text="Zebrawood is scarce.", verdict="verified"),)),
    )
    file = ReadUpload.of(
        Upload(name="Q3-Deck.md", content=b""), Document(source=text_excerpt("").source, passages=())
    )
    with database.write() as db:
        uploads.add(db, "ana", attempt.run_id, [file])
        attempts.end(db, attempt, Ending("completed", report=sample_report(sections=body)))
    assert titles(database, "zebrawood timber q3-deck")[1] == 1


def test_a_report_does_not_replace_the_owners_title(database, new_run):
    conversation_id, attempt = new_run()
    with database.write() as db:
        conversations.rename(db, conversation_id, "Mine")
        attempts.end(db, attempt, Ending("completed", report=sample_report()))
    assert titles(database) == (["Mine"], 1)


def test_history_pages_newest_first_and_filters_by_status(database, new_run):
    started = [new_run(f"Question {number}") for number in range(5)]
    with database.write() as db:
        attempts.end(db, started[1][1], Ending("failed"))
    assert titles(database, page=1, page_size=2) == (["Question 2", "Question 1"], 5)
    assert titles(database, status="failed") == (["Question 1"], 1)


def test_deleting_a_conversation_leaves_nothing_of_it(database, new_run):
    conversation_id, attempt = new_run()
    excerpt = text_excerpt("Revenue rose.")
    document = Document(source=excerpt.source, passages=(excerpt.passage,))
    event = EventRow.of(Event(key="k", kind="finding", agent="Researcher", step="s", at=0))

    def filled(db):
        return {table.name for table in metadata.sorted_tables if db.execute(sa.select(table)).first()}

    with database.write() as db:
        uploads.add(
            db, "ana", attempt.run_id, [ReadUpload.of(Upload(name="a.md", content=b"\x00"), document)]
        )
        progress.append(db, attempt, [event], [(excerpt.passage.id, as_json(excerpt))], [("s", "{}")])
        attempts.end(db, attempt, Ending("completed", report=sample_report()))
        links.share(db, attempt.run_id)
        assert filled(db) >= {"files", "uploads", "ledger", "events", "steps", "links", "reports"}
        conversations.delete(db, "ana", conversation_id)
        assert filled(db) == {"owners"}


def test_history_says_what_kind_of_work_a_conversation_began_with(database, new_run):
    new_run("Alder", work="spread")
    new_run("How did Alder do?")
    with database.read() as db:
        lines, _ = conversations.history(db, "ana", "", None, 0, 20)
    assert {line.title: line.work for line in lines} == {"Alder": "spread", "How did Alder do?": None}
