import re
import textwrap

from mediadialog.generation import generator
from mediadialog.generation.config import DecodingConfig, GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import ROOT


def test_the_network_in_the_architecture_page_learns_and_writes(models, sample, tmp_path, monkeypatch):
    page, recipe = (ROOT / "docs/architecture.md").read_text(), {}
    exec(textwrap.dedent(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]), recipe)
    monkeypatch.setitem(generator.NETWORKS, "bigram", recipe["Bigram"])
    config = GeneratorConfig(links="none", base=models.gpt2, width=32, learning_rate=0.02)
    dialogs = make_dialogs(sample[:3], {}, config)
    fitted, fit = fit_generator(
        dialogs, dialogs, config.model_copy(update={"model": "bigram"}), ComputeConfig(), checkpoints=tmp_path
    )
    assert fit["curve"][1]["dev_loss"] < fit["curve"][0]["dev_loss"]
    replies = fitted.write(fitted.encoder.encode(dialogs[:1]), DecodingConfig(max_new_tokens=4), ComputeConfig())
    assert len(replies) == len(dialogs[0].targets)
