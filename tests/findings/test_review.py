from pathlib import Path

import pytest

from mediadialog import analyze
from mediadialog.discourse.labeller import Labeller
from mediadialog.findings.review import moments_among
from mediadialog.findings.typical import typical_figures
from mediadialog.reporting.timeline_plot import speaker_lanes

CAPTIONS = """WEBVTT

00:00:00.000 --> 00:00:02.000
<v Host>Welcome to the programme.

00:01:00.000 --> 00:01:03.000
<v Host>Why did the <b>bridge</b> close? And when will it open again?

00:01:05.000 --> 00:01:15.000
<v Roy>It was not safe &lt;script&gt;x&lt;/script&gt; and I think that it will open in May.
"""


def question(turn, *, polar=False, answered="yes", followed_up=False, marks=1, words=20):
    found = {"polar": polar, "answered": answered, "followed_up": followed_up, "answer_words": words}
    return {"turn": turn, "marks": [{}] * marks, **found}


def test_moments_on_a_worked_case():
    moments = moments_among(
        [
            question(0, polar=True, answered="partly", words=90),
            question(2, polar=True, answered="no", followed_up=True),
            question(4, polar=True, answered="no", words=1),
            question(6, marks=2),
            question(8, polar=True),
            question(10, polar=True, answered=None, followed_up=None, words=None),
        ]
    )
    assert (moments["let_go"], moments["pressed"]) == ([4, 0], [2])
    assert (moments["closed_runs"], moments["several"]) == ([[0, 2, 4]], [6])
    assert (moments["longest_answers"][0], moments["shortest_answers"][0]) == (0, 4)
    assert not set(moments["longest_answers"]) & set(moments["shortest_answers"])


def test_each_question_is_marked_in_its_turn_and_linked_by_its_time():
    Path("a.vtt").write_text(CAPTIONS)
    analysis = analyze("a.vtt", "a.html")
    page, (asked,) = Path("a.html").read_text(), analysis.questions["id"]
    assert "<mark>Why did the bridge close?</mark>" in page
    assert "<mark>And when will it open again?</mark>" in page
    assert f'href="#{asked}">0:00</a>' in page
    assert f'id="{asked}"' in page
    assert "<script" not in page
    assert all(text in page for text in ("Podcast", "real exchanges", analysis.labeller["version"]))


def test_typical_figures_were_measured_with_the_shipped_labeller():
    assert typical_figures()["labeller"] == Labeller().card.version


def test_silence_is_not_talk():
    Path("a.vtt").write_text(CAPTIONS)
    speakers = analyze("a.vtt", types=False).interview["speakers"]
    assert {row["speaker"]: row["seconds"] for row in speakers} == {"Host": 5, "Roy": 10}


@pytest.mark.parametrize("guests", [9, 15])
def test_the_timeline_has_the_host_and_every_speaker_of_a_crowd(guests):
    names = [f"{letter}o" for letter in "BCDFGHJKLMPRSTV"[:guests]]
    rows = [f"{name},guest,{'word ' * 40}\nAnn,host,Why?" for name in names[:1]] + [
        f"{name},guest,{'word ' * 40}" for name in names[1:]
    ]
    Path("a.csv").write_text("\n".join(["speaker,role,text", *rows]))
    analysis = analyze("a.csv", types=False)
    lanes = speaker_lanes(analysis.interview)
    assert set(lanes) == {"Ann", *names}
    assert (next(iter(lanes.values())), len(set(lanes.values()))) == ("Ann", 10)
    assert ("7 others" in analysis.plots()["timeline"].svg) == (guests == 15)
