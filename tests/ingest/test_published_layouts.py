"""What publishers and meeting software put round the talk, and documents that only look like talk."""

import io

import docx
import pytest

from mediadialog import MediaDialogError
from tests.ingest.layouts import STYLES, TALK, wrapped
from tests.ingest.test_formats import said, write
from tests.ingest.test_layouts import PLAIN, ROLES, read
from tests.tiny import cli

TEXTS = [text for _, text in TALK]


def table(header, form):
    return "\n".join([header, *(form.format(n=n, name=name, text=text) for n, (name, text) in enumerate(TALK, 1))])


@pytest.mark.parametrize("number", ["{n}", "L{n}", "00:0{n}"])
def test_a_column_of_numbers_is_not_the_speech(number):
    text = table("Line,Speaker,Their words,Theme", number + ',{name},"{text}",cost of repairs')
    assert said(read(text, "a.csv")) == TALK
    assert "speech in 'Their words'" in cli("convert", write("a.csv", text), "--explain").stdout


@pytest.mark.parametrize("rest", ["x,y", '"{text}",see page {n} again'])
def test_a_table_whose_speech_is_not_evident_is_refused(rest):
    text = table("Line,Speaker,Quote,Memo", "{n},{name}," + rest)
    with pytest.raises(MediaDialogError, match=r"'Line' holds numbers.*--text-column.*Quote, Memo"):
        read(text, "a.csv")
    assert read(text, "a.csv", text_column="Line")[1]["text"] == "2"


def test_answers_may_be_numbers():
    assert read("speaker,text\nAnn,Age?\nBo,41\nAnn,Since?\nBo,1990", "a.csv")[3]["text"] == "1990"


@pytest.mark.parametrize(
    "text",
    [
        "Symptom: The pump stops after an hour.\nRemedy: Clean the filter and start it again.\n" * 4,
        "The bridge was shut on Monday.\nGallery: How the tunnel was dug.\nIt will open in the autumn.",
    ],
)
def test_a_document_that_is_no_conversation_is_doubted(text):
    with pytest.raises(MediaDialogError, match="was not understood"):
        read(text)


@pytest.mark.parametrize(
    "pair",
    [
        "Ann: Tell me about the bridge.\nBo: We shut it in the spring, for the rust.\n",
        "Ann Lee: Die Brücke ist gesperrt.\nBo Park: Seit dem Frühjahr, wegen Rost.\n",
    ],
)
def test_talk_without_questions_is_not_doubted(pair):
    assert len(read(pair * 4)) == 8


def test_a_debate_with_seats_parties_offices_and_columns():
    labels = ["Ann Lee (Hull East) (Ind)", "The Minister of State for Roads and Bridges (Bo Park)"]
    rows = [f"{label}\n{text}" for label, text in zip(labels + ["Ann Lee", "Bo Park"] * 2, TEXTS, strict=True)]
    turns = read("\n".join(["Bridge Repairs", "Debated on Thursday 4 March 2021", *rows[:3], "Column 88WH", *rows[3:]]))
    assert said(turns) == TALK
    assert turns[0]["date"] == "2021-03-04"


def test_bold_names_with_jobs_and_a_closing_list():
    jobs = {"Ann Lee": "Analyst", "Bo Park": "Head of Works"}
    labels = {name: f"<p><b>{name}</b> -- <i>{job}</i></p>" for name, job in jobs.items()}
    body = "".join(f"{labels[name]}<p>{text}</p>" for name, text in TALK)
    assert said(read(f"{body}<h2>Call participants:</h2>{''.join(labels.values())}", "a.html")) == TALK


def test_an_opening_list_of_participants():
    listed = "Company Participants\nBo Park - COO\nCy Fox - CFO\nOther Participants\nAnn Lee - Rivers\n"
    assert said(read(listed + "\n".join(STYLES["own line"](TALK)))) == TALK


@pytest.mark.parametrize("footer", ["River Voices Page {} of 3", "River Voices    Page {}", "Page {} | River Voices"])
def test_a_footer_that_holds_the_page_number(footer):
    rows = wrapped(STYLES["capitals"](TALK))
    for page in (3, 2, 1):
        rows.insert(3 * page, footer.format(page))
    assert said(read("\n".join(rows))) == TALK


def test_a_footer_between_pages_of_numbered_lines():
    rows = [f"{n % 25 + 1}  {row}" for n, row in enumerate(wrapped(STYLES["capitals"](TALK * 3)))]
    rows.insert(25, "Fox and Daughters, Reporters")
    assert said(read("\n".join(rows))) == TALK * 3


@pytest.mark.parametrize(
    "closing",
    [
        "Sound and Text Copyright 2021 Town Radio. All rights reserved.",
        "[The hearing was adjourned at 4:05 p.m.]",
        "This transcript was automatically generated, and may have mistakes.",
        "## Show notes\n- The engineers' report\n- A map of the town",
    ],
)
def test_closing_furniture_is_left_out(closing):
    assert said(read(f"{PLAIN}\n{closing}")) == TALK


@pytest.mark.parametrize(
    ("heading", "speech"),
    [
        ("## Resources\n", "We have two painters and one ladder."),
        ("", "(The meeting ended in a row.)"),
        ("", "The plans say copyright 1962, all rights reserved."),
    ],
)
def test_closing_speech_is_kept(heading, speech):
    assert read(f"{PLAIN}\n{heading}{speech}")[-1]["text"] == f"{TEXTS[-1]} {speech}"


def test_a_page_loses_its_subscription_box():
    assert said(read(f'<pre>{PLAIN}</pre><div class="subscribe-box">Sign up today.</div>', "a.html")) == TALK


def test_a_speaker_in_the_identifier_of_a_cue():
    cues = [f'{n} "{name}" (77)\n00:0{n}.000 --> 00:0{n + 1}.000\n{text}' for n, (name, text) in enumerate(TALK)]
    assert said(read("\n\n".join(["WEBVTT", *cues]), "a.vtt")) == TALK


@pytest.mark.parametrize(
    ("title", "date"), [("Bridge talk - 2021/03/04 09:00 GMT", "2021-03-04"), ("example.org/2021/03/04/bridge", None)]
)
def test_a_date_with_slashes_in_the_title(title, date):
    assert read(f"{title}\n{PLAIN}")[0].get("date") == date


def magazine(name, texts):
    if name != "a.docx":
        forms = ("<p><b>{}</b></p>", "<p>{}</p>") if name == "a.html" else ("**{}**\n\n", "{}\n\n")
        return "".join(forms[n % 2].format(text) for n, text in enumerate(texts))
    document, stream = docx.Document(), io.BytesIO()
    for n, text in enumerate(texts):
        document.add_paragraph().add_run(text).bold = not n % 2
    document.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.html", "a.docx", "a.md"])
def test_questions_in_bold_are_an_interview_if_someone_answers(name):
    texts = [f"{text} I am sure of it." if n % 2 else text for n, text in enumerate(TEXTS)]
    turns = read(magazine(name, texts), name)
    assert [(turn["role"], turn["text"]) for turn in turns] == list(zip(ROLES, texts, strict=True))
    with pytest.raises(MediaDialogError, match="names no speakers"):
        read(magazine(name, ["What is rust?", "It is an oxide of iron."] * 3), name)
