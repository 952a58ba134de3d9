import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]


@pytest.mark.parametrize(("file", "more"), [("requirements.txt", []), ("requirements-dev.txt", EXTRAS)])
def test_pins_satisfy_pyproject(file, more):
    lines = [line.split(";")[0].strip() for line in (ROOT / file).read_text().splitlines() if line[0] != "#"]
    pins = [line.split("==") for line in lines]
    unmet = [
        str(wanted)
        for wanted in map(Requirement, PROJECT["dependencies"] + more)
        if wanted.name != PROJECT["name"]
        and not any(name == canonicalize_name(wanted.name) and pin in wanted.specifier for name, pin in pins)
    ]
    assert not unmet, "Run `make requirements`."
