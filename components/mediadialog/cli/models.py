"""Commands that use a workspace's trained models."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

import mediadialog
from mediadialog.cli.options import AsJson, with_reading_options
from mediadialog.ingest.options import ReadingOptions
from mediadialog.workspace.outputs import to_json
from mediadialog.workspace.progress import note

Model = Annotated[str | None, typer.Option(help="A row of `generators`. By default the best causal one.")]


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
        str | None, typer.Option(help="Use articles from before this day. By default the transcript's, or today.")
    ] = None,
    count: Annotated[int, typer.Option("--count", "-n", help="How many.")] = 5,
    model: Model = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other suggestions.")] = 0,
    **options: Unpack[ReadingOptions],
) -> None:
    """Suggest the host's next questions."""
    kinds = [word for given in kind or () for word in given.split(",")]
    result = mediadialog.suggest(
        path, host=host, kinds=kinds, date=date, count=count, model=model, seed=seed, **options
    )
    suggestions = result["suggestions"]
    if len(suggestions) < count:
        note(
            f"The model {result['model']} wrote {len(suggestions)} distinct, complete questions. "
            "Another --seed may give more."
        )
    if as_json:
        print(to_json(result))
        return
    for number, suggestion in enumerate(suggestions, 1):
        mismatch = "" if suggestion["as_requested"] else "; not as requested"
        print(f"{number}. {suggestion['question']}\n   ({', '.join(suggestion['kinds'])}{mismatch})")
    sources = suggestions[0]["sources"] if suggestions else []
    print(f"\nModel: {result['model']} ({result['protocol']}). Articles given: {len(sources) or 'none'}.")
    for source in sources:
        print(f"- {source['title']} ({source['date']}) {source['url'] or ''}".rstrip())


def export(folder: Annotated[Path, typer.Argument(metavar="DIR")], model: Model = None) -> None:
    """Export a generator for stock Transformers, with a model card."""
    print(mediadialog.export(folder, model=model))
