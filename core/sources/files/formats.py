"""Tells a file's format from its content. The name only settles what content cannot."""

import email
import email.policy
import gzip
import io
import json
import re
import zlib
from typing import Literal
from zipfile import BadZipFile, ZipFile

from core.schemas.errors import UnreadableFile

Format = Literal["pdf", "picture", "word", "slides", "mail", "workbook", "html", "delimited", "prose"]

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1000 * 2**20
MAX_MARKUP_BYTES = 200 * 2**20

_READS = (
    "Footnote reads PDF, Word (.docx), PowerPoint (.pptx), e-mail (.eml), HTML, Markdown, text, CSV, TSV, "
    "XLSX, XLS, ODS and pictures of pages."
)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP", re.DOTALL)
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_OTHER_FORMATS = {
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive, which has to be unpacked first",
    rb"\{\\rtf": "in Rich Text Format, which has to be saved as .docx first",
}
# Another script, decoded as Windows-1252, gives runs of accented letters and signs that no language has.
_MISREAD = re.compile("[\xa1-\xffƒ†‡ˆ‰Š‹ŒŽ˜š›œžŸ\ufffd]{5}")
_MIME = re.compile(rb"(?:[\w-]+:.*\n|[ \t].*\n)*?Content-Type: multipart/related", re.I)
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta|title|table|document>)",
    re.I | re.S,
)


def unpacked(name: str, content: bytes) -> bytes:
    """The file inside a gzip file, the page inside a browser's single file, and any other file as it is."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise UnreadableFile(f"{name} is damaged or incomplete. Download or save it again.") from None
    if len(content) > MAX_BYTES:
        raise UnreadableFile(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB. Split it.")
    if _MIME.match(content[:20_000]) and not _is_mail(name, content):
        body = email.message_from_bytes(content, policy=email.policy.default).get_body(("html", "plain"))
        if body and isinstance(page := body.get_payload(decode=True), bytes):
            return page
    return content


def binary_format(name: str, content: bytes) -> Format | None:
    """None for what may be text."""
    if content.startswith(b"PK\x03\x04"):
        return _zipped_format(name, content)
    if _PICTURE.match(content):
        return "picture"
    if _is_mail(name, content):
        return "mail"
    if re.search(rb"(?:^|[\r\n\xbf])\s*%PDF-\d", content[:1024]):
        return "pdf"
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _old_office_format(name, content)
    for signature, cause in _OTHER_FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            raise UnreadableFile(f"{name} is {cause}. {_READS}")
    return None


def _is_mail(name: str, content: bytes) -> bool:
    """A memo may open with "From:" too, and a browser saves a page as a message to no one."""
    if not (headers := _HEADERS.match(content[:200_000].replace(b"\r\n", b"\n").replace(b"\r", b"\n"))):
        return False
    fields = set(re.findall(rb"(?m)^[\w-]+(?=:)", headers[0].lower()))
    is_sent = bool(fields & {b"to", b"received", b"message-id", b"cc"})
    is_encoded = bool(fields & {b"mime-version", b"content-type", b"received", b"message-id"})
    return name.lower().endswith(".eml") or (is_sent and is_encoded)


def decoded(content: bytes) -> str:
    """Unicode, or else what Windows saves in the West. Guessing among more turns "£5m" into Japanese."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def text_format(name: str, text: str) -> Format:
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4000])) > len(text[:4000]) / 100:
        raise UnreadableFile(f"{name} is in an unknown format. {_READS}")
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    if re.match(r"\s*<\?xml", text) and "<Workbook" in text[:1000]:
        raise UnreadableFile(f"{name} is an XML spreadsheet of Excel 2003. Open it and save it as XLSX.")
    if (_HTML.match(text[:100_000]) and not _is_markdown(suffix, text)) or (
        suffix in ("html", "htm") and re.search(r"</\w+>", text)
    ):
        return "html"
    if len(_MISREAD.findall(text[:20_000])) > len(text[:20_000]) / 500:
        raise UnreadableFile(f"{name} is in an encoding that Footnote does not read. Save it as UTF-8.")
    if suffix in ("csv", "tsv") or (suffix not in ("md", "markdown") and _is_delimited(text)):
        return "delimited"
    return "prose"


def _is_markdown(suffix: str, text: str) -> bool:
    """Markdown may open with a table written in HTML."""
    return suffix in ("md", "markdown") and not re.search(r"<(?:html|body)\b", text[:100_000], re.I)


def _is_delimited(text: str) -> bool:
    """Most lines have the same number of separators, and the fields between them are too short for prose."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in text[:20_000].splitlines()[:50] if line.strip()]
    for separator in "\t;,":
        counts = [len(re.findall(f"{separator}(?! )", line)) for line in lines]
        usual = max(set(counts), key=counts.count, default=0)
        rows = [line for line, count in zip(lines, counts, strict=True) if count == usual]
        if usual and len(rows) >= max(3, 0.7 * len(lines)):
            is_prose = sum(line.count(" ") for line in rows) > 2 * (usual + 1) * len(rows)
            in_numbers = separator == "," and not any(
                re.search(r"(?<!\d),.|,(?!\d{3}\b).", line) for line in rows
            )
            return not (is_prose or in_numbers) and not any(
                line.endswith(".") or line[0] in "|\t{" for line in rows[:1] + rows[-1:]
            )
    return False


def _zipped_format(name: str, content: bytes) -> Format:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            is_ods = "mimetype" in sizes and b"spreadsheet" in archive.open("mimetype").read(100)
    except (BadZipFile, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError, zlib.error):
        raise UnreadableFile(f"{name} is damaged or incomplete. Download or save it again.") from None
    # These parts are parsed whole, where a workbook's are streamed.
    text = sum(size for part, size in sizes.items() if re.fullmatch(r"(?:word/.*|ppt/.*|content)\.xml", part))
    if sum(sizes.values()) > MAX_UNPACKED_BYTES or text > MAX_MARKUP_BYTES:
        limit = MAX_MARKUP_BYTES if text > MAX_MARKUP_BYTES else MAX_UNPACKED_BYTES
        raise UnreadableFile(f"{name} unpacks to more than the limit of {limit // 2**20:,} MB. Split it.")
    folders = {part.partition("/")[0] for part in sizes}
    if "word" in folders:
        return "word"
    if "xl" in folders or is_ods:
        return "workbook"
    if "ppt" in folders:
        return "slides"
    kind = "an OpenDocument or e-book file" if "mimetype" in sizes else "a ZIP archive"
    raise UnreadableFile(f"{name} is {kind}. {_READS}")


def _old_office_format(name: str, content: bytes) -> Format:
    def has_stream(stream: str) -> bool:
        return stream.encode("utf-16-le") in content

    if has_stream("EncryptedPackage"):
        raise UnreadableFile(f"{name} is locked with a password. Save a copy without it.")
    if has_stream("WordDocument"):
        raise UnreadableFile(f"{name} is in the old Word format (.doc). Save it as .docx.")
    if has_stream("PowerPoint Document"):
        raise UnreadableFile(f"{name} is in the old PowerPoint format (.ppt). Save it as .pptx.")
    if has_stream("__substg1.0_"):
        raise UnreadableFile(f"{name} is an Outlook message (.msg). Save it as .eml.")
    if has_stream("Workbook") or has_stream("Book"):
        return "workbook"
    raise UnreadableFile(f"{name} is an Office file of an unknown kind, or is damaged. {_READS}")
