import datetime
import json
from pathlib import Path

import docx
import pytest

import mediadialog

FACT = "Auditors warned the board of rusting valves in 2019."
QUESTION = "Why was the warning about rusting valves in 2019 ignored?"
FORMS = {
    "plain.txt": f"Things to ask\n\n{FACT}\n",
    "wrapped.txt": FACT.replace(" of ", "\nof "),
    "list.md": f"# Research\n\n1. check the spelling\n2. {FACT.replace('rusting', '**rusting**')}\n* more to come",
    "page.html": f"<html><title>Audit</title><nav>Home</nav><p>{FACT}</p></html>",
    "sheet.csv": f"My research\n\nNote;Link\n{FACT};https://example.org/a\n",
    "summaries.csv": f"Title,Summary,Date\nAudit,{FACT},2019-05-03\n",
    "own headings.csv": f"Title,Text,What I found\nAudit,,{FACT}\n",
    "many rows.csv": "Note\n" + "Trams.\n" * 30 + FACT,
    "headlines.csv": f"Headline\n{FACT}\n",
    "articles.jsonl": json.dumps({"title": "Audit", "date": "3 May 2019", "text": FACT}),
    "earlier.vtt": f"WEBVTT\n\n00:00.000 --> 00:04.000\n<v Cy Dunn>{FACT}\n",
    "earlier.json": json.dumps({"segments": [{"speaker": "Cy", "text": FACT, "start": 0, "end": 4}]}),
}


def sources(talk, writer, notes, question=QUESTION, **options):
    writer.drafts = [("Auditors", question)]
    result = mediadialog.suggest(talk, notes=notes, **options)
    return [source for suggestion in result["suggestions"] for source in suggestion["sources"]]


@pytest.mark.parametrize("name", FORMS)
def test_notes_in_any_form_give_the_passage(talk, writer, name):
    Path(name).write_text(FORMS[name])
    assert [source["passage"] for source in sources(talk, writer, name)] == [FACT]


def test_a_folder_is_read_past_a_bad_file_and_again_when_it_changes(talk, writer, capsys):
    Path("research").mkdir()
    Path("research/broken.docx").write_text("not Word")
    with pytest.raises(mediadialog.MediaDialogError, match=r"No notes were found.*broken\.docx"):
        sources(talk, writer, "research")
    document = docx.Document()
    document.add_paragraph(FACT)
    document.save("research/audit.docx")
    (source,) = sources(talk, writer, "research")
    assert source == {"id": "audit.docx", "title": "audit.docx", "passage": FACT, "date": None, "url": None}
    assert "broken.docx" in capsys.readouterr().err


def test_a_question_that_uses_nothing_of_a_passage_does_not_cite_it(talk, writer):
    Path("notes.txt").write_text(FACT)
    assert not sources(talk, writer, "notes.txt", question="Who will pay to replace the pumps?")


def test_what_has_come_up_or_is_dated_later_is_left_alone(talk, writer, capsys):
    Path("notes.jsonl").write_text(FORMS["articles.jsonl"])
    assert sources(talk, writer, "notes.jsonl", date=datetime.date(2019, 5, 3))[0]["date"] == "2019-05-03"
    assert not sources(talk, writer, "notes.jsonl", date=datetime.date(2019, 5, 2))
    assert "not used: 1." in capsys.readouterr().err
    talk.write_text(f"Ann Lee: {FACT}\nBo Park: They did, and the storm wrecked the pumps.")
    assert not sources(talk, writer, "notes.jsonl")


def test_a_date_that_is_no_day_is_reported(talk, writer, capsys):
    Path("notes.csv").write_text(f"date,note\nlast week,{FACT}\n,Trams are late.")
    assert sources(talk, writer, "notes.csv")[0]["date"] is None
    assert "taken as undated: 1" in capsys.readouterr().err


def test_of_many_articles_only_those_on_the_subject_are_used(talk, writer):
    near = "Auditors warned the water board in 2019 that rusting valves left its pumps open to a storm."
    rows = [
        {"title": f"Opera {n}", "text": f"Auditors praised the board of opera house {n} warmly. " * 25}
        for n in range(30)
    ]
    Path("all.json").write_text(json.dumps([*rows, {"title": "Audit", "text": near, "url": "https://example.org/a"}]))
    assert [source["url"] for source in sources(talk, writer, "all.json")] == ["https://example.org/a"]
    assert not any("opera" in prompt.text for prompt in writer.prompts)
