"""An owner's library of files. Like the service that offers it, each call checks whose the file is."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from core.evidence.particulars import particulars_of
from core.runs import intake
from core.schemas.errors import FootnoteError, SourceFailed
from core.schemas.library import CitingReport, EdgarFiling, LibraryFile, LibraryMatch, Particulars
from core.schemas.runs import Upload
from core.settings import Settings
from core.sources.data import sec_filings
from core.sources.files import READER_VERSION
from core.store import library, owners, quota, search, uploads
from core.store.database import Database

LONGEST_NAME = 120
MOST_MATCHES = 20


@dataclass(frozen=True)
class FileLibrary:
    database: Database
    settings: Settings
    megabytes: float | None

    def files(self, owner: str) -> list[LibraryFile]:
        with self.database.read() as db:
            return library.listed(db, owner)

    def add(self, owner: str, upload: Upload, filing: EdgarFiling | None = None) -> LibraryFile:
        """The file as it is now kept. One that was there, under whatever name, is not stored again."""
        with self.database.read() as db:
            if known := library.with_checksum(db, owner, uploads.checksum(upload)):
                if uploads.reader_version(db, known.id) == str(READER_VERSION):
                    return known
                upload = Upload(name=known.name, content=upload.content)
        (file,) = intake.read_uploads(self.database, owner, [upload], self.megabytes)
        index, particulars = search.index_of(file.document), particulars_of(file.document)
        if filing:
            particulars = filing.said_with(particulars)
        with self.database.write() as db:
            owners.lock(db, owner)
            file_id = uploads.keep(db, owner, file)
            quota.check(db, owner, self.megabytes)
            library.add(db, file_id, file.document, particulars, filing.url if filing else None)
            search.save(db, file_id, index)
            return library.get(db, owner, file_id)

    def on_edgar(self, company: str, forms: Collection[str], years: int) -> list[EdgarFiling]:
        """What a company, given by ticker or name, has filed in the last years."""
        if not self.settings.web:
            raise SourceFailed("EDGAR was not asked: FOOTNOTE_WEB switches the web off for this deployment.")
        if not (company.strip() and forms):
            raise FootnoteError("Give a ticker, and at least one kind of filing.")
        since = date.today() - timedelta(days=round(365.25 * years))
        return asyncio.run(sec_filings.filed_since(self.settings, company.strip(), forms, since))

    def add_filing(self, owner: str, filing: EdgarFiling) -> LibraryFile:
        """Downloads it, unless that was done before."""
        known = next((file for file in self.files(owner) if file.url == filing.url), None)
        return known or self.add(owner, asyncio.run(sec_filings.download(self.settings, filing)), filing)

    def uploads(self, owner: str, file_ids: Sequence[str]) -> list[Upload]:
        """The files as they were added, to be given to a run. It will not read or store them again."""
        with self.database.read() as db:
            intake.check_size(len(file_ids), uploads.size(db, owner, file_ids))
            return [uploads.content(db, owner, file_id) for file_id in file_ids]

    def correct(self, owner: str, file_id: str, company: str, form: str, period_end: date | None) -> None:
        particulars = Particulars(company=_name(company), form=_name(form), period_end=period_end)
        with self.database.write() as db:
            library.correct(db, library.get(db, owner, file_id).id, particulars)

    def collect(self, owner: str, file_ids: Sequence[str], collection: str) -> None:
        """A collection begins with its first file, and ends with its last."""
        if not (name := _name(collection)):
            raise FootnoteError("Give the collection a name.")
        with self.database.write() as db:
            library.collect(db, [library.get(db, owner, file_id).id for file_id in file_ids], name)

    def take_out(self, owner: str, file_ids: Sequence[str], collection: str) -> None:
        with self.database.write() as db:
            library.take_out(db, [library.get(db, owner, file_id).id for file_id in file_ids], collection)

    def search(self, owner: str, words: str, among: Collection[str] | None = None) -> list[LibraryMatch]:
        """The best passages of the owner's files, or of those whose ids are given."""
        with self.database.read() as db:
            files = [file for file in library.listed(db, owner) if among is None or file.id in among]
            return search.search(db, files, words, MOST_MATCHES)

    def citing(self, owner: str, file_id: str) -> list[CitingReport]:
        with self.database.read() as db:
            return library.citing(db, library.get(db, owner, file_id))

    def delete(self, owner: str, file_ids: Sequence[str]) -> None:
        """All of them, or none."""
        with self.database.write() as db:
            for file_id in file_ids:
                library.delete(db, owner, library.get(db, owner, file_id))
        self.database.empty_log()


def _name(typed: str) -> str:
    if len(name := " ".join(typed.split())) > LONGEST_NAME:
        raise FootnoteError(f"A name has at most {LONGEST_NAME} characters. Shorten it.")
    return name
