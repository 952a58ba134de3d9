"""What Word and PowerPoint files share."""

import io
import zlib
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLParser, XMLSyntaxError, fromstring
from lxml.etree import _Element as Element

__all__ = ["DAMAGE", "Element", "parsed", "transitional"]

DAMAGE = (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, XMLSyntaxError, zlib.error)
"""What the libraries raise for a damaged package."""

_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_FAMILIES = (b"officeDocument", b"wordprocessingml", b"presentationml", b"drawingml")
# A template, a slide show or a file with macros differs from a plain one only in this label.
_MAIN_PARTS = {
    b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml": (
        b"application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml",
        b"application/vnd.ms-word.document.macroEnabled.main+xml",
    ),
    b"application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml": (
        b"application/vnd.openxmlformats-officedocument.presentationml.slideshow.main+xml",
        b"application/vnd.openxmlformats-officedocument.presentationml.template.main+xml",
    ),
}


def transitional(content: bytes) -> io.BytesIO:
    """The package in the one dialect that the libraries know, if it was saved as Strict or as a variant."""
    with ZipFile(io.BytesIO(content)) as package:
        labels = package.read("_rels/.rels") + package.read("[Content_Types].xml")
        if _respelled(labels) == labels:
            return io.BytesIO(content)
        with ZipFile(copy := io.BytesIO(), "w") as usual:
            for part in package.namelist():
                data = package.read(part)
                usual.writestr(part, _respelled(data) if part.endswith((".xml", ".rels")) else data)
    return copy


def _respelled(xml: bytes) -> bytes:
    for family in _FAMILIES:
        xml = xml.replace(_STRICT + family + b"/", _USUAL + family + b"/2006/")
    for usual, variants in _MAIN_PARTS.items():
        for variant in variants:
            xml = xml.replace(variant, usual)
    return xml


def parsed(xml: bytes) -> Element:
    return fromstring(xml, XMLParser(resolve_entities=False))
