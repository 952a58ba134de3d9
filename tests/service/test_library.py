from datetime import date, timedelta

import pytest

from core.runs import intake
from core.schemas.errors import FootnoteError, LimitReached, NotFound, SourceFailed, UnreadableFile
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.sources.files import read_file
from core.store import uploads
from tests.servers.data import DataServices
from tests.servers.loopback import Reply
from tests.waiting import settled

KINDS = ("10-K", "10-Q", "Earnings release")


def report_of(company, year, *paragraphs):
    cover = [f"# {company} plc Annual Report {year}", f"For the year ended 31 December {year}"]
    parts = [f"## Part {number}\n\n{text}" for number, text in enumerate(paragraphs)]
    return Upload(name=f"{company}-{year}.md", content="\n\n".join(cover + parts).encode())


ALDER = report_of("Alder", 2024, "Tariffs on steel raised costs by $1,438 million.", "Zebrawood is scarce.")
BIRCH = report_of(
    "Birch", 2023, "Steel was cheap. Freight costs were raised, as was a tariff.", "Sales fell."
)


def found(library, words, owner="ana", among=None):
    return [match.file.name for match in library.search(owner, words, among)]


def test_a_file_is_stored_and_read_once_whatever_it_is_called(either_database, service, script, monkeypatch):
    file = service.library.add("ana", ALDER)
    assert (file.company, file.form, file.period_end) == ("Alder plc", "Annual report", date(2024, 12, 31))
    monkeypatch.delattr(intake, "read_file")
    assert service.library.add("ana", ALDER.model_copy(update={"name": "Alder (1).md"})) == file
    run = settled(
        service, "ana", service.ask("ana", Query(text="Costs?"), service.library.uploads("ana", [file.id]))
    )
    assert (run.status, run.files) == ("completed", (ALDER.name,))
    service.delete("ana", run.conversation_id)
    assert service.library.files("ana") == [file]
    assert service.storage("ana")[0] == file.size


def test_a_better_reader_reads_a_kept_file_again_when_it_is_used(service, script, monkeypatch):
    service.library.add("ana", ALDER)
    monkeypatch.setattr(uploads, "READER_VERSION", "next")
    monkeypatch.setattr(intake, "read_file", lambda name, content: read_file(name, content + b" So is teak."))
    settled(service, "ana", service.ask("ana", Query(text="Costs?"), [ALDER]))
    assert "teak" in script.jobs[0].documents[0].passages[-1].text
    assert found(service.library, "teak") == [ALDER.name]


def test_a_correction_reaches_the_next_run(service, script):
    file = service.library.add("ana", ALDER)
    service.library.correct("ana", file.id, " Alder  Group ", "10-K", date(2025, 1, 4))
    assert service.library.add("ana", ALDER).company == "Alder Group"
    settled(service, "ana", service.ask("ana", Query(text="Costs?"), [ALDER]))
    source = script.jobs[0].documents[0].source
    assert (source.entity, source.fiscal_year_end) == ("Alder Group", date(2025, 1, 4))


def test_a_collection_lasts_while_it_has_a_file(either_database, service):
    library = service.library
    alder, birch = (library.add("ana", upload).id for upload in (ALDER, BIRCH))
    for _twice in range(2):
        library.collect("ana", [alder, birch], " Timber ")
    library.collect("ana", [alder], "Watch list")
    library.take_out("ana", [alder], "Timber")
    assert [file.collections for file in library.files("ana")] == [("Watch list",), ("Timber",)]
    for name in (" ", "x" * 121):
        with pytest.raises(FootnoteError, match="name"):
            library.collect("ana", [alder], name)


def test_search_stems_words_and_knows_whose_file_a_passage_is_in(either_database, service):
    library = service.library
    birch, _ = library.add("ana", BIRCH), library.add("ana", ALDER)
    assert found(library, "tariff on steel") == [ALDER.name, BIRCH.name]
    assert found(library, "Birch tariffs") == found(library, "tariffs 2023") == [BIRCH.name]
    assert found(library, "steel", among={birch.id}) == [BIRCH.name]
    assert "$1,438 million" in library.search("ana", "1438")[0].passage.text
    assert found(library, "walnut") == found(library, "") == found(library, "the '; \x00\ud800") == []


def test_another_owner_gets_nowhere(service):
    library = service.library
    file = library.add("ana", ALDER)
    source_id = library.search("ana", "steel")[0].passage.source_id
    assert service.original("ana", source_id) == ALDER
    attempts = [
        lambda: library.uploads("ben", [file.id]),
        lambda: library.correct("ben", file.id, "Mine", "", None),
        lambda: library.collect("ben", [file.id], "Mine"),
        lambda: library.take_out("ben", [file.id], "Mine"),
        lambda: library.citing("ben", file.id),
        lambda: library.delete("ben", [file.id]),
        lambda: service.original("ben", source_id),
    ]
    for attempt in attempts:
        with pytest.raises(NotFound):
            attempt()
    assert library.files("ben") == found(library, "steel", "ben", {file.id}) == []
    library.delete("ben", [library.add("ben", ALDER).id])
    assert library.files("ana") == [file]


def test_deleting_names_the_reports_that_cite_the_file_and_leaves_them_whole(
    either_database, open_service, script
):
    def citing_the_first_file(job, report):
        document = job.documents[0]
        return report.model_copy(update={"sources": (document.source,), "passages": document.passages[:1]})

    script.ending = citing_the_first_file
    service = open_service()
    alder, birch = (service.library.add("ana", upload) for upload in (ALDER, BIRCH))
    script.gate.clear()
    run = service.ask("ana", Query(text="Costs?"), [ALDER, BIRCH])
    with pytest.raises(FootnoteError, match="still using"):
        service.library.delete("ana", [alder.id])
    script.gate.set()
    run = settled(service, "ana", run)
    settled(service, "ana", service.ask("ana", Query(text="And why?"), (), run.conversation_id))
    assert [report.title for report in service.library.citing("ana", alder.id)] == ["And why?", "Costs?"]
    assert service.library.citing("ana", birch.id) == []

    service.library.delete("ana", [alder.id])
    assert service.run("ana", run.id) == run
    assert found(service.library, "zebrawood") == []
    with pytest.raises(NotFound):
        service.original("ana", run.report.sources[0].id)
    settled(service, "ana", service.ask("ana", Query(text="And now?"), (), run.conversation_id))
    assert [document.source.title for document in script.jobs[-1].documents] == [BIRCH.name]


def test_a_deleted_files_words_leave_the_disk(service):
    service.library.delete("ana", [service.library.add("ana", ALDER).id])
    assert b"ebrawood" not in b"".join(path.read_bytes() for path in service.settings.data_dir.glob("*.db*"))


def test_a_file_that_is_unreadable_or_over_the_quota_is_not_kept(open_service):
    service = open_service(visitor_megabytes=0.001)
    with pytest.raises(LimitReached, match="Delete conversations"):
        service.library.add("ana", ALDER)
    with pytest.raises(UnreadableFile):
        service.library.add("ana", Upload(name="a.pdf", content=b"%PDF-1.7 and nothing more"))
    assert (service.library.files("ana"), service.storage("ana")) == ([], (0, 1048))


@pytest.fixture
def edgar():
    with DataServices() as server:
        yield server


def test_a_ticker_brings_its_reports_and_releases_once(edgar, open_service):
    library = open_service(**edgar.settings()).library
    filings = library.on_edgar("aldr", KINDS, years=2)
    assert [filing.form for filing in filings] == [KINDS[2], "10-Q", KINDS[2], "10-K", "10-K"]
    with pytest.raises(SourceFailed, match="no exhibit"):
        library.add_filing("ana", filings.pop(2))
    release, quarter, *_ = [library.add_filing("ana", filing) for filing in filings]
    ended = date.today() - timedelta(65)
    assert (quarter.name, quarter.company, quarter.period_end) == (
        f"ALDR 10-Q {ended}.htm",
        "ALDER ROBOTICS CORP",
        ended,
    )
    assert found(library, "shipped 20 robots") == [release.name]
    asked = len(edgar.requests)
    assert [library.add_filing("ana", filing) for filing in filings][:2] == [release, quarter]
    assert (len(edgar.requests), len(library.files("ana"))) == (asked, 4)


def test_edgar_cannot_send_a_download_elsewhere(edgar, open_service):
    library = open_service(**edgar.settings()).library
    (filing,) = library.on_edgar("ALDR", ["10-Q"], years=1)
    with DataServices() as elsewhere:
        moved = Reply("", 302, headers={"Location": f"{elsewhere.url}/main.htm"})
        edgar.routes[filing.url.removeprefix(edgar.url)] = lambda _: moved
        with pytest.raises(SourceFailed, match="another site"):
            library.add_filing("ana", filing)
        assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("ticker", "settings", "cause"),
    [
        ("ALDR", {"web": False}, "FOOTNOTE_WEB"),
        ("ALDR", {"contact": None}, "FOOTNOTE_CONTACT"),
        ("ZZZZ", {}, "ZZZZ"),
        ("CDRB", {}, "no such filings of Cedar Bank"),
        (" ", {}, "Give a ticker"),
    ],
)
def test_a_ticker_that_brings_nothing_says_why(edgar, open_service, ticker, settings, cause):
    with pytest.raises(FootnoteError, match=cause):
        open_service(**edgar.settings() | settings).library.on_edgar(ticker, KINDS, years=3)
