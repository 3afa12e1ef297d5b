import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest

from mediadialog import MediaDialogError, analyze, check, convert
from tests.tiny import cli

TALK = "Ann Lee: Why now?\nBo Park: =SUM(A1:A9) was the reason.\nAnn Lee: And then?\nBo Park: {=1+1}\n"


@pytest.fixture(autouse=True)
def _transcripts():
    Path("ex").mkdir()
    for name in ("a", "b"):
        Path(f"ex/{name}.txt").write_text(TALK)


@pytest.mark.parametrize(
    "command",
    [
        lambda: convert("ex", "ex/b.txt"),
        lambda: convert("ex", "ex/turns.csv"),
        lambda: convert("ex", speaker_table="ex/people.csv"),
        lambda: analyze("ex", "ex/b.txt", types=False),
        lambda: analyze("ex", tables="ex/tables", types=False),
        lambda: check("ex", docs="ex/docs"),
    ],
)
def test_nothing_is_written_into_an_input_folder(command):
    with pytest.raises(MediaDialogError, match="inside the input folder"):
        command()
    assert {path.name: path.read_text() for path in Path("ex").iterdir()} == {"a.txt": TALK, "b.txt": TALK}


def test_a_link_hides_no_input():
    Path("to-input.csv").symlink_to("ex/a.txt")
    Path("kept.txt").write_text(TALK)
    Path("ex/c.txt").symlink_to("../kept.txt")
    for output in ("to-input.csv", "kept.txt"):
        with pytest.raises(MediaDialogError, match="input"):
            convert("ex", output)
        assert Path(output).read_text() == TALK


def test_two_outputs_cannot_share_a_path():
    with pytest.raises(MediaDialogError, match="Two outputs"):
        convert("ex", "s.csv", speaker_table="./s.csv")


def test_a_link_is_written_through_and_a_private_file_stays_private():
    Path("real.jsonl").touch(0o600)
    Path("link.jsonl").symlink_to("real.jsonl")
    convert("ex/a.txt", "link.jsonl")
    assert Path("link.jsonl").is_symlink()
    assert len(Path("real.jsonl").read_text().splitlines()) == 4
    assert stat.S_IMODE(Path("real.jsonl").stat().st_mode) == 0o600


def test_a_pipe_is_written_into():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("pipe").read_text)
        convert("ex/a.txt", "pipe")
    assert len(received.result().splitlines()) == 4
    assert Path("pipe").is_fifo()


def test_a_dash_is_standard_output():
    assert json.loads(cli("convert", "ex/a.txt", "-o", "-").stdout.splitlines()[0])["text"] == "Why now?"
    assert cli("analyze", "ex/a.txt", "--no-types", "-o", "-").stdout.rstrip().endswith("</html>")
    assert not Path("-").exists()


def test_a_spreadsheet_is_one_and_its_text_is_never_a_formula():
    convert("ex/a.txt", "x.xlsx")
    assert {cell.data_type for row in openpyxl.load_workbook("x.xlsx").active for cell in row} == {"s", "n"}
    assert [turn["text"] for turn in convert("x.xlsx")] == [turn["text"] for turn in convert("ex/a.txt")]


def test_what_a_spreadsheet_would_cut_or_a_name_would_belie_is_refused():
    Path("long.txt").write_text(TALK + "Ann Lee: " + "word " * 7000)
    for output, cause in (("x.xlsx", "does not fit a spreadsheet"), ("x.docx", "Cannot write a .docx")):
        with pytest.raises(MediaDialogError, match=cause):
            convert("long.txt", output)
    assert not list(Path().glob("*x.*"))
