"""A document reads the same in every style and under any furniture, or is said not to be understood."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediadialog import MediaDialogError, check, convert
from tests.ingest.layouts import FOOTERS, HEADERS, INTERLUDES, STYLES, TALK, pages, pdf, web_page, wrapped
from tests.ingest.test_formats import said, write
from tests.tiny import cli

ROLES = ["host", "guest"] * 3
PLAIN = "\n".join(STYLES["colon"](TALK))


def read(text, name="a.txt", **options):
    return convert(write(name, text), **options)


def cue_file(*cues):
    return "WEBVTT\n\n" + "".join(f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))


@pytest.mark.parametrize("style", STYLES)
@given(
    header=st.sampled_from(HEADERS),
    interlude=st.sampled_from(INTERLUDES),
    place=st.integers(1, 5),
    footer=st.sampled_from(FOOTERS),
    wrap=st.booleans(),
    gap=st.sampled_from(["\n", "\n\n", "\r\n"]),
)
def test_every_style_under_any_furniture(style, header, interlude, place, footer, wrap, gap):
    blocks = STYLES[style](TALK)
    if len(blocks) > 1:
        blocks.insert(place, interlude)
        blocks = wrapped(blocks) if wrap else blocks
    turns = read(header + gap.join([*blocks, footer]))
    assert said(turns) == TALK
    assert [turn["role"] for turn in turns] == ROLES


@pytest.mark.parametrize("style", ["colon", "job, then surname", "full stop", "name and time"])
@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize("page_break", ["\f", "\n"])
def test_printed_pages(style, numbered, page_break):
    printed = pages(STYLES[style](TALK), numbered=numbered)
    assert said(read(page_break.join(map("\n".join, printed)))) == TALK


CONTAINERS = {
    "a.html": web_page(TALK),
    "page": web_page(TALK),
    "a.xml": f"<item><pubDate>2021-03-04</pubDate><title>The bridge</title><text><![CDATA[{PLAIN}]]></text></item>",
    "turns.xml": '<talk date="4 March 2021"><title>The bridge</title>'
    + "".join(f'<u who="{name}">{text}</u>' for name, text in TALK)
    + "</talk>",
    "a.rtf": r"{\rtf1\ansi The bridge\par 4 March 2021\par "
    + "".join(rf"\b {name}:\b0  {text}\par " for name, text in TALK)
    + "}",
    "a.md": f"---\ntitle: The bridge\npublish_date: 2021-03-04\n---\n{PLAIN}",
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_containers_keep_the_words_the_title_and_the_date(name):
    turns = read(CONTAINERS[name], name)
    assert said(turns) == TALK
    assert (turns[0]["title"], turns[0]["date"]) == ("The bridge", "2021-03-04")


@pytest.mark.parametrize("name", [*CONTAINERS, "a.pdf"])
@given(place=st.floats(0, 1), junk=st.binary(max_size=3), lost=st.sampled_from([0, 1, 9, 10**6]))
def test_damage_never_crashes_a_container(name, place, junk, lost):
    content = CONTAINERS[name].encode() if name in CONTAINERS else printed_pdf()
    start = int(place * len(content))
    with suppress(MediaDialogError):
        assert all(turn["text"] for turn in read(content[:start] + junk + content[start + lost :], name))


PIECES = ["Ann Lee", "BO", "Q.", "Mr.", "The", "Host", ":", ";", ",", " - ", "(", ")", "[", "]", "**", "# ", ">> "]
PIECES += ["0:12", "7", "why?", "ends", "Date", " ", "\t", "\n", "\f", "(BEGIN VT)", "(END VT)", "of", "Senator", "."]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_text_crashes_the_layout(text):
    with suppress(MediaDialogError):
        assert all(turn["text"] and turn["speaker"] for turn in read(text, accept_doubted=True))


@cache
def printed_pdf():
    return pdf(pages(STYLES["capitals"](TALK)))


def test_a_pdf_is_read_and_a_scan_is_refused():
    assert said(read(printed_pdf(), "a.pdf")) == TALK
    with pytest.raises(MediaDialogError, match="is a scan"):
        read(pdf([[], []], scanned=True), "a.pdf")


def test_xml_cannot_read_another_file():
    write("secret.txt", "hidden words")
    entity = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{Path("secret.txt").resolve().as_uri()}">]>'
    assert "hidden" not in str(read(f"{entity}<a><text>Ann: Why &x; now?\nBo: No.\nAnn: Oh.</text></a>", "a.xml"))


WORDS = [(index % 2, word) for index, (_, text) in enumerate(TALK) for word in text.split()]
SERVICES = {
    "amazon": {
        "results": {
            "items": [
                {
                    "type": "pronunciation",
                    "alternatives": [{"content": word}],
                    "start_time": str(n),
                    "end_time": str(n + 1),
                }
                for n, (_, word) in enumerate(WORDS)
            ],
            "speaker_labels": {
                "segments": [
                    {"speaker_label": f"spk_{who}", "items": [{"start_time": str(n)}]}
                    for n, (who, _) in enumerate(WORDS)
                ]
            },
        }
    },
    "deepgram": {
        "results": {
            "channels": [
                {
                    "alternatives": [
                        {
                            "words": [
                                {"word": w, "speaker": who, "start": n, "end": n + 1}
                                for n, (who, w) in enumerate(WORDS)
                            ]
                        }
                    ]
                }
            ]
        }
    },
    "rev": {
        "monologues": [
            {"speaker": who, "elements": [{"value": word, "ts": n, "end_ts": n + 1}]}
            for n, (who, word) in enumerate(WORDS)
        ]
    },
}


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize("indent", [None, 1])
def test_speech_services(service, indent):
    turns = read(json.dumps(SERVICES[service], indent=indent), "a.json")
    assert [(turn["role"], turn["text"]) for turn in turns] == [(r, t) for r, (_, t) in zip(ROLES, TALK, strict=True)]
    assert turns[-1]["end"] == len(WORDS)


@pytest.mark.parametrize(
    "slip", ["Bo Parkinson;", "BoParkinson:", "Bo Parkinosn:", "bo parkinson:", "Parkinson:", "BP:"]
)
def test_a_mistyped_label_is_the_same_person(slip):
    talk = [(name.replace("Park", "Parkinson"), text) for name, text in TALK * 2]
    rows = STYLES["colon"](talk)
    rows[3] = f"{slip} {talk[3][1]}"
    assert said(read("\n".join(rows))) == talk


def test_a_label_that_a_scanner_damaged_or_ran_into_the_last_line():
    text = "J: Why?\nPM: No.\n" * 5 + "J: How?\nP14: Soon.\nJ: When? PM: Now.\nS J: Where?\nPM: Here."
    assert [turn["speaker"] for turn in read(text)] == ["J", "PM"] * 8


@pytest.mark.parametrize(
    "row", ["Look: it broke.", "Number one: a cold store.", "Ann Lee, one more thing: No.", "At 10:30 it fell.", "42"]
)
def test_speech_that_looks_like_a_label_or_a_page_number_stays_speech(row):
    assert read(f"{PLAIN}\n{row}\nAnn Lee: Thanks.")[5]["text"] == f"{TALK[5][1]} {row}"


def test_a_wrapped_form_of_address_is_no_label():
    text = "JUSTICE FOX: Go on.\nMR. ROY: Good morning, Mr.\nChief Justice, and may it please the Court: We won.\n" * 2
    assert [turn["speaker"] for turn in read(text.replace("please", "suit", 1))] == ["Fox", "Roy"] * 2


def test_an_earnings_call_between_its_lists():
    ceo, analyst = "Al Roy -- Chief Executive Officer", "Cy Fox -- Big Bank -- Analyst"
    call = f"{ceo}\nWe grew.\nQuestions & Answers:\n{analyst}\nWhy?\n{ceo}\nPrices.\nOperator\nThat is all.\n"
    turns = read(f"Contents:\nPrepared Remarks\n{call}Call participants:\n{ceo}\n{analyst}\nMore news")
    assert said(turns) == [
        ("Al Roy", "We grew."),
        ("Cy Fox", "Why?"),
        ("Al Roy", "Prices."),
        ("Operator", "That is all."),
    ]


def test_a_field_that_keeps_talking_is_a_speaker():
    text = "Interviewer: Why?\nSubject: It was all we had.\n" * 3
    assert [turn["speaker"] for turn in read(text)] == ["Interviewer", "Subject"] * 3


def test_a_deposition_mixes_two_styles():
    turns = read("Q. Where were you?\nMR. FOX: Objection.\nTHE COURT: Overruled.\nA. At home.\nQ. Alone?\nA. Yes.")
    assert [turn["speaker"] for turn in turns] == ["Q", "Fox", "The Court", "A", "Q", "A"]


@pytest.mark.parametrize(
    "cues",
    [
        [">> ANN: Why is it", "shut?", ">> BO: Rust.", ">> Since when? >> May."],
        ["Why is it", "shut?", "&gt;&gt; Rust.", "&gt;&gt; Since when?", "&gt;&gt; May."],
        ["-ANN: Why is it shut?\n-BO: Rust.", "-ANN: Since when?\n-BO: May.", ""],
        ["[SPEAKER_01]: Why is it", "shut?", "[SPEAKER_00]: Rust.", "[SPEAKER_01]: Since when?", "[SPEAKER_00]: May."],
        ["Why is it", "Why is it\nshut?", "shut?\n>> Rust.", ">> Rust.\n>> Since when?", ">> Since when?\n>> May."],
    ],
)
def test_captions(cues):
    turns = read(cue_file(*cues), "a.vtt")
    assert [turn["text"] for turn in turns] == ["Why is it shut?", "Rust.", "Since when?", "May."]
    assert [turn["role"] for turn in turns] == ROLES[:4]


def test_a_cue_or_segment_with_no_speaker_continues_one_where_that_is_evident():
    cues = ["Ann: Why?", "Ann: How?", "Bo: Rust.", "Bo: It ate the", "cables.", "Bo: All of them."]
    assert said(read(cue_file(*cues), "a.vtt"))[1:] == [("Bo", "Rust. It ate the cables. All of them.")]
    segments = [{"speaker": who, "text": "Yes."} for who in ("A", "A", "B", "B", None, "B", "B")]
    assert [turn["speaker"] for turn in read(json.dumps({"segments": segments}), "a.json")] == ["A", "B"]


PARAGRAPH = "It was a long way to the shop, and the road was bad, and nobody had thought to bring a map. " * 9 + "\n"
DOUBTED = {
    "one turn": "Ann Lee: Welcome to it.\n" + "Why was that? Because it rained all day.\n" * 80,
    "before the first": PARAGRAPH * 5 + "Moral: Buy a map first.",
    "only once": "".join(f"{place}: {PARAGRAPH * 2}" for place in ("Leeds", "York", "Hull", "Bath")),
    "left inside": PLAIN + "\nAnn Lee: Why and then Park: Because and then Lee: Oh and then Park: Yes",
    "are missing": "Ann Lee: Hello.\nBo Park: Hello.\n" + f"Ann Lee: Why?\n{PARAGRAPH * 2}" * 5,
    "code or data": "Allow: /a/b/*\nDeny: /c/d/*\n" * 9,
    "headings": "Added\nA new flag for it.\nFixed\nThe old flag too.\n" * 3,
}


@pytest.mark.parametrize("cause", DOUBTED)
def test_a_doubted_file_is_refused_unless_accepted(cause):
    with pytest.raises(MediaDialogError, match=f"a.txt was not understood.*{cause}.*It begins.*--accept-doubted"):
        read(DOUBTED[cause])
    assert read(DOUBTED[cause], accept_doubted=True)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee: Why?\nBo Park: " + PARAGRAPH * 3,
        "".join(f"{name}: I would vote for it.\n" for name in ("Al Roy", "Cy Fox", "Di Kay", "Ed Orr", "Jo Lin")),
        "speaker,text\nAnn," + "Why? " * 2000,
    ],
    ids=["opening", "vox pop", "column"],
)
def test_good_files_are_not_doubted(text):
    assert read(text)


def test_in_a_folder_a_doubted_file_is_listed_and_check_counts_it():
    Path("in").mkdir()
    write("in/good.txt", PLAIN)
    write("in/odd.txt", DOUBTED["one turn"])
    assert said(convert("in")) == TALK
    for path, records in (("in", 2), ("in/odd.txt", 1)):
        verdict = check(path)
        assert not verdict.passed
        assert verdict.tables["files"].records == records
        assert [(f.record, f.reason) for f in verdict.findings] == [("in/odd.txt", "file not understood")]


@pytest.mark.parametrize(("form", "pattern"), [("{1} //{0}", r"//(.+)$"), ("<<{0}>> {1}", "<<(.+?)>>")])
def test_the_users_own_pattern(form, pattern):
    assert said(read("\n".join(form.format(*turn) for turn in TALK), label_pattern=pattern)) == TALK
    with pytest.raises(MediaDialogError, match="needs a group"):
        read(PLAIN, label_pattern="//")


def test_explain():
    told = cli("convert", write("a.txt", f"The bridge\n4 March 2021\n{PLAIN} (LAUGHTER)\n[ends]"), "--explain").stdout
    for fact in ("style: Name:", "date: 2021-03-04", "Ann Lee: host, 3 turns; asks in 3 turns", "'[ends]'", "notes: 1"):
        assert fact in told
