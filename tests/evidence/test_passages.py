from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.passages import LONGEST, cut
from core.evidence.sentences import sentences
from core.schemas.evidence import Block, Reading, Source
from tests.documents import document

pieces = st.sampled_from(
    ["Sales rose. ", "Mr. Lee ", "costs ", "$4.6 ", "売上は増えた。", "\n", "x" * 90, "? "]
)
prose = st.builds(lambda some, times: ("".join(some) * times).strip(), st.lists(pieces), st.integers(1, 40))
blocks = st.lists(
    st.builds(Block, text=prose.filter(bool), page=st.integers(1, 2))
    | st.just(Block(kind="heading", text="Results", level=1, page=1)),
    max_size=6,
)


@given(blocks)
def test_passages_are_short_verbatim_and_leave_nothing_out(blocks):
    text = "\n\n".join(block.text for block in blocks)
    passages = cut(Reading(source=Source(id="s", title="s", kind="file"), blocks=tuple(blocks))).passages
    assert all(p.text == text[p.start : p.end] and len(p.text.encode()) < LONGEST + 100 for p in passages)
    assert all(a.end <= b.start for a, b in pairwise(passages))
    assert "".join("".join(p.text for p in passages).split()) == "".join(text.split())
    assert len({p.id for p in passages}) == len(passages)


def test_a_passage_knows_its_headings():
    passages = document("# Alder\n\n## Timber\n\nIt grew.\n\n## Paper\n\nIt shrank.").passages
    assert [p.headings for p in passages] == [("Alder", "Timber"), ("Alder", "Paper")]


def test_each_part_of_a_long_table_keeps_the_scale_and_header():
    rows = [f"| Sales of product number {n} | {n}.5 | {n}.25 |" for n in range(150)]
    passages = document("In € millions\n\n| | 2024 | 2023 |\n|---|---|---|\n" + "\n".join(rows)).passages
    assert len(passages) > 2
    assert all(p.table.startswith("In € millions\n\n|  | 2024 | 2023 |") for p in passages)
    assert [row for p in passages for row in p.table.split("\n")[4:]] == rows


def test_a_scale_set_for_all_tables_reaches_a_later_one():
    text = "Tabular dollars are in millions.\n\n# Debt\n\nWe borrow.\n\n| | 2024 |\n|---|---|\n| Loans | 12 |"
    assert "in millions" in document(text).passages[-1].table


@pytest.mark.parametrize(
    "expected",
    [
        ["Alder Inc. sold $4.6 million in the U.S. last year.", "It grew."],
        ["Mr. Lee joined Alder Inc.", "The board agreed."],
        ['He said "sales rose."', "Costs did not."],
        ["It closed on Jan. 5, 2024.[1]", "No. 2 mill opened."],
    ],
)
def test_sentences_end_only_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected
