"""Commands that make and run a workspace."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

import mediadialog
from mediadialog.cli.options import Study
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    preset: Annotated[
        Literal["sample", "interview", "papers", "labeller"],
        typer.Option(help="The bundled fiction, both papers in full or for a CPU, or the labeller's recipe."),
    ] = "sample",
    transcripts: Annotated[list[Path] | None, typer.Option(help="Your transcripts. May be repeated.")] = None,
    articles: Annotated[list[Path] | None, typer.Option(help="Dated articles to ground on. May be repeated.")] = None,
    study: Study = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change params.yaml. May be repeated.")
    ] = None,
) -> None:
    """Make a workspace."""
    print(
        mediadialog.init(
            folder,
            preset=preset,
            transcripts=transcripts or (),
            articles=articles or (),
            study=study,
            settings=settings or (),
        )
    )
    note(f"Next: cd {shlex.quote(str(folder))} && mediadialog run")


def run(stage: Annotated[str | None, typer.Argument(help="Stop after this stage.")] = None) -> None:
    """Run the current workspace's pipeline, as a Prefect flow."""
    outcomes = mediadialog.run(stage)
    ran = [name for name, outcome in outcomes.items() if outcome == "ran"]
    note(f"{len(ran)} stages ran; {len(outcomes) - len(ran)} were up to date.")
    if "report" in outcomes:
        print(f"The report is at {Workspace.find().reports / 'index.html'}")


def schedule() -> None:
    """Serve the scheduled flows, with Prefect's UI."""
    mediadialog.schedule()


def example(
    generator: Annotated[str | None, typer.Argument(help="A row of `generators`. By default, the last.")] = None,
    episode: Annotated[str | None, typer.Option(help="By default, the first training dialog.")] = None,
    number: Annotated[int, typer.Option(help="Which of the dialog's sequences.")] = 1,
) -> None:
    """Print one encoded example, with its segments and loss mask."""
    print(mediadialog.example(generator, episode=episode, number=number))


def stage(name: str, row: Annotated[str | None, typer.Argument()] = None) -> None:
    """Run one stage, stale or not. This is what dvc.yaml calls."""
    from mediadialog.stages.dispatch import run_stage

    workspace = Workspace.find()
    os.chdir(workspace.root)
    run_stage(workspace, name, row)


def attach() -> None:
    """Point the current workspace at this installation, and upgrade it."""
    mediadialog.attach()
