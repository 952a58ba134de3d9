"""Writes this release's sample database, which every later release must open whole.

python -m tests.releases.write
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from core.schemas.query import Query
from core.schemas.runs import Upload
from core.service import Service
from core.settings import Settings
from core.store.cache import StoredCache
from core.store.database import open_database
from core.store.redaction import Redactor
from core.teams import PRESETS
from tests.simulator import Simulator
from tests.waiting import eventually, settled
from tests.workflow.asking import ANNUAL_REPORT, QUESTION

OWNER = "analyst"
TITLE = "Brindle’s year"
STYLE = "British spelling."
TEAM = "our-brief"
FILE = Upload(name="brindle.md", content=ANNUAL_REPORT.encode())
COLLEAGUE = "colleague"
ACCOUNTS = Upload(
    name="accounts.md",
    content=ANNUAL_REPORT.replace("## Results", "## Consolidated statements of income")
    .replace("steel", "ash")
    .encode(),
)
MEMO = Upload(
    name="memo.md", content=b"Revenue was $412.6 million in 2024. Operating profit was $44.5 million in 2024."
)
WORK = {"check": [MEMO, ACCOUNTS], "spread": [ACCOUNTS], "diff": [FILE, ACCOUNTS], "grid": [ACCOUNTS]}


def fill_with_work(service):
    """A shared run of each kind that answers no question."""
    for work, files in WORK.items():
        query = Query(text=work, work=work, web=False, questions=(QUESTION,) if work == "grid" else ())
        run = settled(service, COLLEAGUE, service.ask(COLLEAGUE, query, files))
        assert run.status == "completed", run.message
        service.share(COLLEAGUE, run.id)


def fill(service, model):
    """A shared report with a follow-up, a plan that awaits review, and a run that a deploy cut short."""
    query = Query(text=QUESTION, depth="quick")
    first = settled(service, OWNER, service.ask(OWNER, query, [FILE]))
    settled(service, OWNER, service.ask(OWNER, Query(text="And the main risk?"), (), first.conversation_id))
    service.rename(OWNER, first.conversation_id, TITLE)
    service.share(OWNER, first.id)
    settled(service, OWNER, service.ask(OWNER, query.model_copy(update={"review_plan": True}), [FILE]))
    model.requests.clear()
    model.script["SummaryText"] = lambda _: model.closing.wait() and None
    service.ask(OWNER, query, [FILE])
    eventually(lambda: model.asked("SummaryText"))
    service.library.collect(OWNER, [service.library.add(OWNER, FILE).id], "Tools")
    service.save_house_style(OWNER, STYLE)
    service.save_team(OWNER, PRESETS["market-brief"].replace("market-brief", TEAM))
    return first.conversation_id


def main():
    target = Path(__file__).with_name(f"{version('footnote')}.db")
    if target.exists():
        raise SystemExit(f"{target} was written by that release, and must stay as it is. Raise the version.")
    for name in [name for name in os.environ if name.startswith("FOOTNOTE_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder, Simulator() as model:
        os.environ.update(model.environment())
        settings = Settings(data_dir=folder, web=False)
        with closing(Service(settings)) as service:
            fill_with_work(service)
            conversation_id = fill(service, model)
        with closing(open_database(settings)) as database:
            StoredCache(database, Redactor(), conversation_id).put("a search", "[]", 3600)
        with closing(sqlite3.connect(Path(folder) / "footnote.db")) as db:
            db.execute("PRAGMA page_size=1024")
            db.execute("VACUUM INTO ?", [str(target)])
    print(f"Wrote {target} ({target.stat().st_size // 1024} kB).")


if __name__ == "__main__":
    main()
