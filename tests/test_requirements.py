import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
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


def imported_by(*places):
    files = [file for place in places for file in ROOT.glob(place)]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names} - {
        "core",
        "tests",
        "benchmarks",
        *sys.stdlib_module_names,
    }


@pytest.mark.parametrize(
    ("places", "extras"),
    [
        (["core/**/*.py", "pages/*.py", "streamlit_app.py"], ["browser", "ocr"]),
        (["tests/**/*.py", "benchmarks/*.py"], ["browser", "ocr", "dev"]),
    ],
)
def test_every_imported_package_is_declared(places, extras):
    lines = PROJECT["dependencies"] + [
        line for extra in extras for line in PROJECT["optional-dependencies"][extra]
    ]
    # Logfire's module comes in a second distribution, which the first requires.
    declared = {canonicalize_name(Requirement(line).name) for line in lines} | {"logfire-sdk"}
    providers = packages_distributions()
    assert not [
        name
        for name in imported_by(*places)
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    ]
