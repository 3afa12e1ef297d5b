"""Commands that use a generator."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

import typer

import mediadialog
from mediadialog.cli.options import AsJson, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.outputs import to_json
from mediadialog.workspace.progress import note

if TYPE_CHECKING:
    from mediadialog.suggestion.records import Source

_REASONS = {"answer": "Takes up", "unanswered": "Not answered", "notes": "From the notes"}


@with_reading_options
def suggest(
    path: Annotated[Path, typer.Argument(help="The transcript so far, in any format.")],
    as_json: AsJson = False,
    host: Annotated[
        str | None, typer.Option(help="A speaker in the transcript, or a host that the model knows.")
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(help="polar or open, subjective or factual, combative or friendly. May be repeated."),
    ] = None,
    date: Annotated[
        str | None,
        typer.Option(help="The interview's day: later articles are not used. By default the transcript's, or today."),
    ] = None,
    count: Annotated[int, typer.Option("--count", "-n", help="How many.")] = 5,
    model: Annotated[
        str | None,
        typer.Option(help="`served` or a row of a workspace, a name on the hub, or a folder. By default a small one."),
    ] = None,
    notes: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Your research: a file or a folder. May be repeated.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server. Its key is MEDIADIALOG_API_KEY.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other suggestions.")] = 0,
    **options: Unpack[ReadingOptions],
) -> None:
    """Suggest the host's next questions."""
    kinds = [word for given in kind or () for word in given.split(",")]
    result = mediadialog.suggest(
        path,
        host=host,
        kinds=kinds,
        date=date,
        count=count,
        model=model,
        seed=seed,
        notes=notes or (),
        endpoint=endpoint,
        **options,
    )
    suggestions = result["suggestions"]
    if len(suggestions) < count:
        note(f"Questions that passed the checks: {len(suggestions)}. Another --seed may give more.")
    if as_json:
        print(to_json(result))
        return
    for number, suggestion in enumerate(suggestions, 1):
        mismatch = "" if suggestion["as_requested"] else "; not as requested"
        print(f"{number}. {suggestion['question']}\n   ({', '.join(suggestion['kinds'])}{mismatch})")
        if suggestion["takes_up"]:
            print(f'   {_REASONS[suggestion["reason"]]}: "{suggestion["takes_up"]}"')
            for source in suggestion["sources"]:
                print(f"   Source: {_cited(source)}")
    # A workspace's model is given the same articles for every question.
    given = suggestions[0]["sources"] if suggestions and not suggestions[0]["takes_up"] else []
    print(f"\nModel: {result['model']} ({result['protocol']}).{' Articles given:' * bool(given)}")
    for source in given:
        print(f"- {_cited(source)}")


def _cited(source: "Source") -> str:
    return " ".join(filter(None, (source["title"], source["date"] and f"({source['date']})", source["url"])))


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    model: Annotated[str | None, typer.Option(help="A row of `generators`. By default the served one.")] = None,
) -> None:
    """Export a generator for stock Transformers, with a model card."""
    print(mediadialog.export(folder, model=model))
