"""The appearance of an XLSX workbook's sheets. A sheet may be huge, so its XML is searched, not parsed."""

import posixpath
import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from core.sources.reading.number_formats import HIDDEN, PLAIN, NumberFormat, number_format
from core.sources.reading.office import Element, parsed
from core.sources.sheets.appearance import Appearance
from core.sources.sheets.grid import check_size

_BUILT_IN = {"5": "$0", "6": "$0", "7": "$0", "8": "$0", "9": "0%", "10": "0%"}
_REFERENCE = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"')
_FOLDED = re.compile(rb'<(?:\w+:)?(row|col) [^>]*\b(?:hidden="(?:1|true)"|(?:ht|width)="0(?:\.0+)?")[^>]*>')
_ATTRIBUTE = re.compile(rb'(\w+)="(\d{1,9})"')
_RICH_TEXT = re.compile(rb"<(si|is)><r>.*?</\1>", re.DOTALL)
# Cells with a value past column Z, and past row 9,999.
_FAR_RIGHT = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_DOWN = re.compile(rb' r="[A-Z]+(\d{5,9})"[^>/]*>')
# A formula whose result is an empty text has t="str".
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_FORMULA = re.compile(rb' r="([A-Z]{1,3}\d{1,9})"[^>/]*><(?:\w+:)?f[ >/]')
_LAST_COLUMN = 16_384


def survey(name: str, content: bytes) -> bool:
    """Refuses a workbook that is too large, and says whether it has formulas that were never calculated.

    The reader allots memory to every cell up to the last one, and aborts the process if it cannot.
    """
    uncalculated = False
    with ZipFile(BytesIO(content)) as archive:
        for path in (path for path in archive.namelist() if "worksheets/" in path):
            width, height = 1, 10_000
            for chunk in _chunks(archive, path):
                width = max([width, *map(_column_number, set(_FAR_RIGHT.findall(chunk)))])
                height = max([height, *map(int, _FAR_DOWN.findall(chunk)[-1:])])
                uncalculated = uncalculated or (b"</f>" in chunk and bool(_NO_RESULT.search(chunk)))
            check_size(name, width * height)
    return uncalculated


def xlsx_appearances(content: bytes) -> dict[str, Appearance]:
    """By the name of the sheet."""
    with ZipFile(BytesIO(content)) as archive:
        shared = Appearance()
        for chunk in _chunks(archive, "xl/sharedStrings.xml"):
            _respell(chunk, shared)
        styles = _styles(archive)
        return {name: _appearance(archive, path, styles, shared) for name, path in _sheet_paths(archive)}


def formula_cells(content: bytes) -> set[tuple[str, str]]:
    """The sheet and address of each cell that holds a formula."""
    with ZipFile(BytesIO(content)) as archive:
        return {
            (name, address.decode())
            for name, path in _sheet_paths(archive)
            for chunk in _chunks(archive, path)
            for address in _FORMULA.findall(chunk)
        }


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _chunks(archive: ZipFile, path: str) -> Iterator[bytes]:
    """A part's XML in pieces that each end with a whole row or a whole text."""
    if path not in archive.namelist():
        return
    rest = b""
    with archive.open(path) as part:
        while chunk := part.read(1 << 22):
            chunk = rest + chunk
            end = max(chunk.rfind(b"</row>"), chunk.rfind(b"</si>"))
            end = chunk.find(b">", end) + 1 if end > 0 else chunk.rfind(b">") + 1 or len(chunk)
            rest = chunk[end:]
            yield chunk[:end]
    yield rest


def _elements(archive: ZipFile, path: str, steps: str) -> list[Element]:
    """Whatever their namespace."""
    if path not in archive.namelist():
        return []
    return list(parsed(archive.read(path)).iterfind("/".join(f"{{*}}{step}" for step in steps.split("/"))))


def _styles(archive: ZipFile) -> dict[bytes, NumberFormat]:
    """Those that say something, by their number."""
    customs, fonts, fills, styles = (
        _elements(archive, "xl/styles.xml", steps)
        for steps in ("numFmts/numFmt", "fonts/font", "fills/fill", "cellXfs/xf")
    )
    codes = _BUILT_IN | {custom.get("numFmtId"): custom.get("formatCode", "") for custom in customs}
    struck = {str(n) for n, font in enumerate(fonts) if _is_struck(font)}
    white = {str(n) for n, font in enumerate(fonts) if _is_white(font.find("{*}color"))}
    blank = {str(n) for n, fill in enumerate(fills) if _is_blank(fill.find("{*}patternFill"))}
    # A table's style or a rule may paint the ground under white text.
    if any(path.startswith("xl/tables/") for path in archive.namelist()) or _elements(
        archive, "xl/styles.xml", "dxfs/dxf/fill"
    ):
        blank = set()
    found = {}
    for number, style in enumerate(styles):
        font = style.get("fontId")
        is_unseen = font in struck or (font in white and style.get("fillId") in blank)
        found[b"%d" % number] = HIDDEN if is_unseen else number_format(codes.get(style.get("numFmtId"), ""))
    return {number: shown for number, shown in found.items() if shown != PLAIN}


def _is_struck(font: Element) -> bool:
    strike = font.find("{*}strike")
    return strike is not None and strike.get("val", "1") in ("1", "true")


def _is_white(colour: Element | None) -> bool:
    if colour is None or float(colour.get("tint", 0)) < 0:
        return False
    return bool(
        colour.get("rgb", "")[-6:].upper() == "FFFFFF"
        or colour.get("theme") == "0"
        or colour.get("indexed") == "9"
    )


def _is_blank(fill: Element | None) -> bool:
    return fill is not None and (
        fill.get("patternType", "none") == "none" or _is_white(fill.find("{*}fgColor"))
    )


def _sheet_paths(archive: ZipFile) -> Iterator[tuple[str, str]]:
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in _elements(archive, "xl/workbook.xml", "sheets/sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        yield (
            sheet.get("name", ""),
            posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/"),
        )


def _appearance(
    archive: ZipFile, path: str, styles: dict[bytes, NumberFormat], shared: Appearance
) -> Appearance:
    sheet = Appearance(respelled=shared.respelled, text_boxes=tuple(_text_boxes(archive, path)))
    styled = re.compile(rb'(<(?:\w+:)?c(?= )[^>]* s="(%b)"[^>/]*>)' % b"|".join(styles))
    for chunk in _chunks(archive, path):
        for cell, style in styled.findall(chunk) if styles else ():
            if reference := _REFERENCE.search(cell):
                sheet.set_format(int(reference[2]) - 1, _column_number(reference[1]) - 1, styles[style])
        for folded in _FOLDED.finditer(chunk):
            about = {key: int(value) for key, value in _ATTRIBUTE.findall(folded[0])}
            if folded[1] == b"row":
                sheet.hidden_rows.add(about.get(b"r", 0) - 1)
            else:
                sheet.hidden_columns.update(
                    range(about.get(b"min", 1) - 1, min(about.get(b"max", 0), _LAST_COLUMN))
                )
        _respell(chunk, sheet)
    return sheet


def _text_boxes(archive: ZipFile, sheet_path: str) -> Iterator[str]:
    folder, name = posixpath.split(sheet_path)
    for link in _elements(archive, f"{folder}/_rels/{name}.rels", "Relationship"):
        if link.get("Type", "").endswith("/drawing"):
            path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            for shape in _elements(archive, path, "*/sp"):
                if shape.find("*/{*}cNvPr[@hidden='1']") is None:
                    lines = ("".join(line.itertext()).strip() for line in shape.iterfind("{*}txBody/{*}p"))
                    yield from filter(None, lines)


def _respell(chunk: bytes, sheet: Appearance) -> None:
    if b"superscript" not in chunk and b"<strike" not in chunk:
        return
    for text in _RICH_TEXT.finditer(re.sub(rb"<(si|is)>(<t[ >][^/]*/t>)<r>", rb"<\1><r>\2</r><r>", chunk)):
        runs = ((run, run.find("rPr")) for run in parsed(text[0]).iter("r"))
        sheet.respell(
            (
                run.findtext("t", ""),
                run.find("rPr/vertAlign[@val='superscript']") is not None,
                font is not None and _is_struck(font),
            )
            for run, font in runs
        )
