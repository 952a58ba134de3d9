import io

import pypdfium2
import pytest

from core.schemas.errors import UnreadableFile
from core.sources.files import read_file
from core.sources.files.extras import has_ocr
from tests.documents import pdf

TABLE = [("In millions", "2025", "2024"), ("Revenue", "1,412.6", "371.9"), ("Net loss", "(31.4)", "27.8")]


def scanned(kind, turn=0):
    page = pypdfium2.PdfDocument(pdf(TABLE))[0].render(scale=2, crop=(30, 600, 330, 20)).to_pil()
    page.rotate(turn, expand=True, fillcolor="white").save(out := io.BytesIO(), kind)
    return out.getvalue()


@pytest.mark.skipif(not has_ocr(), reason="needs the ocr extra")
@pytest.mark.parametrize(("kind", "turn"), [("PDF", 0), ("JPEG", 2), ("PNG", 90)])
def test_a_scanned_table_is_a_table_that_says_it_was_recognised(kind, turn):
    (block,) = read_file("scan", scanned(kind, turn)).blocks
    assert ([block.grid.columns, *block.grid.rows], block.ocr, block.page) == (TABLE, True, 1)


@pytest.mark.usefixtures("without_ocr")
def test_without_the_extra_a_picture_is_refused_with_its_name():
    with pytest.raises(UnreadableFile, match=r"is a picture.*footnote\[ocr\]"):
        read_file("scan.png", scanned("PNG"))
