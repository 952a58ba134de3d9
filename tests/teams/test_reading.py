import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.teams import DEBATE, PRESETS, FaultyTeam, mermaid, parse_team
from tests.teams.casting import team

PAIR = """\
name = "pair"
[[agents]]
name = "Reader"
instructions = "Read."
hands_off_to = ["Editor"]
[[agents]]
name = "Editor"
instructions = "Write."
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '["Editor"]',
            '["Editer"]',
            'Agent "Reader", hands_off_to: there is no agent "Editer". Did you mean',
        ),
        ('"Write."', '"Write."\ntools = ["serch"]', 'Agent "Editor", tools: there is no tool "serch"'),
        ('["Editor"]', "[]", 'no chain of hand-offs leads from "Reader" to the final agent "Editor"'),
        ("hands_off_to", "handsoff_to", 'Agent "Reader": there is no key "handsoff_to". Did you mean'),
        ('"Write."', '"Write."\nshape = "star"', '"shape" belongs to the team'),
        ('"Write."', '"Write."\nmemories = { notes = "read" }', 'there is no memory "notes"'),
        ('"pair"', '"pair"\nshape = "ring"', 'shape: there is no value "ring"'),
        ('"pair"', '"pair"\nends_in = "ruling"', 'a ruling needs an agent with side = "for"'),
        ('"pair"', "pair", "line 1"),
        ('"pair"', '"pair"\n#' + "x" * 100_000, "over 100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_definition_is_refused_naming_the_place(old, new, message):
    with pytest.raises(FaultyTeam, match=re.escape(message)):
        parse_team(PAIR.replace(old, new))


def test_a_file_saved_on_windows_reads_the_same():
    preset = PRESETS["vendor-review"]
    assert parse_team("\ufeff" + preset.replace("\n", "\r\n")) == parse_team(preset)


VALUES = ["1", '""', "[]", "{}", "[1]", '["Judge"]', "true", "[[]]", "{ a = 1 }", "2020-01-01", '"Legal"']


@given(st.sampled_from([DEBATE, *PRESETS.values()]), st.data())
def test_any_value_for_any_key_gives_a_team_or_a_refusal(definition, data):
    key = data.draw(st.sampled_from(list(re.finditer(r"^\w+ = (.*)$", definition, re.M))))
    changed = definition[: key.start(1)] + data.draw(st.sampled_from(VALUES)) + definition[key.end(1) :]
    with contextlib.suppress(FaultyTeam):
        assert mermaid(parse_team(changed)).startswith("flowchart")


def test_the_graph_shows_links_and_the_path_taken_and_keeps_names_as_text():
    graph = mermaid(team("A", 'B"] --> x', "C", shape="star"), path=["A", "C", "A"])
    assert 'agent2["B#34;#93; #45;#45;#62; x"]' in graph
    assert "agent1 -.->|consults| agent3" in graph
    assert "class agent1,agent3 taken" in graph and "linkStyle 1 " in graph
