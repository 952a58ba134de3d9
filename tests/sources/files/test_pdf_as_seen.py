"""A PDF gives the words that a reader sees, in the order in which they are read."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from core.evidence.passages import cut
from core.sources.files import read_file
from tests.documents import pdf

YEARS = ("$ million", "2025", "2024")
TABLE = [YEARS, ("Revenue", "412.6", "371.9"), ("Net income", "31.4", "27.8")]
OLD, NEW = "Revenue was $398.0 million.", "Revenue was $412.6 million."


def blocks(*pages):
    return read_file("report.pdf", pdf(*pages)).blocks


def texts(*lines):
    return [block.text for block in blocks(lines)]


def table(*lines):
    (grid,) = (block.grid for block in blocks(lines) if block.grid)
    return [grid.columns, *grid.rows]


def write(canvas, x, y, text, size=10, font="Helvetica", **settings):
    canvas.setFont(font, size)
    canvas.drawString(x, y, text, **settings)


def box(canvas, grey, **settings):
    canvas.setFillGray(grey, **settings)
    canvas.rect(50, 595, 300, 16, stroke=0, fill=1)


def covered(canvas):
    write(canvas, 60, 600, OLD)
    box(canvas, 1)


def blacked_out(canvas):
    box(canvas, 0)
    write(canvas, 60, 600, OLD)


def under_a_picture(canvas):
    write(canvas, 60, 600, OLD)
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 50, 590, 300, 30)


def covered_in_a_form(canvas):
    canvas.beginForm("patch")
    covered(canvas)
    canvas.endForm()
    canvas.translate(40, -100)
    canvas.doForm("patch")


def white(canvas):
    canvas.setFillGray(1)
    write(canvas, 60, 600, OLD)


def transparent(canvas):
    canvas.setFillAlpha(0)
    write(canvas, 60, 600, OLD)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 100, 100)
    canvas.clipPath(path, stroke=0)
    write(canvas, 60, 600, OLD)


def struck(canvas):
    write(canvas, 60, 600, OLD)
    canvas.line(60, 603, 60 + canvas.stringWidth(OLD), 603)


def unpainted(canvas):
    write(canvas, 60, 600, OLD, mode=3)


def off_the_page(canvas):
    write(canvas, 900, 600, OLD)


def minute(canvas):
    write(canvas, 60, 600, OLD, size=0.5)


@pytest.mark.parametrize(
    "draw",
    [
        *(covered, blacked_out, under_a_picture, covered_in_a_form, white, transparent),
        *(clipped, struck, unpainted, off_the_page, minute),
    ],
)
def test_what_a_reader_cannot_see_or_sees_struck_out_is_not_read(draw):
    assert texts(f"{NEW} The board thanks all staff.", draw) == [f"{NEW} The board thanks all staff."]


def highlighted(canvas):
    write(canvas, 60, 600, NEW)
    box(canvas, 0.5, alpha=0.3)


def reversed_out(canvas):
    box(canvas, 0)
    canvas.setFillGray(1)
    write(canvas, 60, 600, NEW)


def underlined(canvas):
    write(canvas, 60, 600, NEW)
    canvas.line(60, 598.5, 60 + canvas.stringWidth(NEW), 598.5)


def over_a_grid_line(canvas):
    canvas.line(20, 603, 700, 603)
    write(canvas, 60, 600, NEW)


def typed_over_a_patch(canvas):
    covered(canvas)
    canvas.setFillGray(0)
    write(canvas, 60, 600, NEW)


@pytest.mark.parametrize(
    "draw", [highlighted, reversed_out, underlined, over_a_grid_line, typed_over_a_patch]
)
def test_what_a_reader_can_see_is_read(draw):
    assert texts(draw) == [NEW]


def test_a_struck_digit_leaves_the_rest_of_its_word():
    def draw(canvas):
        write(canvas, 60, 600, "Capex was $97 million.")
        start = 60 + canvas.stringWidth("Capex was $")
        canvas.line(start, 603, start + canvas.stringWidth("9"), 603)

    assert texts(draw) == ["Capex was $ 7 million."]


def test_the_text_that_a_scanner_laid_over_its_picture_is_read_and_marked():
    def draw(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 800, 800)
        write(canvas, 60, 600, f"{NEW} The board thanks all staff.", mode=3)

    assert [(block.text[:27], block.ocr) for block in blocks([draw])] == [(NEW, True)]


def test_a_form_field_is_read_beside_its_label():
    def draw(canvas):
        write(canvas, 60, 600, "Revenue in 2025:")
        canvas.acroForm.textfield(value="$412.6 million", x=150, y=594, width=150, height=18, fontSize=10)

    assert texts(draw) == ["Revenue in 2025: $412.6 million"]


@pytest.mark.parametrize("angle", [0, 45])
def test_a_watermark_stays_out_of_the_table_under_it(angle):
    def stamp(canvas):
        canvas.translate(300, 745 - angle)
        canvas.rotate(angle)
        canvas.setFillGray(0.8)
        write(canvas, 0, 0, "COPY 7", size=50)

    assert table(*TABLE, stamp) == TABLE


def test_a_sideways_table_on_an_upright_page_is_a_table():
    def turn(canvas):
        canvas.translate(842, 0)
        canvas.rotate(90)

    assert table(*["The board reviewed the plans and found them in order."] * 4, turn, *TABLE) == TABLE


def test_columns_are_read_one_after_the_other_though_drawn_row_by_row():
    left = [
        "Revenue of the pump division was",
        "$412.6 million in 2025, helped by",
        "orders from the water works.",
    ]
    right = [
        "Net income of the whole group was",
        "$31.4 million in 2025, after a charge",
        "for closing the foundry.",
    ]

    def draw(canvas):
        for n, pair in enumerate(zip(left, right, strict=True)):
            for x, line in zip((60, 240), pair, strict=True):
                write(canvas, x, 700 - 13 * n, line)
        write(canvas, 60, 740, "Annual review", size=14)

    assert texts(draw) == ["Annual review", " ".join(left), " ".join(right)]


@pytest.mark.parametrize(
    ("draw", "cells"),
    [
        (lambda c: [write(c, 360, 738, "44.1"), write(c, 380, 742, "2", size=6)], ("44.1 (2)", "")),
        (lambda c: [write(c, 360, 738, "44.1"), write(c, 380, 742, "b", size=6)], ("44.1 (b)", "")),
        (lambda c: write(c, 354, 738, "– 44.1"), ("–44.1", "")),
        (lambda c: [write(c, 354, 738, "−", font="Symbol"), write(c, 360, 738, "44.1")], ("−44.1", "")),
        (lambda c: write(c, 374, 738, "37", charSpace=74), ("3", "7")),
        (lambda c: write(c, 352, 738, "4 4 . 1"), ("44.1", "")),
        (lambda c: write(c, 357, 738, "1.4:1"), ("1.4:1", "")),
        (lambda c: write(c, 335, 738, "4% to 5%"), ("4% to 5%", "")),
    ],
)
def test_a_cell_holds_the_number_that_a_reader_sees(draw, cells):
    assert table(*TABLE, "Other", ("Taxes", "9.0", "8.0"), draw)[3] == ("Other", *cells)


def test_a_rule_under_a_heading_shows_which_columns_it_spans():
    def draw(canvas):
        write(canvas, 505, 780, "Europe")
        canvas.line(420, 777, 545, 777)

    header = table(draw, ("", "Total", "Pumps", "Valves"), ("Sales", "9.0", "5.0", "4.0"))[0]
    assert header == ("", "Total", "Europe Pumps", "Europe Valves")


def titled(text, size):
    return lambda canvas: write(canvas, 60, 810, text, size, "Helvetica-Bold")


def test_a_table_knows_the_segment_named_on_an_earlier_page_and_no_running_header():
    def header(canvas):
        write(canvas, 60, 830, "ALDER MILLS ANNUAL REPORT", font="Helvetica-Bold")

    prose = "Sales rose because builders ordered more beams for schools and clinics."
    pages = [
        [header, "# PART II", "", "# Item 7. Management's Discussion", "", prose],
        [header, titled("Timber", 11), prose, "", "# Revenues", "", prose],
        [header, prose, "", "# Operating income", "", *TABLE],
        [header, titled("Paper", 11), prose, "", "# Operating income", "", *TABLE],
    ]
    passages = cut(read_file("report.pdf", pdf(*pages))).passages
    assert [passage.headings for passage in passages if passage.table] == [
        ("PART II", "Item 7. Management's Discussion", segment, "Operating income")
        for segment in ("Timber", "Paper")
    ]
    assert "ALDER" not in "".join(passage.text for passage in passages if passage.page > 2)


def test_text_under_a_clear_picture_is_not_taken_for_a_scan():
    def stamp(canvas):
        canvas.drawImage(ImageReader(Image.new("RGBA", (8, 8), (0, 0, 0, 20))), 0, 0, 842, 842, mask="auto")

    (block,) = blocks([f"{NEW} The board thanks all staff.", stamp])
    assert (block.text[:27], block.ocr) == (NEW, False)


def test_a_header_set_on_end_names_its_columns():
    def names(canvas):
        canvas.rotate(90)
        for x, name in (378, "Opened"), (458, "Closed"):
            write(canvas, 778, -x, name)

    assert table("", ("North", "14", "11"), ("South", "12", "10"), names)[0] == ("", "Opened", "Closed")
