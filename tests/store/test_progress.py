import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.evidence.passages import text_excerpt
from core.schemas.events import Event
from core.store import attempts, progress, runs
from core.store.attempts import Ending
from core.store.columns import as_json
from core.store.progress import EventRow, Superseded
from tests.reports import sample_report


def event(key, kind="agent_text", text="", **data):
    return EventRow.of(Event(key=key, kind=kind, agent="Writer", step="write", at=0, text=text, data=data))


def test_an_event_written_twice_is_stored_and_counted_once(database, new_run):
    _, attempt = new_run()
    finished = event("done", "agent_finished", requests=2, cost=0.5)
    with database.write() as db:
        first = progress.append(db, attempt, [event("a"), finished, finished])
        second = progress.append(db, attempt, [finished, event("a"), event("b")])
        stored = progress.events_after(db, attempt.run_id, 0)
        assert [(e.key, e.position) for e in stored] == [("a", 1), ("done", 2), ("b", 3)]
        assert (first.cost, second.cost) == (0.5, None)
        assert runs.get(db, "ana", attempt.run_id).usage.requests == 2


def test_a_polling_reader_misses_nothing_while_several_threads_write(database, new_run):
    _, attempt = new_run()

    def write(number):
        with database.write() as db:
            progress.append(db, attempt, [event(f"{number}a"), event(f"{number}b")])

    seen, finished = [], False
    with ThreadPoolExecutor(4) as threads:
        writes = [threads.submit(write, number) for number in range(40)]
        while not finished:
            finished = all(write.done() for write in writes)
            with database.read() as db:
                seen += progress.events_after(db, attempt.run_id, seen[-1].position if seen else 0)
    assert [e.position for e in seen] == list(range(1, 81))


def test_awkward_text_is_stored(database, new_run):
    awkward = "nul\x00 half\ud83d pair 😀"
    _, attempt = new_run(awkward)
    excerpt = text_excerpt("Plain.")
    with database.write() as db:
        events = [event(awkward * 2000, text=awkward, value=math.inf)]
        progress.append(db, attempt, events, [(excerpt.passage.id, as_json(excerpt))], [("step", awkward)])
        attempts.end(db, attempt, Ending("completed", awkward, sample_report(title=awkward)))
        run = runs.get(db, "ana", attempt.run_id)
        (stored,) = progress.events_after(db, attempt.run_id, 0)
    assert run.query.text == run.report.title == stored.text == "nul\x00 half\ufffd pair 😀"
    assert run.message == "nul\ufffd half\ufffd pair 😀"
    assert stored.data == {"value": math.inf}


def test_the_ledger_keeps_each_passage_once_in_the_order_found(database, new_run):
    conversation_id, attempt = new_run()
    found = [text_excerpt(f"Fact {number}.") for number in range(6)]
    with database.write() as db:
        for batch in (found[:4], found[2:]):
            progress.append(db, attempt, [], [(e.passage.id, as_json(e)) for e in batch])
        assert list(progress.evidence(db, conversation_id)) == found


def test_a_worker_that_was_taken_over_can_neither_write_nor_finish(database, new_run):
    _, old = new_run()
    with database.write() as db:
        attempts.begin(db, old)
        new = attempts.take_over(db, old)
        assert attempts.take_over(db, old) is None
        assert attempts.begin(db, old) is None
        assert attempts.begin(db, new)
        assert attempts.begin(db, new) is None
        with pytest.raises(Superseded):
            progress.append(db, old, [event("late")])
        attempts.end(db, old, Ending("completed", report=sample_report(title="Old")))
        assert runs.get(db, "ana", old.run_id).status == "running"
        attempts.end(db, new, Ending("completed", report=sample_report(title="New")))
        attempts.end(db, new, Ending("failed"))
        run = runs.get(db, "ana", old.run_id)
    assert (run.status, run.report.title) == ("completed", "New")


def test_output_that_was_cut_off_makes_way_for_the_next_attempts(database, new_run):
    def said(step, kind, text=""):
        return EventRow.of(Event(key=f"{step}/{kind}", kind=kind, agent="Writer", step=step, at=0, text=text))

    _, attempt = new_run()
    done = [
        said("done", "agent_started"),
        said("done", "agent_text", "Whole"),
        said("done", "agent_finished"),
    ]
    with database.write() as db:
        progress.append(db, attempt, [*done, said("cut", "agent_started"), said("cut", "agent_text", "Hal")])
        progress.forget_cut_output(db, attempt.run_id)
        progress.append(db, attempt, [said("cut", "agent_started"), said("cut", "agent_text", "Anew")])
        assert [e.text for e in progress.events_after(db, attempt.run_id, 0)] == ["", "Whole", "", "", "Anew"]
