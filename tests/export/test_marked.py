from io import BytesIO
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from core.export.marked import marked_draft
from tests.documents import add_table, word
from tests.reports import SOURCES
from tests.tied_reports import cell, checked_draft, tie, tied

RIGHT = tied("Revenue was $351.0 million in 2023.", tie("$351.0 million", cell(0, 2)))
WRONG = tied(
    "Revenue was $351.0 million in 2024.",
    tie("$351.0 million", cell(0, 1), outcome="wrong", right="$412.6 million", reason="That is 2023's."),
)
DOUBTFUL = tied("41.7", tie("41.7", cell(1, 1), outcome="doubtful", reason="That is operating income."))
CHECK = checked_draft(
    ("heading", "Alder"), ("text", RIGHT, WRONG), ("header", "", "2024"), ("row", "Net income", DOUBTFUL)
)
PARAGRAPH = f"{RIGHT.text} {WRONG.text}"


def memo(cuts=()):
    def write(document):
        document.sections[0].header.paragraphs[0].text = "Confidential"
        document.add_heading("Alder")
        paragraph = document.add_paragraph()
        for n, (start, end) in enumerate(zip((0, *cuts), (*cuts, None), strict=True)):
            paragraph.add_run(PARAGRAPH[start:end].replace(" in ", "\tin ")).bold = bool(n % 2)
        add_table(document, [("", "2024"), ("Net income", "41.7")])

    return word(write)


def bracketed(content):
    """The file's text, with each commented stretch in brackets."""
    signs = {qn("w:commentRangeStart"): "[", qn("w:commentRangeEnd"): "]", qn("w:p"): "¶", qn("w:tab"): " "}
    body = docx.Document(BytesIO(content)).element.body
    return "".join(signs.get(e.tag, e.text or "") for e in body.iter(qn("w:t"), *signs))


def letters(content):
    paragraphs = docx.Document(BytesIO(content)).paragraphs
    return [(letter, run.bold, p.style.name) for p in paragraphs for run in p.runs for letter in run.text]


@settings(max_examples=15, deadline=None)
@given(st.sets(st.integers(1, len(PARAGRAPH) - 1), max_size=6).map(sorted))
def test_only_the_faulty_figures_get_comments_and_no_letter_changes_however_word_cut_the_runs(cuts):
    original = memo(cuts)
    marked = marked_draft(CHECK, SOURCES, original)
    assert bracketed(marked) == (
        "¶Alder¶Revenue was $351.0 million in 2023. Revenue was [$351.0 million] in 2024."
        "¶¶2024¶Net income¶[41.7]"
    )
    assert letters(marked) == letters(original)


def test_a_comment_gives_the_right_value_and_its_page_and_other_parts_of_the_file_stay():
    original = memo()
    marked = marked_draft(CHECK, SOURCES, original)
    assert [comment.text for comment in docx.Document(BytesIO(marked)).comments] == [
        "Should be $412.6 million. That is 2023's. Source: alder-annual-report-2024.pdf, page 2.",
        "Doubtful. That is operating income. Source: alder-annual-report-2024.pdf, page 2.",
    ]
    before, after = ZipFile(BytesIO(original)), ZipFile(BytesIO(marked))
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"word/document.xml", "word/_rels/document.xml.rels", "[Content_Types].xml"}


def test_a_draft_that_is_no_word_file_is_typed_out_with_its_table():
    marked = marked_draft(CHECK, SOURCES, b"# Alder")
    assert "was [$351.0 million] in 2024." in bracketed(marked)
    assert docx.Document(BytesIO(marked)).tables[0].cell(1, 1).text == "41.7"


def test_a_figure_outside_the_body_is_quoted_in_its_comment():
    marked = marked_draft(checked_draft(("text", WRONG)), SOURCES, word(lambda d: d.add_paragraph("Notes")))
    [comment] = docx.Document(BytesIO(marked)).comments
    assert comment.text.startswith(f"On “{WRONG.text}” Should be")
