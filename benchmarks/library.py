"""Times a search of a large library. A few filings are read, and stored again and again as other companies'.

python benchmarks/library.py FOLDER_OF_10KS [--filings 200] [--postgres]
"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

from pydantic import SecretStr

sys.path.insert(0, str(Path(__file__).parents[1]))

from core.evidence.passages import cut
from core.schemas.library import Particulars
from core.schemas.runs import Upload
from core.service import Service
from core.settings import Settings
from core.sources.files import read_file
from core.store import library, owners, search, uploads
from core.store.database import open_database
from tests.databases import scratch_postgres

OWNER = "analyst"
READ = 4
REPEATS = 7
SEARCHES = (
    "tariffs",
    "net income",
    "goodwill impairment test",
    "cash provided by operating activities",
    "What did the company say about interest rate risk and foreign currency exchange rates this year?",
    "zebrawood",
)


def fill(settings: Settings, folder: Path, count: int) -> int:
    """Returns the number of passages."""
    reports = sorted(folder.glob("*10K.pdf"))
    read = []
    for path in reports[:: max(len(reports) // READ, 1)][:READ]:
        upload = Upload(name=path.name, content=path.read_bytes())
        file = uploads.ReadUpload.of(upload, cut(read_file(upload.name, upload.content)))
        read.append((file, search.index_of(file.document)))
    stored = list(islice(cycle(read), count))
    with closing(open_database(settings)) as database:
        for number, (file, index) in enumerate(stored):
            renamed = file._replace(upload=file.upload.model_copy(update={"name": f"{number}.pdf"}))
            with database.write() as db:
                owners.lock(db, OWNER)
                file_id = uploads.keep(db, OWNER, renamed)
                library.add(db, file_id, file.document, Particulars(company=f"Maker {number // 10}"), None)
                search.save(db, file_id, index)
    return sum(len(index.passages) for _, index in stored)


def measure(settings: Settings) -> None:
    with closing(Service(settings)) as service:
        kept = service.library
        for words in SEARCHES:
            times, processor = [], time.process_time()
            for _ in range(REPEATS):
                started = time.perf_counter()
                found = kept.search(OWNER, words)
                times.append(time.perf_counter() - started)
            processor = (time.process_time() - processor) / REPEATS
            took = f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"
            print(f"  {words[:40]:40} {len(found):2} shown, {took}, this process {processor:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--filings", type=int, default=200)
    parser.add_argument(
        "--postgres", action="store_true", help="use the server in FOOTNOTE_TEST_POSTGRES_URL"
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = SecretStr(stack.enter_context(scratch_postgres())) if options.postgres else None
        settings = Settings(data_dir=folder, database_url=url)
        passages = fill(settings, options.folder, options.filings)
        print(f"{options.filings} filings, {passages:,} passages, on {'PostgreSQL' if url else 'SQLite'}")
        measure(settings)


if __name__ == "__main__":
    main()
