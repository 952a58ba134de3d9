import re

from core.schemas.events import Event
from core.ui.activity import Activity
from core.ui.log import line
from core.ui.timeline import timeline

START = 1_700_000_000


def event(at, kind, text="", agent="Writer", step="one", **data):
    return Event(key="", kind=kind, agent=agent, step=step, at=START + at, text=text, data=data)


def activity_of(*events):
    activity = Activity()
    for each in events:
        activity.add(each)
    return activity


def bars(activity):
    html = "".join(timeline(activity, activity.last))
    return re.findall(r'bar (\w+)" style="left:([\d.]+)%;width:([\d.]+)%;top:([\d.]+)rem', html)


def test_output_and_results_join_the_line_they_belong_to():
    activity = activity_of(
        event(0, "agent_started", "Write"),
        event(1, "tool_call", "search", arguments={"query": "tin"}),
        event(1, "tool_call", "search", arguments={"query": "zinc"}),
        event(2, "tool_result", "search", result="Tin rose"),
        event(2, "agent_text", "Tin "),
        event(3, "agent_text", "is dear"),
        event(4, "agent_finished", requests=2, input_tokens=1200, cost=0.5),
    )
    run, tin, zinc = (line(entry, activity.first) for entry in activity.entries)
    assert "Tin is dear" in run and "1,200 tokens in" in run and "$0.50" in run
    assert "Tin rose" in tin and "Tin rose" not in zinc
    assert (activity.usage.requests, activity.working) == (2, [])


def test_work_at_the_same_time_is_stacked_and_failures_and_waits_stand_out():
    activity = activity_of(
        event(0, "agent_started"),
        event(2, "agent_started", step="two"),
        event(5, "agent_finished"),
        event(6, "wait", "Rate limit", seconds=2),
        event(10, "agent_finished", "The model refused.", step="two"),
    )
    assert bars(activity) == [
        ("done", "0.00", "50.00", "0.15"),
        ("failed", "20.00", "80.00", "1.25"),
        ("waiting", "60.00", "20.00", "0.15"),
    ]


def test_the_model_that_answered_is_credited():
    activity = activity_of(
        event(0, "agent_started", model="openai:main"), event(1, "agent_finished", model="google:fallback")
    )
    shown = line(activity.entries[0], activity.first)
    assert "google:fallback" in shown and "openai:main" not in shown


def test_a_corrected_or_removed_claim_is_shown_as_first_written_with_the_reason():
    activity = activity_of(
        event(0, "correction", "Sales were <b>$9m", reason="The source gives $7m.", now="Sales were $7m"),
        event(1, "correction", "Debt was $3m", reason="No source gives it.", now=""),
    )
    corrected, removed = (line(entry, activity.first) for entry in activity.entries)
    assert corrected.striptags().endswith(
        "Claim correctedSales were <b>$9mSales were $7mThe source gives $7m."
    )
    assert removed.striptags().endswith("Claim removedDebt was $3mNo source gives it.")


def test_thousands_of_brief_runs_make_a_bounded_timeline():
    kinds = "agent_started", "agent_finished"
    activity = activity_of(*(event(i / 10, kinds[i % 2], step=str(i // 2)) for i in range(5000)))
    assert 100 < len(bars(activity)) < 300


def test_the_clock_stands_still_while_a_plan_waits_for_review():
    activity = activity_of(
        event(0, "agent_started"),
        event(2, "agent_finished"),
        event(50, "guardrail", step="input-plan", passed=True),
        event(53, "agent_started", step="two"),
    )
    assert activity.last - activity.first == 5


def test_a_retry_is_a_bar_of_its_own_and_its_task_no_longer_says_failed():
    task = {"id": 1, "question": "Why?"}
    activity = activity_of(
        event(0, "agent_started"),
        event(1, "agent_started", agent="Critic"),
        event(2, "agent_finished", "The model refused."),
        event(2, "task", **task, status="failed"),
        event(60, "attempt", step="input-attempt"),
    )
    assert ([task.status for task in activity.plan], activity.working) == (["waiting"], [])
    activity.add(event(61, "agent_started"))
    activity.add(event(63, "agent_finished"))
    assert [bar[:3] for bar in bars(activity)] == [
        ("failed", "0.00", "40.00"),
        ("done", "60.00", "40.00"),
        ("failed", "20.00", "20.00"),
    ]
    assert "The model refused." in line(activity.entries[0], activity.first)


def test_a_stopped_agent_is_at_work_again_when_its_run_is_taken_over():
    activity = activity_of(
        event(0, "agent_started"), event(1, "agent_finished", "Stopped."), event(9000, "agent_text", "On")
    )
    assert (activity.working, activity.last - activity.first) == (["Writer"], 1)
