import gzip
import io
from contextlib import suppress
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.schemas.errors import UnreadableFile
from core.sources.files import formats, read_file
from tests.documents import pdf, word

NOTE = "# Café results\n\nRevenue was €4.6 million, and the company’s costs fell.\n"
PDF = pdf(["Sales rose."], pageCompression=0, invariant=True)
WORD = word(lambda document: document.add_paragraph("Sales rose."))
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def zipped(*names):
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return out.getvalue()


@pytest.mark.parametrize("content", [PDF, WORD, gzip.compress(PDF), b"Sales rose."], ids=range(4))
@pytest.mark.parametrize("name", ["download", "report.txt", "report.pdf"])
def test_the_content_chooses_the_reader_whatever_the_name(name, content):
    assert [block.text for block in read_file(name, content).blocks] == ["Sales rose."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    saved = NOTE.replace("\n", newline).encode(encoding)
    assert read_file("note.md", saved).blocks == read_file("note.md", NOTE.encode()).blocks


@given(st.text("abc XYZ 019$€£¥é’“—ñüЖ売上.,%", min_size=1, max_size=40))
def test_utf8_is_never_taken_for_another_encoding(text):
    written = f"A {text}".strip()
    assert read_file("note.md", written.encode()).blocks[0].text == written


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"{\\rtf1 Sales}", "Rich Text Format"),
        (bytes(range(256)) * 4, "unknown format"),
        ("Выручка выросла на 5%.".encode("cp1251"), "Save it as UTF-8"),
        (zipped("a.pdf"), "a ZIP archive"),
        (zipped("ppt/slides/slide1.xml"), "damaged"),
        (zipped("word/document.xml"), "damaged Word file"),
        (WORD[:900], "damaged or incomplete"),
        (gzip.compress(PDF)[:40], "damaged or incomplete"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        (OLE + "PowerPoint Document".encode("utf-16-le"), "old PowerPoint format"),
        (OLE + "WordDocument".encode("utf-16-le"), "old Word format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=f"^upload .*{cause}"):
        read_file("upload", content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused_packed_or_not(monkeypatch, pack):
    monkeypatch.setattr(formats, "MAX_BYTES", 2**20)
    with pytest.raises(UnreadableFile, match="limit of 1 MB"):
        read_file("big.txt", pack(b"a" * (2**20 + 1)))


@given(st.sampled_from([0, 1]), st.randoms(use_true_random=False))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(which, random):
    content = bytearray((PDF, WORD)[which])
    for _ in range(4):
        content[random.randrange(len(content))] = random.randrange(256)
    with suppress(UnreadableFile):
        assert read_file("upload", bytes(content)).blocks


def test_a_page_saved_as_a_single_file_is_read_as_the_page():
    saved = (
        'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n--B\r\n'
        "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        "<html><p>Sales were =C2=A35 mil=\r\nlion.</p></html>\r\n--B--\r\n"
    )
    assert [b.text for b in read_file("page.mhtml", saved.encode()).blocks] == ["Sales were £5 million."]


def test_exports_that_only_call_themselves_xls_are_not_read_as_prose():
    html = b"<table><tr><th>Region<th>Sales<tr><td>North<td>1,200<tr><td>South<td>900</table>"
    assert read_file("export.xls", html).tables[0].rows == (("North", 1200), ("South", 900))
    with pytest.raises(UnreadableFile, match="save it as XLSX"):
        read_file("export.xls", b'<?xml version="1.0"?>\n<Workbook><Worksheet/></Workbook>')


@pytest.mark.parametrize(
    "text", ["Sales 1,200\nCosts 1,100\nProfit 2,100", '{"a":1,"b":2}\n{"a":3,"b":4}\n{"a":5,"b":6}']
)
def test_commas_in_amounts_or_in_json_make_no_columns(text):
    reading = read_file("notes.txt", text.encode())
    assert (reading.tables, reading.blocks[0].text) == ((), text)
