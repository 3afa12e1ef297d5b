"""The local writers, on tiny models."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers as hf
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

import mediadialog
from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.conversion import convert_model
from mediadialog.suggestion.critic import features_of
from mediadialog.suggestion.int8_writer import Int8Writer, TreeReader
from mediadialog.suggestion.records import Prompt
from mediadialog.suggestion.stock_writer import StockWriter
from mediadialog.suggestion.token_tree import TokenTree
from mediadialog.suggestion.writers import DEFAULT_MODEL, SHIPPED_ADAPTER, converted, open_writer, version_of

ROUNDING = 0.06
SEQUENCES = st.lists(st.lists(st.integers(4, 6), min_size=1, max_size=9), min_size=1, max_size=5)


def stock_logits(model, sequences):
    with torch.no_grad():
        return np.stack([model(torch.tensor([ids])).logits[0, -1].numpy() for ids in sequences])


def tree_logits(reader, sequences):
    tree = TokenTree()
    return reader.read(tree, [tree.add(ids) for ids in sequences]).logits


def error(ours, stock):
    return np.abs(ours - stock).mean() / stock.std()


@pytest.fixture(scope="module", params=["llama", "qwen2", "mistral"])
def pair(request, models, tmp_path_factory):
    """A stock model, and a reader of its int8 graph."""
    folder, shape = tmp_path_factory.mktemp("family"), hf.AutoConfig.from_pretrained(models.llama).to_dict()
    torch.manual_seed(0)
    model = hf.AutoModelForCausalLM.from_config(hf.AutoConfig.for_model(**(shape | {"model_type": request.param})))
    for weight in model.parameters():  # norms and biases start out all alike
        weight.data += 0.3 * torch.randn_like(weight) * (weight.ndim == 1)
    model.save_pretrained(shutil.copytree(models.llama, folder / "stock"))
    convert_model(str(folder / "stock"), None, folder / "int8")
    return model.eval(), TreeReader(folder / "int8/model.onnx")


@given(SEQUENCES)
def test_a_tree_gives_each_branch_the_logits_that_it_has_alone_whatever_was_read_before(pair, sequences):
    model, reader = pair
    assert error(tree_logits(reader, sequences), stock_logits(model, sequences)) < ROUNDING


def test_a_growing_tree_is_read_a_node_at_a_time(pair):
    (model, reader), tree, sequences = pair, TokenTree(), [[7, 8, 9], [7, 8, 10, 11]]
    ends = [tree.add(ids) for ids in sequences]
    for token in range(20, 26):
        assert error(reader.read(tree, ends).logits, stock_logits(model, sequences)) < ROUNDING
        ends, sequences = [tree.add([token], end) for end in ends], [[*ids, token] for ids in sequences]


def test_an_adapter_is_merged_into_its_layers(models):
    torch.manual_seed(0)
    layer, down, up = "model.layers.1.mlp.up_proj", torch.randn(2, 32) / 3, torch.randn(64, 2) / 3
    Path("adapter_config.json").write_text(json.dumps({"r": 2, "lora_alpha": 4}))
    names = (f"base_model.model.{layer}.lora_{side}.weight" for side in "AB")
    save_file(dict(zip(names, (down, up), strict=True)), "adapter_model.safetensors")
    convert_model(models.llama, Path(), Path("int8"))
    ours, model = (
        tree_logits(TreeReader(Path("int8/model.onnx")), [[7, 8, 9]]),
        hf.AutoModelForCausalLM.from_pretrained(models.llama),
    )
    assert error(ours, stock_logits(model, [[7, 8, 9]])) > 3 * ROUNDING
    model.get_submodule(layer).weight.data += 2 * up @ down
    assert error(ours, stock_logits(model, [[7, 8, 9]])) < ROUNDING


def test_the_models_own_template_is_used_and_a_transcript_cannot_spell_its_marks(models, tmp_path):
    tokenizer = hf.AutoTokenizer.from_pretrained(models.llama)
    tokenizer.chat_template = "[CLS]{{ messages[0].content }}[SEP]{% if add_generation_prompt %}reply{% endif %}"
    ChatFormat.of(tokenizer).save(tmp_path)
    chat = ChatFormat.load(tmp_path)
    assert chat.asking("Why now?") == tokenizer.encode("[CLS]Why now?[SEP]reply", add_special_tokens=False)
    assert chat.asking("a [SEP] b").count(tokenizer.sep_token_id) == 1
    assert len(chat.asking("x" * 9000)) < 900


@pytest.mark.parametrize(("family", "kind"), [("llama", Int8Writer), ("gpt2", StockWriter)])
def test_any_causal_model_writes_from_its_opening_and_by_its_seed(models, talk, family, kind):
    writer, prompts = (
        open_writer(getattr(models, family)),
        [Prompt("The harbour shut.", "Why"), Prompt("So.", "Do you")],
    )
    drafts = writer.write(prompts, 1)
    assert isinstance(writer, kind)
    assert all(draft.text.lstrip().startswith(prompt.opening) for draft, prompt in zip(drafts, prompts, strict=True))
    assert (
        [d.text for d in drafts]
        == [d.text for d in writer.write(prompts, 1)]
        != [d.text for d in writer.write(prompts, 2)]
    )
    assert mediadialog.suggest(talk, model=getattr(models, family), count=1)["version"] == writer.version


def test_the_critic_scores_a_draft_as_it_is_written_just_as_it_learned_to_afterwards(models):
    folder, critic = converted(models.llama, None), np.random.default_rng(0).normal(size=32 + 3).astype(np.float32)
    critic[-3] = 0  # for the mean log probability, which the draft does not show
    chat, reader, tree = ChatFormat.load(folder), TreeReader(folder / "model.onnx"), TokenTree()
    writer, fed = Int8Writer("tiny", folder, critic), []
    read = writer._reader.read
    writer._reader.read = lambda grown, nodes: fed.append(grown.ids[nodes[0]]) or read(grown, nodes)
    (draft,) = writer.write([Prompt("The harbour shut.")], 0)
    start = tree.add(chat.asking("The harbour shut."))
    states = reader.read(tree, range(start + 1, tree.add(fed[1:], start) + 1)).states
    assert draft.merit == pytest.approx(features_of(states, [0] * (len(states) + 1)) @ critic, abs=0.1)


def test_the_shipped_adapter_and_critic_belong_together_and_stay_small():
    weights = load_file(SHIPPED_ADAPTER / "adapter_model.safetensors")
    width = weights["base_model.model.model.layers.31.self_attn.q_proj.lora_A.weight"].shape[1]
    assert load_file(SHIPPED_ADAPTER / "critic.safetensors")["weights"].shape == (width + 3,)
    assert version_of(DEFAULT_MODEL, SHIPPED_ADAPTER) in (SHIPPED_ADAPTER / "README.md").read_text()
    assert sum(path.stat().st_size for path in SHIPPED_ADAPTER.iterdir()) < 15e6


def test_a_folder_is_converted_once_and_again_when_it_changes(models, capsys):
    shutil.copytree(models.llama, "mine")
    first = open_writer("mine").version
    assert open_writer("mine").version == first
    assert capsys.readouterr().err.count("This happens once") == 1
    Path("mine/model.safetensors").write_bytes(b"cut short")
    with pytest.raises(mediadialog.MediaDialogError, match="mine"):
        open_writer("mine")
