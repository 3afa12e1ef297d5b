"""How transcripts are read: the one list behind the Python arguments, the command line and params.yaml."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict, TypeVar, get_args

from mediadialog.corpus.records import DateOrder, SpeakerKind


class About(NamedTuple):
    """An option's help. `flag` is its spelling on the command line, where that is not its name."""

    help: str
    metavar: str | None = None
    flag: str | None = None


class ReadingOptions(TypedDict, total=False):
    hosts: Annotated[Sequence[str], About("Who hosts, where the labels do not say or are wrong.", "NAME", "--host")]
    speakers: Annotated[Path | str | None, About("A table that corrects names and roles, and adds columns.", "FILE")]
    metadata: Annotated[Path | str | None, About("A table of columns to join to episodes, by file or id.", "FILE")]
    without: Annotated[Sequence[SpeakerKind], About("A kind of speaker whose turns are left out.")]
    date_order: Annotated[DateOrder | None, About("How to read a date such as 01/02/2020.")]
    encoding: Annotated[str | None, About("The encoding of text files, such as utf-8 or cp1251.", "NAME")]
    speaker_column: Annotated[str | None, About("The column or key that names the speaker.", "NAME")]
    text_column: Annotated[str | None, About("The column or key that holds the speech.", "NAME")]
    label_pattern: Annotated[
        str | None, About("A regular expression for a speaker's label, with the name as its first group.", "REGEX")
    ]
    accept_doubted: Annotated[bool, About("Keep files that seem not to have been understood.")]


class Option(NamedTuple):
    name: str
    kind: Any
    about: About


OPTIONS = [Option(name, *get_args(hint)) for name, hint in ReadingOptions.__annotations__.items()]

Function = TypeVar("Function", bound=Callable[..., object])


def documents_options(function: Function) -> Function:
    """Adds the options to a docstring that ends in its `Args`."""
    listed = "".join(f"\n        {option.name}: {option.about.help}" for option in OPTIONS)
    function.__doc__ = f"{(function.__doc__ or '').rstrip()}{listed}\n    "
    return function
