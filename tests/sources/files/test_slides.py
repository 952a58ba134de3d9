import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from core.sources.files import read_file

PLACE = Inches(1), Inches(2), Inches(4), Inches(1)


def read(*writers):
    deck, out = pptx.Presentation(), io.BytesIO()
    for number, write in enumerate(writers, 1):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = f"Title {number}"
        write(slide)
    deck.save(out)
    return read_file("deck.pptx", out.getvalue()).blocks


def box(slide, text, left=1, top=2):
    shape = slide.shapes.add_textbox(Inches(left), Inches(top), Inches(3), Inches(0.5))
    shape.text_frame.text = text
    return shape


def test_text_and_notes_keep_their_slide_and_a_hidden_slide_says_so():
    def first(slide):
        box(slide, "Sales rose.")
        slide.notes_slide.notes_text_frame.text = "Mention the $3m fee."

    def second(slide):
        slide.element.set("show", "0")

    assert [(b.text, b.page, b.hidden) for b in read(first, second)] == [
        ("Title 1", 1, False),
        ("Sales rose.", 1, False),
        ("Speaker's note: Mention the $3m fee.", 1, False),
        ("Title 2", 2, True),
    ]


def test_boxes_are_read_down_each_column_whatever_the_order_drawn():
    def write(slide):
        for text, left, top in ("$31m", 5, 3), ("$412m", 1, 3), ("Profit", 5, 2), ("Revenue", 1, 2):
            box(slide, text, left, top)

    assert [block.text for block in read(write)[1:]] == ["Revenue", "$412m", "Profit", "$31m"]


def test_a_merged_header_names_each_column():
    def write(slide):
        table = slide.shapes.add_table(3, 3, *PLACE).table
        for cell, text in zip(
            table.iter_cells(), ["", "Europe", "", "", "2025", "2024", "Sales", "12.5", "11.0"], strict=True
        ):
            cell.text = text
        table.cell(0, 1).merge(table.cell(0, 2))

    grid = read(write)[1].grid
    assert (grid.columns, grid.rows) == (("", "Europe 2025", "Europe 2024"), (("Sales", "12.5", "11.0"),))


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [("0.0%", 0.384, "38.4%"), ('$0.0,,"M"', 412_600_000, "412.6 million"), ("General", 48, "48")],
)
def test_a_charts_data_is_a_table_in_the_charts_own_format(code, value, shown):
    def write(slide):
        data = CategoryChartData(number_format=code)
        data.categories = ["2024", "2025"]
        data.add_series("Pumps", [None, value])
        slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *PLACE, data)

    grid = read(write)[1].grid
    assert (grid.columns, grid.rows) == (("", "Pumps"), (("2025", shown),))


@pytest.mark.parametrize(
    ("setting", "text"), [({"baseline": "30000"}, "Staff: 412 (1)"), ({"strike": "sngStrike"}, "Staff: 412")]
)
def test_a_raised_or_struck_digit_does_not_join_a_figure(setting, text):
    def write(slide):
        run = box(slide, "Staff: 412").text_frame.paragraphs[0].add_run()
        run.text = "1"
        run.font._element.attrib.update(setting)

    assert read(write)[1].text == text


def test_shapes_that_are_hidden_parked_covered_or_white_are_not_read():
    def write(slide):
        box(slide, "Hidden").element.nvSpPr.cNvPr.set("hidden", "1")
        box(slide, "Parked", left=20)
        font = box(slide, "White", top=5).text_frame.paragraphs[0].runs[0].font
        font.color.rgb = pptx.dml.color.RGBColor(255, 255, 255)
        box(slide, "Covered", top=4)
        patch = box(slide, "Seen", top=4).fill
        patch.solid()
        patch.fore_color.rgb = font.color.rgb

    assert [block.text for block in read(write)] == ["Title 1", "Seen"]
