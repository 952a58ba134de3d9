"""The `footnote` command. Each command imports what it needs when it runs, so all of them start quickly."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from core.commands.terminal import note, show
from core.schemas.errors import FootnoteError

app = typer.Typer(
    help="Research reports in which every claim opens its passage and every figure is checked.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
team = typer.Typer(help="Look at agent teams.", no_args_is_help=True)
app.add_typer(team, name="team")

Files = Annotated[list[Path] | None, typer.Option("--file", "-f", help="One or more source files.")]
MoreFiles = Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="more files")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.callback()
def _start(context: typer.Context) -> None:
    from core.settings import unknown_names

    # These two open the process's service, which says it in their log.
    if context.invoked_subcommand not in ("serve", "worker"):
        for warning in unknown_names():
            note(f"Warning: {warning}")


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Where to listen.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8501")] = None,
) -> None:
    """Run the app."""
    from core.commands import processes

    processes.serve(host, port)


@app.command()
def worker() -> None:
    """Take runs from the queue until interrupted."""
    from core.commands import processes

    processes.work()


@app.command()
def ask(
    question: Annotated[str, typer.Argument(show_default=False)] = "",
    more_files: MoreFiles = None,
    files: Files = None,
    depth: Literal["quick", "standard", "deep"] = "standard",
    focus: Annotated[
        list[str] | None, typer.Option(help="An area to concentrate on. May be repeated.")
    ] = None,
    no_web: Annotated[bool, typer.Option("--no-web", help="Use only the files.")] = False,
    team: Annotated[str | None, typer.Option(help="A preset's name, or a TOML file.")] = None,
    recency: Annotated[
        Literal["day", "week", "month", "year"] | None, typer.Option(help="Newest pages only.")
    ] = None,
    domain: Annotated[list[str] | None, typer.Option(help="Search only here. May be repeated.")] = None,
    exclude_domain: Annotated[
        list[str] | None, typer.Option(help="Never search here. May be repeated.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore cached searches and pages.")] = False,
    house_style: Annotated[str, typer.Option(help="Guidelines for the writer.", show_default=False)] = "",
    conversation: Annotated[str | None, typer.Option(help="Ask a follow-up in this conversation.")] = None,
    resume: Annotated[str | None, typer.Option(help="Go on with this run, instead of asking.")] = None,
    as_json: Json = False,
) -> None:
    """Research a question and print a cited, checked report."""
    from core.commands import inputs, research
    from core.schemas.query import Query, SearchFilters

    files = _all_files(files, more_files)
    if resume:
        if question:
            raise typer.BadParameter("Give a question or --resume, not both.")
        raise typer.Exit(research.resume(resume, as_json))
    query = Query(
        text=question,
        depth=depth,
        focus=tuple(focus or ()),
        web=not no_web,
        filters=SearchFilters(
            recency=recency, include_domains=tuple(domain or ()), exclude_domains=tuple(exclude_domain or ())
        ),
        fresh=fresh,
        team=inputs.team_definition(team) if team else None,
        house_style=house_style,
    )
    raise typer.Exit(research.ask(query, inputs.uploads(files), conversation, as_json))


@app.command()
def check(
    draft: Annotated[Path, typer.Argument(help="A draft, or a .jsonl file of {claim, evidence} lines.")],
    more_files: MoreFiles = None,
    files: Files = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Check by code alone.")] = False,
    csv: Annotated[Path | None, typer.Option(help="Also write a draft's claims to this CSV file.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Also write the draft with comments to this .docx file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check each claim of a draft against its sources."""
    from core.commands import checks

    files = _all_files(files, more_files)
    if draft.suffix.lower() not in (".jsonl", ".ndjson"):
        checks.check_draft(draft, files, use_model=not no_model, csv=csv, out=out, as_json=as_json)
    elif files or csv or out:
        raise typer.BadParameter("--file, --csv and --out go with a draft. Pairs bring their own evidence.")
    else:
        checks.check_pairs(draft, use_model=not no_model, as_json=as_json)


@app.command()
def spread(
    more_files: MoreFiles = None,
    files: Files = None,
    xlsx: Annotated[Path | None, typer.Option(help="Also write an Excel workbook to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Set out filings' statements by period, with the standard measures. Uses no model."""
    from core.commands import spread

    spread.spread(_all_files(files, more_files), xlsx, as_json)


@app.command()
def diff(
    old: Path,
    new: Path,
    hide_rolled: Annotated[
        bool, typer.Option("--hide-rolled", help="Leave out changes of dates and figures alone.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the sentences added, removed and changed between two files. Uses no model."""
    from core.commands import diff

    diff.diff(old, new, hide_rolled, as_json)


@app.command()
def grid(
    more_files: MoreFiles = None,
    files: Files = None,
    question: Annotated[list[str] | None, typer.Option(help="A column. May be repeated.")] = None,
    by_company: Annotated[bool, typer.Option("--by-company", help="A row for each company.")] = False,
    xlsx: Annotated[Path | None, typer.Option(help="Also write an Excel workbook to this file.")] = None,
    resume: Annotated[str | None, typer.Option(help="Fill the cells that this run left.")] = None,
    as_json: Json = False,
) -> None:
    """Ask the same questions of each file, and print a short checked answer for each."""
    from core.commands import grid, research

    files = _all_files(files, more_files)
    if resume and (files or question):
        raise typer.BadParameter("Give files and questions, or --resume, not both.")
    run = research.resumed(resume) if resume else grid.ask(files, question or (), by_company, xlsx)
    raise typer.Exit(grid.conclude(run, xlsx, as_json))


@app.command()
def read(file_or_url: str, as_json: Json = False) -> None:
    """Show a file or page as Footnote reads it."""
    from core.commands import reading

    reading.read(file_or_url, as_json)


@app.command()
def find(
    question: str,
    more_files: MoreFiles = None,
    files: Files = None,
    top: Annotated[int, typer.Option(min=1, help="How many passages.")] = 5,
    as_json: Json = False,
) -> None:
    """Find the passages that best answer a question, with no language model."""
    from core.commands import reading

    reading.find(question, _all_files(files, more_files), top, as_json)


@app.command()
def doctor(as_json: Json = False) -> None:
    """Try the model, search, database, browser and memory, and say what to fix."""
    from core.commands import doctor

    raise typer.Exit(doctor.run(as_json))


@app.command()
def mcp(
    folders: Annotated[
        list[Path] | None, typer.Argument(help="The only folders that it may read.", show_default="this one")
    ] = None,
) -> None:
    """Serve ask, check, find, spread and diff to an assistant, on standard input and output."""
    from core.commands import mcp_server

    mcp_server.serve(folders or ())


@team.command("show")
def show_team(name_or_file: str, _json: Annotated[bool, typer.Option("--json", hidden=True)] = False) -> None:
    """Print a team as a Mermaid graph."""
    from core.commands import inputs
    from core.teams import mermaid, parse_team

    show(mermaid(parse_team(inputs.team_definition(name_or_file))))


def _all_files(files: list[Path] | None, more: list[Path] | None) -> list[Path]:
    """A shell turns `--file *.pdf` into one option, and arguments after it."""
    if more and not files:
        raise typer.BadParameter(
            f'"{more[0]}" is one argument too many. Put a question in quotes, and --file before files.'
        )
    return [*(files or ()), *(more or ())]


def main() -> None:
    try:
        app(prog_name="footnote")
    except FootnoteError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except Exception as error:
        if os.environ.get("FOOTNOTE_TRACEBACK"):
            raise
        from core.settings import load_settings
        from core.store.redaction import Redactor

        cause = Redactor.of(load_settings())(f"{type(error).__name__}: {error}").partition("\n")[0]
        note(f"Error: something unexpected went wrong ({cause}). Set FOOTNOTE_TRACEBACK=1 to see where.")
        sys.exit(1)


if __name__ == "__main__":
    main()
