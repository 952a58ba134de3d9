"""A report as Markdown with footnotes, in the dialect of GitHub and Pandoc."""

import re

from core.export.layout import Bullets, Charts, Footnotes, Heading, Line, Paragraph, Part, Span, Tabulation
from core.export.outline import outline
from core.export.wording import printable
from core.schemas.report import Report

# Only what could start markup is escaped, so that the file also reads well as plain text.
_MARKUP = re.compile(
    r"[\\`*\[<$|~^{]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word is inert.
    r"|&(?=#?\w+;)|:(?=//|[a-z_]+:)|(?<=www)\.|(?<=\w)@"  # Entities, emoji and bare addresses.
    r"|!$",  # It would turn a following footnote mark into an image.
    re.IGNORECASE,
)
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+=:-]))")


def report_markdown(report: Report) -> bytes:
    return ("\n\n".join(filter(None, map(_part, outline(report)))) + "\n").encode()


def _part(part: Part) -> str:
    match part:
        case Heading(text, level):
            return "#" * level + " " + re.sub("#$", r"\\#", _escape(text).strip())
        case Paragraph(line, warning):
            return ("> " if warning else "") + _block(line)
        case Bullets(lines):
            return "\n".join(f"- {_block(line)}" for line in lines)
        case Tabulation(header, rows, numeric, title):
            rule = ["---:" if index in numeric else "---" for index in range(len(header))]
            table = [list(map(_escape, header)), rule, *(list(map(_inline, row)) for row in rows)]
            caption = [_inline((Span(title, "strong"),)), ""] if title else []
            return "\n".join([*caption, *(f"| {' | '.join(row)} |" for row in table)])
        case Charts():
            return ""
        case Footnotes(notes):
            return "\n\n".join(f"[^{number}]: {_block(line)}" for number, line in notes)


def _block(line: Line) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", _inline(line))


def _inline(line: Line) -> str:
    return "".join(map(_span, line)).strip()


def _span(span: Span) -> str:
    if span.style == "note":
        return f"[^{span.text}]"
    if span.style == "link":
        return f"<{span.text}>"
    text = _escape(span.text)
    mark = {"plain": "", "aside": "*", "strong": "**", "flag": "**"}[span.style]
    return f"{mark}{text.strip()}{mark}" if mark and text.strip() else text


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
