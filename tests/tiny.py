"""Tiny models with random weights, and workspaces that use them."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import mediadialog
from mediadialog.corpus.records import Episode, Turn
from mediadialog.parameters import load_parameters
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import scripts_folder

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data" / "sample"


class Models(NamedTuple):
    gpt2: str
    llama: str
    neo: str
    bert: str
    modernbert: str


def make_models(folder, texts):
    import tokenizers
    import torch
    import transformers as hf

    torch.manual_seed(0)
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        texts, 1500, show_progress=False, special_tokens=["<|endoftext|>", "[CLS]", "[SEP]", "[PAD]"]
    )
    tokenizer = hf.PreTrainedTokenizerFast(
        tokenizer_object=bpe._tokenizer,
        eos_token="<|endoftext|>",
        bos_token="<|endoftext|>",
        cls_token="[CLS]",
        sep_token="[SEP]",
        pad_token="[PAD]",
    )
    shape = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "max_position_embeddings": 1024,
        "bos_token_id": 0,
        "eos_token_id": 0,
    }
    shape |= {"num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.1}
    networks = {
        "gpt2": hf.GPT2LMHeadModel(hf.GPT2Config(**shape)),
        "llama": hf.LlamaForCausalLM(hf.LlamaConfig(**shape, num_key_value_heads=2, intermediate_size=64)),
        "neo": hf.GPTNeoForCausalLM(hf.GPTNeoConfig(**shape, attention_types=[[["global", "local"], 1]])),
        "bert": hf.BertModel(hf.BertConfig(**shape, intermediate_size=64)),
        "modernbert": hf.ModernBertModel(
            hf.ModernBertConfig(
                **shape, intermediate_size=64, local_attention=16, pad_token_id=3, cls_token_id=1, sep_token_id=2
            )
        ),
    }
    for name, network in networks.items():
        network.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return Models(*(str(folder / name) for name in Models._fields))


def tiny_settings(models):
    return [
        *(f"{rows}_defaults.base={models.gpt2}" for rows in ("generator", "linker", "cross_domain")),
        *(f"{rows}_defaults.base={models.bert}" for rows in ("classifier", "role_change")),
        "classifier_defaults.frozen_layers=0",
        "classifier_defaults.learning_rate=0.002",
        "classifier_defaults.epochs=1",
        "role_change_defaults.most_examples=400",
        "generator_defaults.learning_rate=0.01",
        "generator_defaults.tokens_per_step=1024",
        "generator_defaults.epochs=2",
        "linker_defaults.layers=1",
        "linker_defaults.width=32",
        "linker_defaults.epochs=1",
        "linker_defaults.sample=2",
        "evaluation.max_new_tokens=16",
        "evaluation.generated_dialogs=2",
        "evaluation.control_sets=2",
    ]


def make_workspace(folder, models, *settings, **options):
    fewer_rows = ["generators.plain.learning_rate=0.01", "generators.speaker=null", "generators.grounded.speakers=true"]
    rows = [] if "preset" in options else fewer_rows
    return mediadialog.init(folder, settings=[*tiny_settings(models), *rows, *settings], **options)


def copy_workspace(source, target):
    mediadialog.attach(workspace=shutil.copytree(source, target, symlinks=True))
    return Path(target)


def set_parameters(workspace, *assignments):
    from ruamel.yaml import YAML

    from mediadialog.workspace.editing import parse_assignment, set_parameter

    parameters = YAML().load(workspace / "params.yaml")
    for assignment in assignments:
        set_parameter(parameters, *parse_assignment(assignment))
    YAML().dump(parameters, workspace / "params.yaml")


def command(program, *arguments, status=0, **options):
    """By its full path, so the environment is never activated."""
    done = subprocess.run([scripts_folder() / program, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, f"{done.stdout[-3000:]}\n{done.stderr[-5000:]}"
    return done


def cli(*arguments, **options):
    return command("mediadialog", *arguments, **options)


def git(*arguments, cwd):
    subprocess.run(
        ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments], cwd=cwd, check=True
    )


def repro(workspace, *arguments, **options):
    """The stages that `dvc repro` ran."""
    return set(
        re.findall(r"Running stage '(.*)'", command("dvc", "repro", *arguments, cwd=workspace, **options).stdout)
    )


def metrics(workspace):
    return json.loads((workspace / "reports" / "metrics.json").read_text())


def scope_of(workspace):
    return load_parameters(Workspace(workspace)).for_judging(Workspace(workspace))


def dialog(name, texts, *, host="Ann Lee", **heading):
    turns = [
        Turn(*((host, "host") if index % 2 == 0 else ("Bo Park", "guest")), text) for index, text in enumerate(texts)
    ]
    return Episode(id=name, turns=turns, **heading)
