"""How stages and commands grow with the corpus."""

from functools import partial

from benchmarks.harness import Timing, command, timed

_STAGES = ("parse", "validate", "split", "index", "retrieve", "label", "analyze", "drift")


def _encoding(inputs, workspace):
    from benchmarks.training import encode, training_config
    from mediadialog.corpus.store import read_episodes

    config = training_config(inputs, "dialog")
    encode(config, [])
    with timed() as result:
        encode(config, read_episodes(workspace / "data" / "split", split="train"))
    return result


def stages(inputs):
    workspaces = {f"{scale:.0%} of full size": inputs.workspace(scale) for scale in inputs.scales}

    def on_each(*arguments):
        return {size: partial(command, "mediadialog", *arguments, cwd=folder) for size, folder in workspaces.items()}

    for stage in _STAGES:
        if stage == "label":
            for train in on_each("stage", "train-classifier", "default").values():
                train()
        yield Timing(f"`{stage}`", on_each("stage", stage))
    yield Timing(
        "`train`, up to its first step", {size: partial(_encoding, inputs, w) for size, w in workspaces.items()}
    )
    for name, *options in (("convert", "-o", "turns.jsonl"), ("check",), ("analyze", "--no-types")):
        yield Timing(f"`mediadialog {name}`", on_each(name, "data/raw/transcripts/transcripts", *options))
