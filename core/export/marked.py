"""An analyst's draft as a Word file, with a comment on each wrong or doubtful figure."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from difflib import SequenceMatcher
from io import BytesIO
from itertools import groupby
from typing import Any, NamedTuple
from zipfile import BadZipFile

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.text.run import Run

from core.export.references import place
from core.export.wording import one_line
from core.export.workings import in_numbers
from core.schemas.claims import Claim, Tie
from core.schemas.evidence import Source
from core.schemas.report import DraftCheck

_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_BREAKS = tuple(map(qn, ("w:p", "w:tab", "w:br")))


class _Letter(NamedTuple):
    """A character of a Word file: the `w:t` element that holds it, and its place there."""

    element: Any
    offset: int


def marked_draft(check: DraftCheck, sources: Iterable[Source], original: bytes = b"") -> bytes:
    """A Word `original` gains comments and is otherwise left as it is. Any other draft is typed out anew."""
    document = _opened(original) or _typed_out(check)
    faults = list(_faults(check, document))
    # From the end, so that cutting a run moves no letter that is still to be found.
    anchors = [_runs(*letters) if letters else () for _, _, letters in reversed(faults)]
    by_id = {source.id: source for source in sources}
    for (claim, tie, _), runs in zip(faults, reversed(anchors), strict=True):
        said = remark(tie, by_id) if runs else f"On “{claim.text}” {remark(tie, by_id)}"
        held = runs or document.element.xpath("//w:r")[:1] or [document.add_paragraph().add_run()._r]
        document.add_comment([Run(run, document) for run in held], one_line(said), "Footnote", "F")
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def remark(tie: Tie, sources: Mapping[str, Source]) -> str:
    """What is wrong or in doubt, the right value, and where it is printed."""
    opening = (
        "Doubtful." if tie.outcome == "doubtful" else f"Should be {tie.right}." if tie.right else "Wrong."
    )
    places = dict.fromkeys(place(f, sources[f.source_id]) for f in tie.facts if f.source_id in sources)
    working = f"Worked out as {in_numbers(tie)}." if tie.formula not in tie.reason else ""
    where = f"Source: {'; '.join(places)}." if places else ""
    return " ".join(filter(None, (opening, tie.reason, working, where)))


def _opened(content: bytes) -> Document | None:
    try:
        return docx.Document(BytesIO(content))
    except (BadZipFile, KeyError, ValueError):
        return None


def _typed_out(check: DraftCheck) -> Document:
    document = docx.Document()
    for is_table, blocks in groupby(check.blocks, lambda block: block.kind in ("header", "row")):
        lines = [(block, [one_line(check.parts[n].text) for n in block.parts]) for block in blocks]
        if is_table:
            table = document.add_table(0, max(len(texts) for _, texts in lines), "Table Grid")
            for _, texts in lines:
                for cell, text in zip(table.add_row().cells, texts, strict=False):
                    cell.text = text
            continue
        for block, texts in lines:
            styles = {"heading": f"Heading {min(max(block.level, 1), 9)}", "item": "List Bullet"}
            document.add_paragraph(" ".join(texts), styles.get(block.kind))
    return document


def _faults(
    check: DraftCheck, document: Document
) -> Iterator[tuple[Claim, Tie, tuple[_Letter, _Letter] | None]]:
    """Each figure to comment on, with its first and last letter in the file, if it is found there.

    The whole draft is aligned with the file, so a figure that recurs is marked only where it is at fault.
    """
    text, letters = _letters(document)
    theirs = list(_WORD.finditer(text))
    ours = [list(_WORD.finditer(claim.text)) for claim in check.parts]
    matcher = SequenceMatcher(
        None, [word[0] for words in ours for word in words], [word[0] for word in theirs]
    )
    same = {a + n: theirs[b + n] for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    before = 0
    for claim, words in zip(check.parts, ours, strict=True):
        for tie in sorted(claim.ties, key=lambda tie: tie.start):
            if tie.outcome in ("wrong", "doubtful"):
                start, end = (tie.start, tie.end) if tie.end > tie.start else (0, len(claim.text))
                inside = (
                    before + n for n, word in enumerate(words) if word.end() > start and word.start() < end
                )
                found = [same[n] for n in inside if n in same]
                yield claim, tie, (letters[found[0].start()], letters[found[-1].end() - 1]) if found else None
        before += len(words)


def _letters(document: Document) -> tuple[str, list[_Letter]]:
    """The body's text, without the second copy that Word keeps of a text box."""
    text, letters = [], []
    for element in document.element.body.iter(qn("w:t"), *_BREAKS):
        if not any(str(above.tag).endswith("}Fallback") for above in element.iterancestors()):
            text.append(" " if element.tag in _BREAKS else element.text or "")
            letters += [_Letter(element, offset) for offset in range(len(text[-1]))]
    return "".join(text), letters


def _runs(first: _Letter, last: _Letter) -> tuple[Any, Any]:
    """Cuts runs so that one begins with `first` and one ends with `last`, and returns those two."""
    _cut(last.element, last.offset + 1)
    opening = _cut(first.element, first.offset)
    return (
        opening,
        opening if last.element.getparent() is first.element.getparent() else last.element.getparent(),
    )


def _cut(element: Any, offset: int) -> Any:
    """Moves a run's content from this letter on to a new run of the same format, and returns that."""
    run, text = element.getparent(), element.text or ""
    content = [child for child in run if child.tag != qn("w:rPr")]
    if (element is content[0] and not offset) or (element is content[-1] and offset >= len(text)):
        return run
    later, rest = run.makeelement(run.tag, run.attrib), deepcopy(element)
    element.text, rest.text = text[:offset], text[offset:]
    for part in (element, rest):
        part.set(qn("xml:space"), "preserve")
    later.extend([*map(deepcopy, run.findall(qn("w:rPr"))), rest, *element.itersiblings()])
    run.addnext(later)
    return later
