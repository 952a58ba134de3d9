import os
from pathlib import Path

import pytest

from core.commands import inputs
from core.schemas.errors import FootnoteError


def test_a_pipe_is_read_only_as_far_as_the_limit(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_MEGABYTES", 0)
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"), os.fdopen(writing, "wb", buffering=0) as never_closed:
        never_closed.write(b"endless")
        with pytest.raises(FootnoteError, match="larger than"):
            inputs.content(Path(f"/dev/fd/{reading}"))


def test_a_definition_given_in_place_of_a_teams_name_is_told_the_presets():
    with pytest.raises(FootnoteError, match="neither a file nor a preset"):
        inputs.team_definition("name = 'mine' " * 40)
