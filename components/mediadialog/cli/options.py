"""Arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer


class SpeakerKindChoice(StrEnum):
    reporter = "reporter"
    caller = "caller"
    clip = "clip"


Transcripts = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip archives.")]
Hosts = Annotated[
    list[str] | None,
    typer.Option("--host", metavar="NAME", help="Who hosts, where labels do not say. May be repeated."),
]
Speakers = Annotated[Path | None, typer.Option(metavar="CSV", help="Your corrections to names and roles.")]
Without = Annotated[
    list[SpeakerKindChoice] | None, typer.Option(help="Leave out this kind of speaker. May be repeated.")
]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 01/02/2020.")]
Labeller = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A trained classifier. By default the workspace's, or the default one."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
