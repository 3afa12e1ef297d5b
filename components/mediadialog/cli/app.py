"""The commands. Each imports its library only when called, so that help is instant."""

import typer

from mediadialog.cli import analyze, check, convert, label, link, models, pipeline, serve

app = typer.Typer(
    help="Study and model interviews.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    *(convert.convert, check.check, label.label, analyze.analyze, link.link),
    *(pipeline.init, pipeline.attach, pipeline.run, pipeline.schedule, pipeline.example),
    *(models.suggest, models.export, serve.serve),
):
    app.command()(command)
app.command(hidden=True)(pipeline.stage)
