"""Each command, Python function and endpoint on a small and a large input, and the flow against `dvc repro`."""

import json
import os
import re
import time
from contextlib import contextmanager, suppress
from functools import partial

from benchmarks.harness import Comparison, Timing, command, isolated, median_of, timed
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.processes import child_process, free_port, scripts_folder

_ONE_MODEL = [
    "--set=classifiers.small=null",
    "--set=generators={grounded: {links: retrieved, labels: labelled, requests: true, epochs: 1}}",
    "--set=linkers={}",
    "--set=role_change={}",
]
_SIZES = ("small", "large")


def _import_time(_ours, log):
    microseconds = sum(map(int, re.findall(r"import time: +(\d+)", log)))
    return f"{microseconds / 1e6:.1f} s of `dvc repro` is imports"


def flow(inputs):
    def compare(title, name, *target, options=None):
        ours, theirs = (inputs.scratch / f"{name}-{runner}" for runner in ("flow", "dvc"))
        for folder in (ours, theirs) if options else ():
            inputs.new_workspace(folder.name, *options)
        logging_imports = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        return Comparison(
            f"`mediadialog run`, {title}",
            "s",
            partial(command, "mediadialog", "run", *target, cwd=ours),
            {"`dvc repro`": partial(command, "dvc", "repro", *target, cwd=theirs, env=logging_imports)},
            _import_time,
        )

    scale = min(inputs.scales)
    yield compare("the sample with one generator", "small", options=_ONE_MODEL)
    yield compare("nothing to do", "small")
    yield compare(f"up to `retrieve` at {scale:.0%} of full size", "large", "retrieve", options=inputs.sources(scale))


def _write_files(inputs, folder):
    """Small: the median interview and ten exchanges. Large: the longest episode and 300."""
    from benchmarks.labelling import host_turns

    episodes, exchanges = inputs.episodes(), host_turns(inputs)
    interviews = sorted((e for e in episodes if e.two_party), key=lambda episode: len(episode.turns))
    longest = max(episodes, key=lambda episode: sum(len(turn.text) for turn in episode.turns))
    folder.mkdir(exist_ok=True)
    for size, episode, count in zip(_SIZES, (interviews[len(interviews) // 2], longest), (10, 300), strict=True):
        (folder / f"{size}.txt").write_text("\n".join(f"{turn.speaker}: {turn.text}" for turn in episode.turns))
        rows = (json.dumps(exchange._asdict()) for exchange in exchanges[:count])
        (folder / f"{size}.jsonl").write_text("\n".join(rows))


def _function(workspace, name, path, options):
    """The second call, when the libraries and models are loaded."""
    import mediadialog

    os.chdir(workspace)
    call = partial(getattr(mediadialog, name), path, **options)
    call()
    with timed() as result:
        call()
    return result


def interfaces(inputs):
    workspace, files = inputs.scratch / "small-dvc", inputs.scratch / "files"
    if not (workspace / "reports" / "index.html").exists():
        command("dvc", "repro", cwd=inputs.new_workspace(workspace.name, *_ONE_MODEL))
    isolated(partial(_write_files, inputs, files))
    run = partial(command, "mediadialog", cwd=workspace)

    for folder in ("new", "exported"):
        remove(inputs.scratch / folder)
    for name, side in {
        "--help": partial(median_of, 5, partial(run, "--help")),
        "init": partial(run, "init", inputs.scratch / "new"),
        "example": partial(run, "example"),
        "export": partial(run, "export", inputs.scratch / "exported"),
    }.items():
        yield Timing(f"`mediadialog {name}`", {"small": side, "large": None})

    for name, flags, options in (
        ("convert", [], {}),
        ("check", [], {}),
        ("analyze", ["--no-types"], {"types": False}),
        ("analyze", [], {}),
        ("label", [], {}),
        ("suggest", [], {}),
    ):
        paths = {size: files / f"{size}.{'jsonl' if name == 'label' else 'txt'}" for size in _SIZES}
        commands = {size: partial(run, name, *flags, path) for size, path in paths.items()}
        yield Timing(f"`mediadialog {' '.join([name, *flags])}`", commands)
        calls = {size: partial(_function, workspace, name, path, options) for size, path in paths.items()}
        yield Timing(f"`{name}({', '.join(f'{key}={value}' for key, value in options.items())})`", calls)
    yield from _endpoints(workspace, files)


@contextmanager
def _served(workspace):
    import httpx

    port = free_port()
    with (
        child_process([scripts_folder() / "mediadialog", "serve", f"--port={port}"], cwd=workspace) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600) as client,
    ):
        while server.poll() is None:
            with suppress(httpx.TransportError):
                client.get("/")
                break
            time.sleep(0.1)
        yield client, server


def _endpoints(workspace, files):
    """The second request of each kind. Memory is the server's, once it has answered."""
    import psutil

    with _served(workspace) as (client, server):

        def ask(method, path, **options):
            client.request(method, path, **options).raise_for_status()
            with timed() as result:
                result.output = client.request(method, path, **options).raise_for_status()
            result.megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
            return result

        yield Timing("`GET /analyze`", {"small": ask("GET", "/analyze"), "large": None})
        item = ask("GET", "/api/next", params={"task": "training", "judge": "benchmark"})
        yield Timing("`GET /api/next`", {"small": item, "large": None})
        judgement = {"item": item.output.json()["item"], "judge": "benchmark", "answers": {"polar": True}}
        yield Timing("`POST /api/judgements`", {"small": ask("POST", "/api/judgements", json=judgement), "large": None})
        for path in ("/api/analyze", "/api/suggest"):
            sizes = {size: ask("POST", path, content=(files / f"{size}.txt").read_bytes()) for size in _SIZES}
            yield Timing(f"`POST {path}`", sizes)
