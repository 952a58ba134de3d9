"""E-mail: the message, and then each attachment under its own name."""

import email
import email.policy
import re
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from typing import NamedTuple

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block, Reading, Table
from core.sources.files.formats import decoded
from core.sources.files.markdown import markdown_blocks

MAX_ATTACHMENTS = 50


class Mail(NamedTuple):
    blocks: list[Block]
    tables: list[Table]
    caveats: list[str]


def read_mail(content: bytes, read: Callable[[str, bytes], Reading]) -> Mail:
    """`read` reads an attachment. One that it refuses is named in a caveat."""
    mail = Mail([], [], [])
    attachments: list[tuple[str, bytes]] = []
    # A server may pad the line that names the encoding, or one that it has broken within a figure.
    content = re.sub(
        rb"(?i)(=|quoted-printable|base64)[ \t]+(?=[\r\n])", rb"\1", content.removeprefix(b"\xef\xbb\xbf")
    )
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    for message in _messages(email.message_from_bytes(content, policy=email.policy.default)):
        body = message.get_body(("html", "plain"))
        mail.blocks.append(Block(kind="heading", text=str(message["subject"] or "Message"), level=0))
        about = (f"{field}: {message[field]}" for field in ("From", "To", "Date") if message[field])
        mail.blocks.append(Block(text="\n".join(about)))
        for part in _leaves(message):
            if part is body or (part.get_content_type() == "text/plain" and _is_continuation(part, message)):
                mail.blocks.extend(_body(part))
            elif _is_attachment(part) and isinstance(data := part.get_payload(decode=True), bytes):
                attachments.append((part.get_filename() or "attachment", data))
    for name, data in attachments[:MAX_ATTACHMENTS]:
        _attach(mail, name, data, read)
    if attachments[MAX_ATTACHMENTS:]:
        mail.caveats.append(f"Only the first {MAX_ATTACHMENTS} attachments were read.")
    return mail


def _messages(message: EmailMessage) -> Iterator[EmailMessage]:
    """The message, and those that it forwards."""
    yield message
    for part in message.walk():
        if part.get_content_type() == "message/rfc822":
            yield from (inner for inner in part.iter_parts() if isinstance(inner, EmailMessage))


def _leaves(message: EmailMessage) -> Iterator[EmailMessage]:
    if message.get_content_maintype() == "multipart":
        for part in message.iter_parts():
            yield from _leaves(part) if isinstance(part, EmailMessage) else ()
    elif not message.is_multipart():
        yield message


def _is_continuation(part: EmailMessage, message: EmailMessage) -> bool:
    """Some programs go on with the text in a new part after each attachment."""
    is_direct = message.get_content_subtype() == "mixed" and any(part is own for own in message.iter_parts())
    return is_direct and not part.get_filename()


def _is_attachment(part: EmailMessage) -> bool:
    """Not a logo in the text, nor a signature."""
    is_decoration = (
        part.get_content_maintype() == "image" and bool(part["content-id"]) and not part.is_attachment()
    )
    return bool(part.get_filename() or part.is_attachment()) and not (
        is_decoration or "signature" in part.get_content_subtype()
    )


def _body(part: EmailMessage) -> list[Block]:
    data = part.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    try:
        text = data.decode(part.get_content_charset() or "utf-8")
    except (LookupError, UnicodeDecodeError):
        text = decoded(data)
    if part.get_content_subtype() == "html":
        from core.sources.html import read_page

        return list(read_page(text, None, scope="everything").reading.blocks)
    text = text.replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return markdown_blocks(text)


def _attach(mail: Mail, name: str, content: bytes, read: Callable[[str, bytes], Reading]) -> None:
    try:
        reading = read(name, content)
    except UnreadableFile as refusal:
        mail.caveats.append(f"An attachment was not read. {refusal}")
        return
    mail.blocks.append(Block(kind="heading", text=f"Attachment: {name}", level=0))
    # The attachment's own title must not take the place of its name.
    mail.blocks.extend(
        block.model_copy(update={"level": max(block.level, 1)}) if block.kind == "heading" else block
        for block in reading.blocks
    )
    taken = {table.name.lower() for table in mail.tables}
    mail.tables.extend(
        table.model_copy(update={"name": f"{table.name} ({name})"}) if table.name.lower() in taken else table
        for table in reading.tables
    )
    mail.caveats.extend(f"{name}: {caveat}" for caveat in reading.source.caveats)
