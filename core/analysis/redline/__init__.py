"""Compares two files sentence by sentence, with no model."""

import re
from collections import Counter
from collections.abc import Sequence

from core.analysis.redline.pairing import pairs_of
from core.analysis.redline.sentences import Sentence, sentences_of
from core.analysis.redline.words import spelling, words_of
from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Document
from core.schemas.redline import Change, Redline, Wording

_ITEM = re.compile(r"item\s+\d", re.IGNORECASE)
_PART = re.compile(r"part\s+[ivx]+\b", re.IGNORECASE)


def redline_of(old: Document, new: Document) -> Redline:
    before, after = sentences_of(old), sentences_of(new)
    for document, sentences in (old, before), (new, after):
        if not sentences:
            raise UnreadableFile(f"{document.source.title} has no text to compare.")
    sections = _sections(before) | _sections(after)
    # The two files may print one heading in different capitals.
    names = {spelling(words_of(name)): name for name in sections.values()}
    changes = []
    for pair in pairs_of(before, after):
        headings = pair.sentence.headings
        section = sections[headings]
        changes.append(
            Change(
                section=names[spelling(words_of(section))],
                heading="".join(heading for heading in headings[-1:] if heading != section),
                old=pair.old and Wording(text=pair.old.text, page=pair.old.page),
                new=pair.new and Wording(text=pair.new.text, page=pair.new.page),
                rolled=pair.rolled,
            )
        )
    return Redline(old_id=old.source.id, new_id=new.source.id, changes=tuple(changes))


def _sections(sentences: Sequence[Sentence]) -> dict[tuple[str, ...], str]:
    """For each path of headings: a filing's Item, or else the outermost that is not the file's title."""
    under = Counter(heading for sentence in sentences for heading in set(sentence.headings))

    def section(path: tuple[str, ...]) -> str:
        items = [heading for heading in path if _ITEM.match(heading)]
        inner = [h for h in path if under[h] < 0.9 * len(sentences) and not _PART.match(h)]
        return " ".join(next(iter([*items, *inner, *path[-1:]]), "").split())

    return {path: section(path) for path in dict.fromkeys(sentence.headings for sentence in sentences)}
