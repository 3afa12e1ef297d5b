from pathlib import Path

import pytest

from mediadialog.workspace import tables
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.frames import read_frame


@pytest.mark.parametrize("name", ["study [2024]", "a*", "what?", "$HOME", "year=2024", "100%25", "{a,b}"])
def test_a_path_is_only_a_path(name):
    for folder, value in ((name, 1), ("study 2", 2), ("ab", 3)):
        Path(folder).mkdir()
        tables.write_table(Path(folder, "t.parquet"), {"a": [value], "ab": [0]})
    assert read_frame(Path(name, "t.parquet")).rows() == [(1, 0)]
    assert read_frame(Path(name, "t.parquet"), ["ab"]).rows() == [(0,)]


def test_a_missing_or_newer_table_is_explained(monkeypatch):
    with pytest.raises(InputError, match="is missing"):
        read_frame(Path("t.parquet"))
    monkeypatch.setattr(tables, "FORMAT_VERSION", 99)
    tables.write_table(Path("t.parquet"), {"a": [1]})
    with pytest.raises(InputError, match="newer mediadialog"):
        read_frame(Path("t.parquet"))
