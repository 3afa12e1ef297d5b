import pytest

from mediadialog.corpus.records import SPLITS
from mediadialog.discourse.config import RoleChangeConfig
from mediadialog.discourse.role_change import detect_role_change
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

COMPUTE = ComputeConfig()


def test_role_change_is_learned_from_speakers_where_words_say_nothing(models, tmp_path):
    """Hosts say one sentence and guests five, all alike."""
    episodes = {
        split: [dialog(f"{split}{n}", ["So it is.", " ".join(["So it is."] * 5)] * 6) for n in range(12)]
        for split in SPLITS
    }

    def f1(speakers):
        config = RoleChangeConfig(
            base=models.bert, speakers=speakers, frozen_layers=0, max_tokens=32, epochs=4, learning_rate=0.003
        )
        scores = detect_role_change(episodes, config, COMPUTE, checkpoints=tmp_path)["scores"]
        assert scores["always_change"]["accuracy"].value == pytest.approx(11 / 35)
        return scores["model"]["macro_f1"].value

    assert f1(True) > f1(False) + 0.15
