import json
import re
from io import BytesIO

import docx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.evidence.passages import cut
from core.export.formats import FORMATS
from core.export.json import run_json
from core.export.markdown import report_markdown
from core.export.word import report_word
from core.schemas.claims import Citation
from core.schemas.report import Report
from core.sources.files import read_file
from core.sources.sql import run_query
from tests.reports import (
    HOSTILE,
    REVENUE,
    RIVAL,
    SERVICE,
    TRADE,
    claim,
    hostile_report,
    sample_report,
    sample_run,
    site_report,
)
from tests.tied_reports import cell, tie, tied, tied_report

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference")
MARKUP = [*"\\`*_[]()<>!#|~$&:-+=. \n", "a", "1", "http://x.example", "&amp;", "<b>", "[^1]", "---"]


def markdown(report):
    return report_markdown(report).decode()


def structure(report):
    blocks = PARSER.parse(markdown(report.model_copy(update={"unchecked_answer": ""})))
    return [t.type for block in blocks for t in (block, *(block.children or ())) if t.type != "text"]


def word(report):
    return docx.Document(BytesIO(report_word(report)))


def test_markdown_leads_with_the_answer_and_defines_every_footnote():
    text = markdown(sample_report())
    assert text.index("**8 of 10 claims verified**") < text.index("## Summary") < text.index("## Growth")
    defined = re.findall(r"^\[\^(\d+)\]:", text, re.MULTILINE)
    assert defined == sorted(set(re.findall(r"\[\^(\d+)\](?!:)", text))) == ["1", "2", "3", "4"]
    assert "“Operating income (18.2) (30.5)” *alder-annual-report-2024.pdf*, page 41." in text
    assert "cut their prices.[^4] **(unverified)**" in text
    assert r"rose from \$5M to \$7M" in text


@given(st.lists(st.sampled_from(MARKUP), max_size=6).map("".join), st.booleans())
@example(HOSTILE, True)
def test_no_text_changes_the_structure_of_the_markdown(markup, leading):
    text = f"{markup} a" if leading else f"a {markup}"
    assert structure(hostile_report(text)) == structure(hostile_report("a"))


def test_hostile_text_reads_as_it_was_written():
    heading = PARSER.parse(markdown(hostile_report()))[1]
    assert "".join(token.content for token in heading.children) == HOSTILE.replace("\x00\x0b\ufffe ", "")


def test_the_footnote_of_a_computed_figure_gives_the_query_and_the_blanks():
    sheet = cut(read_file("costs.csv", b"Costs in 2024\nItem,Cost\na,1\nb,\nc,3\n"))
    result = cut(run_query([sheet], "SELECT avg(Cost) AS mean FROM costs"))
    [passage] = result.passages
    citation = Citation(passage_id=passage.id, source_id=passage.source_id, quote="2", number=9)
    report = sample_report(
        summary=(claim("c", "The mean is 2.", citation),), sources=(result.source,), passages=(passage,)
    )
    assert markdown(report).endswith(
        "*Computed from costs.csv*. Costs in 2024. Rows used: 3 of 3. Blanks skipped: 1 in Cost. "
        "Query: SELECT avg(Cost) AS mean FROM costs.\n"
    )


def test_word_has_real_headings_tables_and_links_to_its_notes():
    document = word(sample_report())
    assert "Profitability" in [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    comparison, metrics = document.tables
    assert comparison.cell(2, 2).text == ""
    assert [cell.text for cell in metrics.rows[3].cells][1:4] == [
        "Operating income",
        "2024",
        "−$18.2 million",
    ]
    body = document.element
    assert set(body.xpath("//w:hyperlink/@w:anchor")) == set(body.xpath("//w:bookmarkStart/@w:name")) != set()


@pytest.mark.parametrize(
    ("report", "addresses"),
    [
        (sample_report(), {"https://bjork.example/news/results-2024", "https://trade.example/review"}),
        (hostile_report(), set()),
    ],
)
def test_word_links_only_to_the_web_addresses_of_sources(report, addresses):
    assert {rel.target_ref for rel in word(report).part.rels.values() if rel.is_external} == addresses


def test_json_has_the_promised_fields_and_is_the_whole_report():
    fields = json.loads(FORMATS["json"].render(sample_report()))
    assert {"source_id", "quote", "page"} <= set(fields["claims"][0]["citations"][0])
    assert Report.model_validate(fields) == sample_report()


def test_a_run_without_a_report_has_the_promised_fields_too():
    fields = run_json(sample_run(report=None, status="failed"))
    assert (fields["claims"], fields["sources"], fields["metrics"]) == ([], [], [])
    assert fields["usage"]["requests"] == 14


@pytest.mark.parametrize("name", ["markdown", "metrics", "claims", "sources", "json"])
def test_a_report_with_next_to_nothing_downloads(name):
    bare = site_report().model_copy(update={"rows": (), "sources": (), "passages": (), "title": "\ud800"})
    assert FORMATS[name].render(bare).decode().strip()


def test_a_quoted_row_comes_with_its_tables_scale_and_columns():
    assert "page 41. In USD millions. Columns: 2024; 2023." in report_markdown(sample_report()).decode()


def test_the_answer_is_followed_by_its_table_and_no_figure_is_tabulated_twice():
    text = markdown(tied_report())
    assert (
        text.index("one good year.*")
        < text.index("| Revenue | 412.6 | 351.0 |")
        < text.index("## What changed")
    )
    assert [line for line in text.splitlines() if "| Alder Robotics |" in line] == [
        r"| Alder Robotics | EPS | 2024 | \$1.50 | verified[^1] |"
    ]
    assert word(tied_report()).tables[0].cell(3, 1).text == "10.1%"
    assert json.loads(FORMATS["json"].render(tied_report()))["tables"][0]["rows"][0][1] == "412.6"


def test_a_sections_table_follows_its_opening_and_list_and_outlives_a_lost_section():
    [table] = tied_report().tables
    text = markdown(tied_report(tables=(table.model_copy(update={"section": "What changed"}),)))
    assert text.index("\n- Service revenue") < text.index("| Revenue |") < text.index("The company expects")
    assert "| Revenue |" in markdown(tied_report(tables=(table.model_copy(update={"section": "Gone"}),)))


def test_doubts_workings_and_corrections_are_written_out():
    text = markdown(tied_report())
    assert r"It reached \$7M **(doubtful)** in 2024." in text
    assert "**Operating margin:** Operating income / Revenue. 2022: −44.0 / 298.4 = −14.7%[^1]" in text
    assert text.count("**Operating margin:**") == 1
    assert "“Revenue 412.6 351.0 298.4”" in text
    assert r"\$351.0 million in 2024.”[^1] That is 2023. *Corrected to:*" in text


def test_a_sentence_has_at_most_three_marks_and_loses_no_note():
    text = markdown(sample_report(summary=(claim("c", "All agree.", REVENUE, RIVAL, SERVICE, TRADE),)))
    assert "All agree.[^1][^2][^3]\n" in text
    assert "“All agree.”[^4]" in text


def test_the_note_of_a_spreadsheets_figure_gives_its_cell():
    fact = cell(0, 1).model_copy(update={"cell": "B7"})
    assert " Cell B7." in markdown(tied_report(summary=(tied("It was 412.6.", tie("412.6", fact)),)))
