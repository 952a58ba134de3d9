from pathlib import Path

import pytest

from tests.releases.surface import surface

LISTINGS = sorted(Path(__file__).parent.glob("*-surface.txt"))


@pytest.mark.parametrize("listing", LISTINGS, ids=lambda path: path.stem)
def test_no_released_command_option_field_column_setting_or_name_is_gone(listing):
    today = surface()
    for line in listing.read_text(encoding="utf-8").splitlines():
        thing, _, names = line.partition(":")
        assert set(names.split()) <= set(today[thing]), thing
