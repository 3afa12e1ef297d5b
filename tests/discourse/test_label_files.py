from pathlib import Path

import pytest

import mediadialog
from mediadialog.discourse.config import LabelsConfig
from mediadialog.discourse.label_files import label_files_in, outputs_of, read_labels
from mediadialog.discourse.label_splits import label_matrix, require_both_answers, require_every_part, split_labels
from tests.tiny import ROOT


def labels(text):
    Path("labels.csv").write_text(text)
    return read_labels([Path("labels.csv")])


def test_the_seed_labels_say_that_they_are_a_models():
    seeds = read_labels(label_files_in(ROOT / "data" / "seed-labels"))
    assert {who for seed in seeds for answers in seed.answers.values() for who in answers} == {"model"}
    assert outputs_of(seeds) == ["polar", "subjective", "combative"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("history,polar\na,1", "no column for question"),
        ("question,notes\nWhy?,hm", "no column of labels"),
        ("question,polar\nWhy?,partly", "line 2: polar is 'partly'"),
        ("question,answered\nWhy?,maybe", "Use yes, partly or no"),
        ("question,evasive\nA?,yes\nB?,no\nC?,sort of", "line 4: evasive is 'sort of'"),
        ("question,polar\nWhy?,yes\nWhy?,no", "twice"),
        ("question,polar\n" + "".join(f"Q{n}?,yes\n" for n in range(99)), "only 'yes'"),
        ("question,polar\nWhy?,yes", "leave nothing"),
    ],
)
def test_a_bad_label_file_is_explained(text, cause):
    def prepare():
        parts = split_labels(labels(text), LabelsConfig())
        require_every_part(parts)
        require_both_answers(parts, ["polar"])

    with pytest.raises(mediadialog.MediaDialogError, match=cause):
        prepare()


def test_labellers_are_merged_and_a_tie_is_no_label():
    first, second = labels("question,answer,polar,annotator\nA?,,1,x\nA?,No.,1,y\nB?,,1,x\nB?,,0,y")
    assert (first.label("polar"), first.answer, second.label("polar")) == (True, "No.", None)


def test_the_same_words_with_another_reply_or_id_are_another_exchange():
    assert len(labels("question,answer,answered\nWhy?,Money.,yes\nWhy?,No comment.,no")) == 2
    found = labels(f"id,question,polar,coder,stratum\nq{1:014},So?,1,x,a\nq{2:014},So?,0,x,b\nq{1:014},So ...,1,y,")
    assert [(len(entry.answers["polar"]), entry.notes["stratum"]) for entry in found] == [(2, "a"), (1, "b")]


def test_labels_apply_only_where_the_turn_asks_and_has_a_reply():
    found = labels("question,reply,asks,polar,answered\nA?,So.,y,y,Partly\nB?,So.,y,n,no\nC?,,y,y,yes\nD.,So.,n,n,no")
    assert outputs_of(found) == ["asks", "polar", "answered", "unanswered"]
    assert str(label_matrix(found, outputs_of(found)).tolist()).replace(".0", "") == (
        "[[1, 1, 0, 0], [1, 0, 0, 1], [1, 1, nan, nan], [0, nan, nan, nan]]"
    )


def test_the_generators_test_episodes_never_train_a_labeller():
    found = labels("episode,question,polar\n" + "".join(f"{n},Q{n}?,yes\n" for n in range(100)))
    parts = split_labels(found, LabelsConfig(), {str(n) for n in range(30)})
    assert min(int(entry.episode) for split in ("train", "dev") for entry in parts[split]) >= 30
