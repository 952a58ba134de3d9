import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.commands.checks import read_pairs
from tests.documents import word
from tests.simulator import cast

EVIDENCE = "Brindle Tools revenue was $412.6 million in 2024."
WRONG = "Brindle Tools revenue was $512.6 million in 2024."
FIELDS = {"claim", "verdict", "confidence", "reason", "figures"}


def lines(result):
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def write_pairs(path, *pairs):
    path.write_text("".join(json.dumps({"claim": c, "evidence": e}) + "\n" for c, e in pairs))
    return path


def test_pairs_give_a_line_each_in_order(footnote, model, tmp_path):
    pairs = [(EVIDENCE, EVIDENCE), (WRONG, EVIDENCE), (EVIDENCE, ""), ("", EVIDENCE)] * 3
    path = write_pairs(tmp_path / "pairs.jsonl", *pairs)
    checked = lines(footnote("check", path, "--no-model", "--json"))
    assert [line["claim"] for line in checked] == [claim for claim, _ in pairs]
    assert all(set(line) == FIELDS for line in checked)
    assert [line["verdict"] for line in checked] == ["verified", "unverified", "unverified", "unverified"] * 3
    assert [line["figures"] for line in checked[:2]] == ["match", "mismatch"]
    assert model.requests == []


def test_a_model_judges_wording_but_cannot_overrule_a_figure(footnote, model, tmp_path):
    model.script["Judgements"] = cast.judgements
    pairs = [("The firm sells chisels.", "Its range is made up of wood-carving tools."), (WRONG, EVIDENCE)]
    checked = lines(footnote("check", write_pairs(tmp_path / "pairs.jsonl", *pairs), "--json"))
    assert [line["verdict"] for line in checked] == ["verified", "unverified"]


def test_a_draft_is_checked_against_files(footnote, report_file, tmp_path):
    draft, table = tmp_path / "memo.md", tmp_path / "claims.csv"
    draft.write_text(f"# Memo\n\n{EVIDENCE} {WRONG}")
    right, wrong = lines(
        footnote("check", draft, "--file", report_file, "--no-model", "--json", "--csv", table)
    )
    assert set(right) >= FIELDS
    assert (right["claim"], right["verdict"], wrong["figures"]) == (EVIDENCE, "verified", "mismatch")
    assert right["citations"][0]["source"] == "brindle.md"
    assert WRONG in table.read_text()
    assert "1 of 2 claims verified" in footnote("check", draft, "--file", report_file, "--no-model").err
    assert "--file" in footnote("check", draft, "--no-model").err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"claim": "a", "evidence": "b"}\n{"claim": "a"}', 'line 2 needs "claim" and "evidence"'),
        (b"[" * 100_000, "line 1 is not JSON"),
        (b'{"claim": "caf\xe9", "evidence": "b"}', "not UTF-8"),
    ],
    ids=["empty", "field", "deep", "encoding"],
)
def test_a_faulty_pairs_file_is_refused_whole(footnote, tmp_path, content, cause):
    (path := tmp_path / "pairs.jsonl").write_bytes(content)
    result = footnote("check", path, "--no-model")
    assert (result.code, result.out) == (1, "")
    assert cause in result.err


@given(
    pairs=st.lists(st.tuples(st.text(), st.text()), min_size=1, max_size=3),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_pairs_are_read_back_however_they_were_saved(tmp_path_factory, pairs, newline, encoding):
    text = newline.join(json.dumps({"claim": c, "evidence": e}, ensure_ascii=False) for c, e in pairs)
    (path := tmp_path_factory.getbasetemp() / "saved.jsonl").write_bytes(text.encode(encoding))
    assert read_pairs(path) == pairs


def test_out_writes_the_draft_with_a_comment_and_never_over_it(footnote, report_file, tmp_path):
    draft, marked = tmp_path / "memo.docx", tmp_path / "marked.docx"
    draft.write_bytes(written := word(lambda document: document.add_paragraph(f"{EVIDENCE} {WRONG}")))
    footnote("check", draft, "--file", report_file, "--no-model", "--out", marked)
    assert len(docx.Document(marked).comments) == 1
    assert "--out needs" in footnote("check", draft, "--file", report_file, "--no-model", "--out", draft).err
    assert draft.read_bytes() == written


def test_the_table_of_claims_never_replaces_a_source(footnote, report_file, tmp_path):
    draft, before = tmp_path / "memo.md", report_file.read_bytes()
    draft.write_text("Revenue rose.")
    result = footnote("check", draft, "--file", report_file, "--no-model", "--csv", report_file)
    assert (result.code, report_file.read_bytes()) == (1, before)
    assert "another name" in result.err
