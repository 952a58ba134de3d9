"""Lists what scripts may rely on. At a release: `python -m tests.releases.surface > VERSION-surface.txt`."""

import inspect

import typer

from core import cli, guardrails, teams
from core.export import csv
from core.schemas.report import Report
from core.settings import Settings
from core.workflow import team_api
from tests.reports import sample_report, site_report
from tests.tied_reports import sample_draft


def surface():
    """Each thing, with the names that it has. A CSV column keeps its place too."""
    found = {"settings": list(Settings.model_fields)}
    for model in (Report, teams.Team):
        schema = model.model_json_schema(mode="serialization")
        for name, part in (schema["$defs"] | {model.__name__: schema}).items():
            found[f"fields of {name}"] = list(part.get("properties", ()))
    for module in (guardrails, teams, team_api):
        found[module.__name__] = list(module.__all__)
    found["run_team"] = list(inspect.signature(team_api.run_team).parameters)
    for name, content in _csv_files().items():
        header = content.decode("utf-8-sig").splitlines()[0].split(",")
        found[f"{name}.csv"] = [f"{place}.{column.replace(' ', '_')}" for place, column in enumerate(header)]
    return found | dict(_commands("footnote", typer.main.get_command(cli.app)))


def _csv_files():
    report = sample_report()
    return {
        "metrics": csv.metrics_csv(report),
        "claims": csv.claims_csv(report),
        "sources": csv.sources_csv(report),
        "table": csv.table_csv(site_report()),
        "draft": csv.draft_csv(sample_draft()),
    }


def _commands(name, command):
    yield name, [flag for option in command.params for flag in option.opts if flag.startswith("-")]
    for word, under in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", under)


if __name__ == "__main__":
    for thing, names in surface().items():
        print(f"{thing}: {' '.join(names)}".strip())
