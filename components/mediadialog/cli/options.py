"""Arguments that several commands share."""

import inspect
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from mediadialog.ingest.options import OPTIONS, Option

Transcripts = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip archives.")]
Labeller = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A trained classifier. By default the workspace's, or else `shipped`."),
]
Study = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder that `serve` keeps: its transcripts, corrections and labels."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command that ends in `**options` a flag for each reading option, and passes on those that were set."""
    *own, _ = inspect.signature(command).parameters.values()
    options = [option for option in OPTIONS if all(option.about.flag != f"--{mine.name}" for mine in own)]

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {option.name: value for option in options if (value := arguments.pop(option.name))}
        command(**arguments, **{key: list(map(str, v)) if isinstance(v, list) else v for key, v in given.items()})

    parameters = [*own, *map(_parameter, options)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(option: Option) -> inspect.Parameter:
    kind, (text, metavar, flag) = option.kind, option.about
    if get_origin(kind) is Sequence:
        (item,) = get_args(kind)
        # Typer takes a list of choices only as an enumeration.
        item = StrEnum(option.name, get_args(item)) if get_origin(item) is Literal else item
        kind, text = list[item] | None, f"{text} May be repeated."  # type: ignore[valid-type]
    elif Path in get_args(kind):
        kind = Path | None
    described = typer.Option(flag or f"--{option.name.replace('_', '-')}", metavar=metavar, help=text)
    default = False if kind is bool else None
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, described]
    )
