from io import BytesIO

import pypdfium2
import pytest
from PIL import Image

from core.export.printed import Sought, printed_page
from core.schemas.runs import Upload
from tests.documents import pdf

ROWS = [("Sales", "5", "15", "5"), ("Costs", "5", "5.2", "—"), ("Profit", "40", "10", "5")]
PROSE = ["Margins held up. The com-", "pany opened 5 plants in 2015,", "and closed none."]
FILE = Upload(name="a.pdf", content=pdf(ROWS, PROSE))


def place(row, number, earlier=0, file=FILE):
    [box] = printed_page(file, 1, [Sought(ROWS[row], number, earlier)]).numbers
    return box


def test_a_cell_is_found_in_its_own_row_and_column_among_equal_numbers():
    first, last, below = place(0, "5"), place(0, "5", earlier=1), place(1, "5")
    assert first.top == last.top < below.top < place(2, "5").top
    assert first.right == below.right < place(0, "15").right < last.right == place(2, "5").right


@pytest.mark.parametrize("turn", [0, 90])
def test_the_highlight_lies_on_ink_also_on_a_turned_page(turn):
    document, turned = pypdfium2.PdfDocument(pdf(ROWS, sideways=bool(turn))), BytesIO()
    document[0].set_rotation(turn)
    document.save(turned)
    file = Upload(name="a.pdf", content=turned.getvalue())
    picture = Image.open(BytesIO(printed_page(file, 1).webp)).convert("L")
    box = place(2, "40", file=file)
    assert picture.crop(box).getextrema()[0] < 100
    assert picture.crop((box.right + 3, box.top, box.right + 30, box.bottom)).getextrema()[0] > 200


def test_a_dash_highlights_its_row_alone():
    page = printed_page(FILE, 1, [Sought(ROWS[1], "—")])
    assert (page.lines[0].top, page.numbers) == (pytest.approx(place(1, "5").top, abs=2), [])


@pytest.mark.parametrize("more", ["", " It goes on over the page."])
def test_a_sentence_is_highlighted_line_by_line_whatever_its_hyphens(more):
    page = printed_page(
        FILE, 2, [Sought([f"The company opened 5 plants in 2015, and closed none.{more}"], "5")]
    )
    assert len(page.lines) == 3
    assert page.lines[0].left > page.lines[1].left
    assert [page.lines[1].is_level_with(box) for box in page.numbers] == [True]


def test_there_is_no_picture_of_a_missing_page_or_of_another_kind_of_file():
    assert printed_page(FILE, 3) is None
    assert printed_page(Upload(name="a.pptx", content=b"PK\x03\x04"), 1) is None
