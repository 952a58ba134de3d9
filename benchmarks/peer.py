"""Times Footnote and gpt-researcher in turn, against the same simulated services. See docs/benchmarks.md.

python benchmarks/peer.py --data DIR [--json] [--repeats 3] [--queued 200]
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.speed.peer_environment import VERSION, peer_python
from benchmarks.speed.side import BenchmarkFailed, Side, started
from benchmarks.speed.timing import TimedTurn

AT_ONCE = 20
CAVEAT = "This measures orchestration. It says nothing about the quality of answers."
LABELS = {
    "wall": "Wall time, s",
    "first_text": "First cited finding or text, s",
    "first_passages": "First source passages, s",
    "overhead": "Not waiting for any service, s",
    "cpu": "Processor time, s",
    "requests": "Model requests",
    "tokens_in": "Tokens in",
    "tokens_out": "Tokens out",
    "searches": "Searches",
    "pages": "Pages",
    "wall_20": f"{AT_ONCE} at once: wall time, s",
    "cpu_20": f"{AT_ONCE} at once: processor time, s",
    "megabytes_20": f"{AT_ONCE} at once: peak memory, MB",
}
TARGETS = {
    "wall_ratio": 0.7,
    "first_text_ratio": 0.9,
    "overhead_share": 0.1,
    "concurrent_20_ratio": 0.6,
    "requests": 20,
}


def compare(ours: Side, theirs: Side, services: Side, repeats: int) -> dict[str, Any]:
    def turn(side: Side, doing: str, **options: object) -> TimedTurn:
        print(f"{'Footnote' if side is ours else 'gpt-researcher'}: {doing}", file=sys.stderr)
        return TimedTurn.of(side, services, **options)

    turn(theirs, "warm-up")
    quick = turn(ours, "warm-up, with a quick report", depth="quick")
    pairs = [(turn(theirs, "one report"), turn(ours, "one report").as_specified()) for _ in range(repeats)]
    revised = turn(ours, "one report with a revision", focus=["Amazon"]).as_specified(revisions=1)
    peer = _medians([pair[0] for pair in pairs]) | _crowd(turn(theirs, "all at once", count=AT_ONCE))
    crowd = turn(ours, "all at once", count=AT_ONCE).as_specified()
    footnote = _medians([pair[1] for pair in pairs]) | _crowd(crowd)
    return {
        "wall_ratio": footnote["wall"] / peer["wall"],
        "first_text_ratio": footnote["first_text"] / peer["first_text"],
        "overhead_share": footnote["overhead"] / footnote["wall"],
        "concurrent_20_ratio": footnote["wall_20"] / peer["wall_20"],
        "requests": footnote["requests"],
        "footnote": footnote,
        "revised": revised.figures(),
        "peer": peer,
        "quick_requests": quick.count("chat"),
        "note": CAVEAT,
    }


def _medians(turns: list[TimedTurn]) -> dict[str, float]:
    figures = [turn.figures() for turn in turns]
    return {name: statistics.median(each[name] for each in figures) for name in figures[0]}


def _crowd(turn: TimedTurn) -> dict[str, float]:
    return {"wall_20": turn.wall, "cpu_20": turn.result["cpu"], "megabytes_20": turn.result["megabytes"]}


def queue(ours: Side, services: Side, count: int) -> dict[str, Any]:
    print(f"Footnote: {count} queued runs", file=sys.stderr)
    turn = TimedTurn.of(ours, services, count=count).as_specified()
    memory = turn.result["memory"]
    marks = sorted({max(1, count * fifth // 5) for fifth in range(1, 6)})
    return {"runs": count, "wall": turn.wall, "megabytes_after": {n: round(memory[n - 1]) for n in marks}}


def show(results: dict[str, Any]) -> None:
    print(f"\n{'':36}{'Footnote':>12}{'one revision':>14}{f'gpt-researcher {VERSION}':>24}")
    for name, label in LABELS.items():
        ours, revised, theirs = (_cell(results[side].get(name)) for side in ("footnote", "revised", "peer"))
        print(f"{label:36}{ours:>12}{revised:>14}{theirs:>24}")
    print(f"\nA quick report made {results['quick_requests']} model requests.")
    if queued := results.get("queued"):
        memory = ", ".join(f"{size} MB after {runs}" for runs, size in queued["megabytes_after"].items())
        print(f"{queued['runs']} queued runs all finished, in {queued['wall']:.0f} s. Peak memory: {memory}.")
    for name, target in TARGETS.items():
        print(f"{name:22}{results[name]:6.3f}  {'meets' if results[name] <= target else 'MISSES'} {target}")
    print(CAVEAT)


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value == int(value) or value > 99 else f"{value:.2f}"


def measure(encyclopedia: Path, repeats: int, queued: int) -> dict[str, Any]:
    python, peer = Path(sys.executable), peer_python()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        # No key, proxy or setting of the caller's reaches either side.
        variables = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        services = stack.enter_context(started(python, "services", variables, encyclopedia))
        variables |= services("variables") | {"HOME": folder, "FOOTNOTE_DATA_DIR": folder}
        ours = stack.enter_context(started(python, "footnote_side", variables))
        theirs = stack.enter_context(started(peer, "peer_side", variables))
        results = compare(ours, theirs, services, repeats)
        return results | ({"queued": queue(ours, services, queued)} if queued else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds encyclopedia/")
    parser.add_argument("--json", action="store_true", help="end with the results as one line of JSON")
    parser.add_argument("--repeats", type=int, default=3, help="single reports a side, for the medians")
    parser.add_argument("--queued", type=int, default=0, help="also queue this many runs, and watch memory")
    options = parser.parse_args()
    if options.repeats < 1 or options.queued < 0:
        parser.error("--repeats must be at least 1, and --queued at least 0.")
    try:
        results = measure(options.data.resolve() / "encyclopedia", options.repeats, options.queued)
    except BenchmarkFailed as error:
        sys.exit(str(error))
    show(results)
    if options.json:
        print(json.dumps(results))


if __name__ == "__main__":
    main()
