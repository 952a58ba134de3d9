import pytest

from core.schemas.errors import FootnoteError
from core.schemas.query import Query
from core.teams import PRESETS


def test_saved_teams_follow_the_presets_and_belong_to_their_owner(service):
    preset = PRESETS["market-brief"]
    with pytest.raises(FootnoteError, match="another name"):
        service.save_team("ana", preset)
    assert service.save_team("ana", preset.replace("market-brief", "mine")) == "mine"
    service.delete_team("ben", "mine")
    assert list(service.teams("ana")) == [*PRESETS, "mine"]
    assert service.teams("ben") == PRESETS
    service.delete_team("ana", "mine")
    assert service.teams("ana") == PRESETS


def test_a_faulty_team_is_refused_before_a_run_starts(service):
    with pytest.raises(FootnoteError):
        service.ask("ana", Query(text="Revenue?", team="name = "))
    assert service.history("ana") == ([], 0)
