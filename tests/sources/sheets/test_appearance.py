"""A workbook gives what its sheets show, in each format."""

from io import BytesIO
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.facts import facts_of
from core.evidence.library import whole
from core.evidence.passages import cut
from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Excerpt
from core.sources.files import read_file
from core.sources.reading.number_formats import number_format


def xlsx(title, value, code, extra=lambda book, sheet: None):
    with xlsxwriter.Workbook(out := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("B1", title)
        sheet.write_row("B3", ["Item", "2025"])
        sheet.write("B4", "Sales")
        sheet.write("C4", value, book.add_format({"num_format": code}))
        extra(book, sheet)
    return out.getvalue()


def xls(title, value, code, extra=lambda sheet: None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, column, text in (0, 1, title), (2, 1, "Item"), (2, 2, "2025"), (3, 1, "Sales"):
        sheet.write(row, column, text)
    sheet.write(3, 2, value, xlwt.easyxf(num_format_str=code))
    extra(sheet)
    book.save(out := BytesIO())
    return out.getvalue()


def ods(rows, styles=""):
    spaces = {"office": "office", "table": "table", "text": "text", "style": "style", "number": "datastyle"}
    declared = " ".join(
        f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{end}:1.0"' for key, end in spaces.items()
    )
    with ZipFile(out := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {declared}><office:automatic-styles>{styles}</office:automatic-styles>"
            f'<office:body><office:spreadsheet><table:table table:name="Sheet1">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def ods_row(label, value, kind="float", row="", cell=""):
    return (
        f'<table:table-row {row}><table:table-cell office:value-type="string"><text:p>{label}</text:p>'
        f'</table:table-cell><table:table-cell {cell} office:value-type="{kind}" office:value="{value}"/>'
        "</table:table-row>"
    )


def facts(content):
    document = cut(read_file("book", content))
    excerpts = (Excerpt(passage=passage, source=document.source) for passage in document.passages)
    return [
        (fact.value, fact.unit, fact.cell) for excerpt in excerpts for fact in facts_of(excerpt) if fact.at
    ]


@pytest.mark.parametrize("save", [xlsx, xls])
@pytest.mark.parametrize(
    ("title", "value", "code", "amount", "unit"),
    [
        ("Results", 0.384, "0.0%", 38.4, "%"),
        ("Results", 38.4, '0.0"%"', 38.4, "%"),
        ("Results ($ in millions)", 412_600_000, "#,##0.0,,", 412.6e6, "$"),
        ("Results ($ in millions)", "412,600,000", "#,##0.0,,", 412.6e6, "$"),
        ("Results ($ in millions)", 412_600, "#,##0.0,", 412.6e6, "$"),
        ("Results ($ in millions)", 412_600_000, '$0.0,,"M"', 412.6e6, "$"),
        ("Results ($ in millions)", 1.2, '$0.0"bn"', 1.2e9, "$"),
        ("Results", 412_600_000, '"$"0.0,,\\M', 412.6e6, "$"),
        ("Results", 412.6, '[$€-407]0.0" m"', 412.6e6, "EUR"),
        ("Results (in thousands)", -412, "[$£-809]#,##0_);([$£-809]#,##0)", -412e3, "GBP"),
        ("Results", 4.2, "0.0\\x", 4.2, "x"),
    ],
)
def test_a_value_is_scaled_once_and_has_its_unit_and_address(save, title, value, code, amount, unit):
    assert facts(save(title, value, code)) == [(pytest.approx(amount), unit, "C4")]


def test_xlsx_cells_that_do_not_show_are_left_out_and_a_raised_mark_stays_apart():
    def extra(book, sheet):
        sheet.write_row("B5", ["Folded", 1])
        sheet.set_row(4, options={"hidden": True})
        for row, style in enumerate(
            [{"font_strikeout": True}, {"font_color": "white"}, {"num_format": ";;;"}], 6
        ):
            sheet.write(f"B{row}", "Unseen")
            sheet.write(f"C{row}", 2, book.add_format(style))
        sheet.write_column("D3", ["2026", 3])
        sheet.set_column("D:D", options={"hidden": True})
        sheet.write("B9", "Staff")
        sheet.write_rich_string("C9", "48", book.add_format({"font_script": 1}), "1")

    content = xlsx("Results", 412, "0", extra)
    assert facts(content) == [(412, "", "C4"), (48, "", "C9")]
    assert "hidden, filtered out or struck out" in read_file("book", content).source.caveats[0]


def test_the_same_in_xls():
    def extra(sheet):
        for row, style in (4, ""), (5, "font: struck_out on"), (6, "font: colour white"):
            sheet.write(row, 1, "Unseen")
            sheet.write(row, 2, 2, xlwt.easyxf(style))
        sheet.row(4).hidden = True
        sheet.write(7, 1, "Staff")
        sheet.write_rich_text(7, 2, ["48", ("1", xlwt.easyfont("escapement superscript"))])

    assert facts(xls("Results", 412, "0", extra)) == [(412, "", "C4"), (48, "", "C8")]


def test_the_same_in_ods():
    styles = (
        '<number:number-style style:name="n"><number:number number:display-factor="1000000"/>'
        '</number:number-style><style:style style:name="scaled" style:data-style-name="n"/>'
        '<style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/>'
        "</style:style>"
    )
    rows = [
        ods_row("$ million", 2025),
        ods_row("Sales", 412_600_000, cell='table:style-name="scaled"'),
        ods_row("Folded", 1, row='table:visibility="collapse"'),
        ods_row("Struck", 2, cell='table:style-name="struck"'),
        ods_row("Costs", 300_000_000, cell='table:style-name="scaled"'),
        ods_row("Margin", 0.384, "percentage"),
    ]
    assert facts(ods("".join(rows), styles)) == [(412.6e6, "$", "B2"), (300e6, "$", "B5"), (38.4, "%", "B6")]


def test_an_ods_sheet_that_repeats_a_cell_past_the_limit_is_refused():
    row = ods_row(
        "A", 1, row='table:number-rows-repeated="900000"', cell='table:number-columns-repeated="9000"'
    )
    with pytest.raises(UnreadableFile, match="spans more than"):
        read_file("book.ods", ods(row))


@given(st.text('0#,.%;"\\[]$€Mx_* ', max_size=20))
def test_any_format_code_drops_digits_in_threes(code):
    assert number_format(code).shift % 3 == 0


def test_a_text_box_is_read():
    said = "The order backlog was $73.4 million."
    content = xlsx("Mill", 5, "0", lambda book, sheet: sheet.insert_textbox("E9", said))
    assert said in [block.text for block in read_file("mill.xlsx", content).blocks]


@given(st.permutations(range(3)))
def test_the_order_of_columns_changes_no_fact(order):
    rows = [("Region", "Revenue ($m)", "Margin"), ("North", "1204", "12.5%"), ("West", "980", "9.1%")]
    saved = "\n".join(",".join(row[n] for n in order) for row in rows)
    found = [
        fact for excerpt in whole(cut(read_file("regions.csv", saved.encode()))) for fact in facts_of(excerpt)
    ]
    revenue, margin = ("ABC"[order.index(n)] for n in (1, 2))
    assert {(fact.label, fact.value, fact.unit, fact.cell) for fact in found} == {
        ("North", 1204e6, "$", f"{revenue}2"),
        ("West", 980e6, "$", f"{revenue}3"),
        ("North", 12.5, "%", f"{margin}2"),
        ("West", 9.1, "%", f"{margin}3"),
    }
