import io
import re
from zipfile import ZipFile

import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from core.sources.files import read_file
from core.sources.files.markdown import markdown_blocks, table_cells
from core.sources.reading.tables import markdown_table
from tests.documents import add_table, word


def test_word_headings_lists_and_tables_come_in_order():
    def write(document):
        document.add_heading("Results", 2)
        document.add_paragraph("Sales rose.", style="List Bullet")
        add_table(document, [["", "2024"], ["Sales", "12.5"]])
        document.add_paragraph().add_run("Outlook").bold = True

    blocks = read_file("memo.docx", word(write)).blocks
    assert [(block.kind, block.table or block.text) for block in blocks] == [
        ("heading", "Results"),
        ("text", "• Sales rose."),
        ("table", "|  | 2024 |\n| --- | --- |\n| Sales | 12.5 |"),
        ("heading", "Outlook"),
    ]


def test_tracked_changes_read_as_accepted():
    def write(document):
        paragraph = document.add_paragraph("Sales were ")._p
        paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:t>$9m</w:t></w:r></w:del>"))
        paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>$7m</w:t></w:r></w:ins>"))

    assert read_file("memo.docx", word(write)).blocks[0].text == "Sales were $7m"


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_word_note_follows_its_section_and_leaves_no_digit_in_the_text(kind):
    def write(document):
        note = f'<w:{kind} w:id="2"><w:p><w:r><w:t> Excludes $3m of fees.</w:t></w:r></w:p></w:{kind}>'
        xml = f"<w:{kind}s {nsdecls('w')}>{note}</w:{kind}s>".encode()
        name = f"{kind.upper()}S"
        part = Part(PackURI(f"/word/{kind}s.xml"), getattr(CONTENT_TYPE, f"WML_{name}"), xml)
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, name))
        mark = parse_xml(f'<w:r {nsdecls("w")}><w:{kind}Reference w:id="2"/></w:r>')
        document.add_paragraph("Sales in 2024")._p.append(mark)
        add_table(document, [["", "2024"], ["Sales", "12.5"]])
        document.add_heading("Outlook", 2)

    caption, _, note, heading = read_file("memo.docx", word(write)).blocks
    assert (caption.text, note.text, heading.text) == (
        "Sales in 2024",
        "Note: Excludes $3m of fees.",
        "Outlook",
    )


def test_a_merged_word_header_names_each_column_under_it():
    def write(document):
        table = add_table(document, [["", "Europe", ""], ["", "2024", "2023"], ["Sales", "12.5", "11.0"]])
        table.cell(0, 1).merge(table.cell(0, 2))

    assert read_file("memo.docx", word(write)).blocks[0].table.startswith("|  | Europe 2024 | Europe 2023 |")


def test_markdown_keeps_the_authors_characters():
    text = "Revenue rose from $5M to **$7M** <b>in</b> 2024."
    assert [block.text for block in markdown_blocks(f"Title\n=====\n\n    {text}")] == ["Title", text]


def test_a_table_pasted_from_a_spreadsheet_is_a_table():
    caption, table = markdown_blocks("In $ millions\n\t2024\t2023\nSales\t12.5\t\nCosts\t9.0\t8.0\n")
    assert caption.text == "In $ millions"
    assert table.table == markdown_table(
        [["", "2024", "2023"], ["Sales", "12.5", ""], ["Costs", "9.0", "8.0"]]
    )


@pytest.mark.parametrize(
    "text", ["To:\tAna\nFrom:\tBen", "•\tSales rose\n•\tCosts fell", "\tOne day\n\tNext day"]
)
def test_tabs_that_only_indent_make_no_table(text):
    assert not any(block.table for block in markdown_blocks(text))


@given(st.lists(st.lists(st.text("ab1|$*(-", max_size=5), min_size=2, max_size=2), min_size=2, max_size=5))
def test_cells_survive_being_written_and_read_as_a_table(rows):
    (block,) = markdown_blocks(markdown_table(rows))
    header, _, *body = map(table_cells, block.table.split("\n"))
    assert [header, *body] == rows


def test_a_no_break_space_after_a_mark_still_makes_a_heading():
    assert markdown_blocks("#\xa0Results")[0].kind == "heading"


@pytest.mark.parametrize(
    ("before", "style", "styled", "read"),
    [
        ("Staff rose to 412", "superscript", "1", "Staff rose to 412 (1)."),
        ("Sales were £5m", "superscript", "2,3", "Sales were £5m (2)(3)."),
        ("It has 50 m", "superscript", "2", "It has 50 m²."),
        ("About 3 × 10", "superscript", "6", "About 3 × 10⁶."),
        ("On the 21", "superscript", "st", "On the 21st."),
        ("Sales were $7", "strike", "9", "Sales were $7."),
        ("Sales were $7", "hidden", "9", "Sales were $7."),
    ],
)
def test_raised_struck_and_hidden_digits_do_not_join_a_figure(before, style, styled, read):
    def write(document):
        paragraph = document.add_paragraph(before)
        setattr(paragraph.add_run(styled).font, style, True)
        paragraph.add_run(".")

    assert read_file("memo.docx", word(write)).blocks[0].text == read


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("---\ntitle: Memo\n---\n\nSales rose.", ["title: Memo", "Sales rose."]),
        ("Sales rose.\n\n<!-- Last draft:\n\nSales fell. -->", ["Sales rose."]),
        ("Sales rose.\n\n[image1]: <data:image/png;base64,iVBORw0KGgo+/A==>", ["Sales rose."]),
        ("Sales rose.\nRegards\n--\nAna", ["Sales rose.\nRegards", "Ana"]),
    ],
)
def test_markdown_gives_the_prose_that_a_reader_sees(text, read):
    assert [(block.kind, block.text) for block in markdown_blocks(text)] == [("text", one) for one in read]


@pytest.mark.parametrize(
    "table",
    [
        "<table><tr><th>Item</th><th>2024</th></tr><tr><td>Sales</td><td>12</td></tr></table>",
        "> | Item | 2024 |\n> |---|---|\n> | Sales | 12 |",
    ],
)
def test_a_table_in_html_or_in_a_quotation_is_a_table(table):
    first, heading = read_file("note.md", f"{table}\n\n# Outlook".encode()).blocks
    assert (first.table, heading.text) == (markdown_table([["Item", "2024"], ["Sales", "12"]]), "Outlook")


def with_xml(*paragraphs):
    def write(document):
        mark = document.styles.add_style("Mark", WD_STYLE_TYPE.CHARACTER)
        mark.font.superscript = True
        document.styles.add_style("Child", WD_STYLE_TYPE.CHARACTER).base_style = mark
        for xml in paragraphs:
            document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))

    return word(write)


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("xml", "read"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("14.2"), ["−14.2"]),
        (run("\uf02d") + run("14.2"), ["−14.2"]),
        (run("412") + run("1", '<w:rStyle w:val="Child"/>'), ["412 (1)"]),
        (run("412") + run("b", '<w:position w:val="6"/>'), ["412 (b)"]),
        (run("412") + run("9", '<w:color w:val="FFFFFF"/>'), ["412"]),
        (run("412", '<w:color w:val="FFFFFF"/><w:shd w:fill="000080"/>'), ["412"]),
        (
            f"<w:r><w:pict><w:txbxContent><w:p>{run('48')}</w:p></w:txbxContent></w:pict></w:r>{run('12')}",
            ["12", "48"],
        ),
    ],
)
def test_word_gives_the_number_that_a_reader_sees(xml, read):
    assert [block.text for block in read_file("memo.docx", with_xml(xml)).blocks] == read


def test_a_strict_word_file_is_read():
    with (
        ZipFile(io.BytesIO(with_xml(run("Sales rose.")))) as usual,
        ZipFile(out := io.BytesIO(), "w") as strict,
    ):
        for part in usual.namelist():
            pattern = rb"schemas.openxmlformats.org/(officeDocument|wordprocessingml)/2006"
            strict.writestr(part, re.sub(pattern, rb"purl.oclc.org/ooxml/\1", usual.read(part)))
    assert read_file("memo.docx", out.getvalue()).blocks[0].text == "Sales rose."


def test_signs_in_cells_of_their_own_join_their_figures():
    rows = [
        ["", "2025", "", "", "2024", ""],
        ["Loss", "$", "(14.2", ")", "$", "9.0"],
        ["Tax", "", "1.0", "", "", "2.0"],
    ]
    grid = read_file("memo.docx", word(lambda document: add_table(document, rows))).blocks[0].grid
    assert [grid.columns, *grid.rows] == [
        ("", "2025", "2024"),
        ("Loss", "$(14.2)", "$9.0"),
        ("Tax", "1.0", "2.0"),
    ]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Fee: ~~$80~~$70", "Fee: $70"),
        ("Fee: <del>$80</del>$70", "Fee: $70"),
        ('Fee: <span style="display:none">$80</span>$70', "Fee: $70"),
        ("Staff: 412<sup>1</sup>", "Staff: 412 (1)"),
        ("Growth: &minus;3.1%", "Growth: −3.1%"),
        ("From ~$5m to ~$7m", "From ~$5m to ~$7m"),
    ],
)
def test_markdown_gives_the_number_that_a_reader_sees(text, read):
    assert markdown_blocks(text)[0].text == read


def test_a_markdown_header_may_take_two_rows():
    rows = [["", "2025", "", "2024", ""], ["", *["Sales", "Profit"] * 2], ["North", "9", "2", "8", "1"]]
    (block,) = markdown_blocks(markdown_table(rows))
    assert block.grid.columns[1:] == ("2025 Sales", "2025 Profit", "2024 Sales", "2024 Profit")
