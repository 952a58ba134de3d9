from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from core.schemas.errors import UnreadableFile
from core.sources.files import read_file
from core.sources.files.markdown import table_cells
from core.sources.files.pdf import document
from tests.documents import pdf

YEARS = ("", "2024", "2023", "2022")
SALES = ("Net sales", "$1,452.4", "$1,146.2", "$980.0")
COSTS = ("Cost of sales", "(901.7)", "(755.0)", "(640.2)")


def read(*pages, **options):
    return read_file("report.pdf", pdf(*pages, **options))


def grids(reading):
    tables = [block.table.split("\n") for block in reading.blocks if block.table]
    return [
        [tuple(table_cells(row)) for row in t if row.startswith("|") and "---" not in row] for t in tables
    ]


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 800, 800)


def test_wrapped_lines_join_into_paragraphs_that_keep_their_page():
    wrapped = ["The mill at Dunmere cut more timber this year than in any year since it", "opened in 1998."]
    blocks = read(["# Business", "", *wrapped], ["Prices fell."]).blocks
    assert [(b.kind, b.text, b.page) for b in blocks] == [
        ("heading", "Business", 1),
        ("text", " ".join(wrapped), 1),
        ("text", "Prices fell.", 2),
    ]


figures = st.builds(str.format, st.sampled_from(["{:,}", "({:,})", "${:,}.5"]), st.integers(1, 1900))
cells = st.tuples(*[figures | st.just("")] * 3).filter(any)


@given(st.lists(cells, min_size=1, max_size=6), st.booleans())
def test_every_figure_stays_in_its_column_whichever_cells_are_blank(values, sideways):
    rows = [YEARS, SALES, *((f"Item {chr(65 + n) * 3}", *row) for n, row in enumerate(values))]
    assert grids(read(rows, sideways=sideways)) == [rows]


def test_a_heading_over_several_columns_is_repeated_on_each():
    def spanning(canvas):
        canvas.drawCentredString(440, 780, "Year ended June 30,")

    (grid,) = grids(read([spanning, YEARS, SALES, COSTS]))
    assert grid[0][1:] == tuple(f"Year ended June 30, {year}" for year in YEARS[1:])


def test_a_wrapped_label_is_one_row():
    (grid,) = grids(read([YEARS, SALES, "Purchases of property, plant and", ("equipment", "87", "64", "51")]))
    assert grid[2] == ("Purchases of property, plant and equipment", "87", "64", "51")


def test_a_label_and_a_column_of_words_that_both_wrap_are_one_row():
    rows = [("", "2024", "2023", "Held in"), ("Funds", "530", "390", "Cash")]
    wrapped = [("Forward contracts not", "", "", "Other"), ("designated as hedges", "(2)", "(1)", "debts")]
    joined = ("Forward contracts not designated as hedges", "(2)", "(1)", "Other debts")
    assert grids(read([*rows, *wrapped])) == [[*rows, joined]]


def test_guidance_keeps_a_scale_that_wraps_and_its_header_past_a_row_of_words():
    rows = [("", "Q3", "Full year"), ("Revenue", "$8.7 - $8.8", "$34.7"), ("", "Billion", "Billion")]
    rows += [("Currency", "$10M cost", "no impact"), ("Margin", "13.0%", "30.0%")]
    assert grids(read(rows)) == [[rows[0], ("Revenue", "$8.7 - $8.8 Billion", "$34.7 Billion"), *rows[3:]]]


def test_a_table_that_runs_on_to_the_next_page_keeps_its_header():
    rest = [("Interest", "12.0", "11.0", "10.0"), ("Taxes", "50.7", "40.7", "30.7")]
    assert grids(read([YEARS, SALES, COSTS], rest))[1] == [YEARS, *rest]


def test_a_file_encrypted_with_an_empty_password_opens():
    assert read(["Sales rose."], encrypt=StandardEncryption("", "owner")).blocks[0].text == "Sales rose."


def test_a_locked_file_says_so():
    with pytest.raises(UnreadableFile, match="locked with a password"):
        read(["Sales rose."], encrypt="secret")


@pytest.mark.usefixtures("without_ocr")
def test_a_scan_names_the_extra_even_with_a_stamp_in_real_text():
    with pytest.raises(UnreadableFile, match=r"is scanned.*footnote\[ocr\]"):
        read([scan], [scan, "Page 2"])


@pytest.mark.usefixtures("without_ocr")
def test_scanned_pages_among_readable_ones_are_listed():
    source = read(["Sales rose."], [scan], [scan], ["Costs fell."], [scan]).source
    assert source.caveats[0].startswith("Not read, being scanned or damaged: pages 2–3, 5. Install")


def test_a_cut_off_download_says_so():
    with pytest.raises(UnreadableFile, match="damaged or incomplete"):
        read_file("report.pdf", pdf(["Sales rose."])[:300])


def test_too_many_pages_are_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    with pytest.raises(UnreadableFile, match="3 pages, and the limit is 2"):
        read(["One."], ["Two."], ["Three."])


def test_threads_may_read_at_once():
    content = pdf(*[[YEARS, SALES, COSTS]] * 10)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(read_file, ["report.pdf"] * 8, [content] * 8))) == 1


def test_a_raised_mark_does_not_join_the_figure_before_it():
    def draw(canvas):
        text = canvas.beginText(60, 700)
        for words, size, rise in ("Staff rose to 412", 10, 0), ("1", 7, 3.5), (" as CO", 10, 0), ("2", 7, -2):
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert read([draw]).blocks[0].text == "Staff rose to 412 (1) as CO2"
