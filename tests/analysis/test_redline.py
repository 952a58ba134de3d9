import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analysis.redline import redline_of
from core.analysis.redline.digest import digest_of
from core.analysis.redline.words import marked
from core.evidence.passages import cut
from core.schemas.errors import SourceFailed
from core.sources.files import read_file
from tests.documents import add_table, document, pdf, word

STEEL = "The price of steel may rise faster than we can raise the prices of our chisels and planes."
SPAIN = "We depend on one distributor in Spain, which could end its contract at short notice."
CREDIT = "Our customers are mostly small workshops that buy on credit and may fail to pay us."
TIMBER = "A late harvest of ash timber would leave the Tarnow factory without handles for months."
HACKERS = "Criminals have tried to break into our ordering system, and may one day succeed."
SENTENCES = [STEEL, SPAIN, CREDIT, TIMBER, HACKERS]


def changes(old, new):
    old, new = (document(text) if isinstance(text, str) else text for text in (old, new))
    return redline_of(old, new).changes


def told(old, new):
    return [(c.kind, c.old and c.old.text, c.new and c.new.text) for c in changes(old, new)]


def printed(sentences, width, lines_a_page, year):
    lines = textwrap.wrap(" ".join(sentences), width)
    pages = [lines[n : n + lines_a_page] for n in range(0, len(lines), lines_a_page)]

    def margins(number):
        def draw(canvas):
            canvas.drawString(60, 820, f"Brindle Tools annual report {year}")
            canvas.drawString(400, 30, str(number))

        return draw

    return cut(read_file(f"{year}.pdf", pdf(*([*page, margins(n)] for n, page in enumerate(pages, 1)))))


def test_sentences_are_added_removed_and_changed_in_the_new_order_under_their_sections():
    reworded = SPAIN.replace("one distributor", "two large distributors")
    old = f"# Report\n\n## Costs\n\n{STEEL} {TIMBER}\n\n## Sales\n\n{SPAIN} {CREDIT}"
    new = f"# Report\n\n## Costs\n\n{STEEL}\n\n## Sales\n\n{reworded} {CREDIT}\n\n{HACKERS}"
    assert told(old, new) == [
        ("removed", TIMBER, None),
        ("changed", SPAIN, reworded),
        ("added", None, HACKERS),
    ]
    assert [change.section for change in changes(old, new)] == ["Costs", "Sales", "Sales"]


@given(st.permutations(SENTENCES), st.lists(st.sampled_from([" ", "\n", "\n\n"]), min_size=5, max_size=5))
def test_moving_sentences_and_breaking_paragraphs_elsewhere_is_no_change(moved, gaps):
    assert not changes(" ".join(SENTENCES), "".join(s + gap for s, gap in zip(moved, gaps, strict=True)))


@given(st.integers(60, 100), st.integers(2, 3))
def test_other_line_and_page_breaks_headers_and_page_numbers_are_no_change(width, lines_a_page):
    assert not changes(printed(SENTENCES, 100, 3, 2023), printed(SENTENCES, width, lines_a_page, 2024))


def test_a_new_sentence_that_crosses_a_page_is_whole_and_has_the_page_on_which_it_starts():
    (change,) = changes(printed([STEEL, SPAIN], 70, 2, 2023), printed([STEEL, HACKERS, SPAIN], 70, 2, 2024))
    assert (change.new.text, change.new.page) == (HACKERS, 1)


@pytest.mark.parametrize(
    ("new", "rolled"),
    [
        ("At May 31, 2024, sales had risen 12% to $1.5 billion.", True),
        ("At March 31, 2023, sales had risen 15% to $950 million.", True),
        ("At March 31, 2023, sales had risen -1.5% to $950 million.", True),
        ("At March 31, 2023, sales had fallen 1.5% to $950 million.", False),
        ("At March 31, 2023, sales had not risen 1.5% to $950 million.", False),
    ],
)
def test_a_change_of_dates_and_figures_alone_is_rolled(new, rolled):
    (change,) = changes("At March 31, 2023, sales had risen 1.5% to $950 million.", new)
    assert (change.kind, change.rolled) == ("changed", rolled)


@pytest.mark.parametrize(
    ("long", "short"),
    [
        (SPAIN, "We depend on one distributor in Spain."),
        ("Prices are fixed until winter.", "Prices are fixed."),
    ],
)
def test_a_sentence_that_loses_or_gains_its_end_is_changed(long, short):
    assert told(f"{STEEL} {long}", f"{STEEL} {short}") == [("changed", long, short)]
    assert told(f"{STEEL} {short}", f"{STEEL} {long}") == [("changed", short, long)]


def test_a_heading_that_one_file_runs_into_its_text_is_no_change():
    assert not changes(f"## Dependence on others\n\n{SPAIN}", f"Dependence on others {SPAIN}")


def test_word_files_are_compared_with_the_rows_of_their_tables():
    def contract(fee, *clauses):
        def write(file):
            for clause in clauses:
                file.add_paragraph(clause)
            add_table(file, [["Service", "Fee"], ["Delivery", fee], ["Sharpening", "15"]])

        return cut(read_file("terms.docx", word(write)))

    assert told(contract("40", STEEL), contract("45", STEEL, CREDIT)) == [
        ("added", None, CREDIT),
        ("changed", "Delivery | 40", "Delivery | 45"),
    ]


@given(*[st.lists(st.sampled_from(["steel", "Steel,", "may", "rise", "5%", "(5)", "—"]), min_size=1)] * 2)
def test_the_marked_words_spell_the_new_sentence(old, new):
    runs = marked(" ".join(old), " ".join(new))
    assert "".join(text for mark, text in runs if mark != "removed") == " ".join(new)


def test_only_the_words_that_differ_are_marked():
    assert marked("We may lose it.", "We will lose it.") == [
        ("same", "We "),
        ("removed", "may "),
        ("added", "will "),
        ("same", "lose it."),
    ]


def test_the_digest_of_a_section_tells_new_from_reworded_and_removed_and_leaves_out_rolled_dates():
    reworded = SPAIN.replace("one distributor", "a single distributor")
    old = f"## Risks\n\n{STEEL} We had 40 suppliers in 2023.\n\n{SPAIN}\n\n{TIMBER}\n\n## Other\n\nNothing."
    new = (
        f"## Risks\n\n{STEEL} We had 44 suppliers in 2024.\n\n{reworded}\n\n### Break-ins\n\n{HACKERS}\n\n"
        f"## Other\n\n{CREDIT}"
    )
    files = document(old, "old.md"), document(new, "new.md")
    tally, heading, added, removed = (e.passage.text for e in digest_of(*files, "risks"))
    (changed,) = (e.passage.text for e in digest_of(*files, "risks", rewordings=True))
    absent = "No sentence like it is anywhere in"
    assert "1 new headings" in tally and "1 reworded sentences" in tally
    assert heading.startswith("New heading: “Break-ins”") and "1 have no counterpart" in heading
    assert added == f"New paragraph: “{HACKERS}”\n{absent} old.md. It stands under “Break-ins”"
    assert removed == f"Removed paragraph: “{TIMBER}”\n{absent} new.md. It stands under “Risks”"
    assert changed == f"Reworded, not new: “{reworded}”\nIn old.md it read: “{SPAIN}”"
    with pytest.raises(SourceFailed, match="such a section"):
        digest_of(*files, "pensions")


def test_the_digest_never_says_that_a_sentence_is_unlike_all_when_one_like_it_stayed():
    twin = SPAIN.replace("Spain", "Italy")
    files = document(f"{SPAIN} {STEEL}"), document(f"{SPAIN} {twin} {STEEL}")
    assert len(digest_of(*files)) == 1 and twin in digest_of(*files, rewordings=True)[0].passage.text


def test_new_words_on_an_old_subject_are_quoted_with_the_old_ones():
    rewritten = "Tarnow’s factories lack their handle if ashes are harvested late."
    _, only = digest_of(document(f"{STEEL}\n\n{TIMBER}"), document(f"{STEEL}\n\n{rewritten}"))
    assert only.passage.text.startswith("New wording, on a subject") and TIMBER in only.passage.text
