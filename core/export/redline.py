"""A redline as rows, as text, and as the downloads of a stored one."""

from collections import Counter
from collections.abc import Iterable
from io import BytesIO

import docx
from docx.shared import RGBColor

from core.analysis.redline.words import Mark, marked
from core.export.csv import write_csv
from core.export.json import json_file
from core.export.wording import printable
from core.schemas.redline import Change, Redline
from core.schemas.report import Report

NO_SECTION = "Before the first heading"
_FIELDS = ("section", "change", "old", "new", "old_page", "new_page", "rolled")
_BRACKETS: dict[Mark, str] = {"same": "{}", "removed": "[-{}-] ", "added": "{{+{}+}} "}
_COLOURS = {"removed": RGBColor(0xB0, 0x20, 0x20), "added": RGBColor(0x10, 0x60, 0x30)}


def runs_of(change: Change) -> list[tuple[Mark, str]]:
    """Its words, in runs that stayed, went or came."""
    if change.old and change.new:
        return marked(change.old.text, change.new.text)
    return (
        [("added", change.new.text)] if change.new else [("removed", change.old.text if change.old else "")]
    )


def by_section(changes: Iterable[Change]) -> dict[str, list[Change]]:
    sections: dict[str, list[Change]] = {}
    for change in changes:
        sections.setdefault(change.section or NO_SECTION, []).append(change)
    return sections


def counted(changes: Iterable[Change]) -> str:
    kinds = Counter(change.kind for change in changes)
    return f"{kinds['added']:,} added, {kinds['removed']:,} removed, {kinds['changed']:,} changed"


def redline_rows(redline: Redline) -> list[dict[str, str | int | None]]:
    def row(change: Change) -> tuple[str | int | None, ...]:
        texts = (side.text if side else None for side in (change.old, change.new))
        pages = (side.page if side else None for side in (change.old, change.new))
        return change.section, change.kind, *texts, *pages, change.rolled

    return [dict(zip(_FIELDS, row(change), strict=True)) for change in redline.changes]


def redline_text(redline: Redline) -> str:
    lines = []
    for section, changes in by_section(redline.changes).items():
        lines.append(f"## {section} ({counted(changes)})")
        for change in changes:
            runs = (_BRACKETS[m].format(text if m == "same" else text.strip()) for m, text in runs_of(change))
            lines.append(f"{''.join(runs).strip()}{_pages(change)}")
    return "\n\n".join(lines) or "No changes."


def _pages(change: Change) -> str:
    sides = (("old", change.old), ("new", change.new))
    pages = ", ".join(f"{side} page {wording.page}" for side, wording in sides if wording and wording.page)
    return pages and f" ({pages})"


def redline_word(report: Report) -> bytes:
    assert report.redline
    document, file = docx.Document(), BytesIO()
    document.add_heading(printable(report.title), 0)
    document.add_paragraph(f"{printable(report.plan.question)}: {counted(report.redline.changes)}.")
    for section, changes in by_section(report.redline.changes).items():
        document.add_heading(printable(section), 1)
        for change in changes:
            paragraph = document.add_paragraph()
            for mark, text in runs_of(change):
                font = paragraph.add_run(f"{printable(text).strip()} ").font
                if mark != "same":
                    font.color.rgb = _COLOURS[mark]
                    font.strike, font.underline = mark == "removed", mark == "added"
            paragraph.add_run(_pages(change).strip()).italic = True
    document.save(file)
    return file.getvalue()


def redline_csv(report: Report) -> bytes:
    assert report.redline
    return write_csv(_FIELDS, (list(row.values()) for row in redline_rows(report.redline)))


def redline_json(report: Report) -> bytes:
    assert report.redline
    return json_file(redline_rows(report.redline))
