"""100 runs, each with faults drawn from a seed."""

import asyncio
import itertools
import random
from collections import Counter

import pytest

from core.schemas.errors import FootnoteError
from tests.servers.loopback import Reply
from tests.servers.search import Article, SearchServer
from tests.simulator.faults import LASTING, TRANSIENT
from tests.workflow.asking import ANNUAL_REPORT, QUESTION, ask

RUNS = 100
PAGES = {
    "dead": Reply("Gone", 410),
    "endless": lambda request: Reply(itertools.repeat(b"<p>more</p>" * 9999)),
}


def draw(seed):
    """Faults by the number of the request that meets them, and the page that the question names."""
    chance = random.Random(seed)
    faults = {chance.randrange(8): chance.choice(list(TRANSIENT)) for _ in range(chance.randint(1, 2))}
    kind = chance.choices(["transient", "lasting", "page"], [6, 3, 1])[0]
    if kind == "lasting":
        faults[chance.randrange(8)] = chance.choice(list(LASTING))
    return faults, chance.choice(list(PAGES)) if kind == "page" else None


@pytest.mark.anyio
async def test_passing_faults_give_a_full_report_and_the_others_say_what_went_wrong(model, monkeypatch):
    plans, sent, met = {f"sk-run-{seed:03}": draw(seed) for seed in range(RUNS)}, Counter(), {}
    at_once = asyncio.Semaphore(5)

    def misbehave(request):
        fault = plans[request.key][0].get(sent[request.key])
        sent[request.key] += 1
        met.setdefault(request.key, set()).add(fault)
        return (TRANSIENT | LASTING).get(fault)

    async def run(key, server):
        page = plans[key][1]
        question = f"{QUESTION} See {server.url}/{page}" if page else QUESTION
        async with at_once:
            try:
                return await ask(question, api_key=key, web=bool(page), settings={"stall_seconds": 2})
            except FootnoteError as error:
                return error

    model.script["*"] = misbehave
    with SearchServer([Article("Brindle Tools", ANNUAL_REPORT)]) as server:
        server.routes |= {f"/{name}": page for name, page in PAGES.items()}
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        endings = await asyncio.gather(*(run(key, server) for key in plans))

    counts = Counter()
    for key, ending in zip(plans, endings, strict=True):
        if isinstance(ending, FootnoteError):
            counts["error"] += 1
            assert met[key] & set(LASTING) and "The model" in str(ending), plans[key]
        elif met[key] & set(LASTING) or plans[key][1]:
            counts["partial"] += 1
            assert ending.status == "partial" and ending.report.warnings, plans[key]
        else:
            counts["full"] += 1
            assert ending.status == "completed" and not ending.report.warnings, plans[key]
            assert ending.report.quality.verification_rate == 1 and ending.report.scores
    assert set().union(*met.values()) == {*TRANSIENT, *LASTING, None} and len(counts) == 3
    print(dict(counts))
