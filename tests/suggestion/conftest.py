from pathlib import Path

import pytest

from mediadialog.suggestion import choice
from mediadialog.suggestion.records import Draft

TALK = """Ann Lee: The council has closed the harbour. What went wrong?
Bo Park: Well, it is hard to say. The water board ran out of money after the storm wrecked 12 pumps. \
Fishermen in Saltby have lost a whole season of crab."""


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEDIADIALOG_CACHE", str(tmp_path / "cache"))
    yield
    choice._loaded.close()


@pytest.fixture
def talk():
    Path("talk.txt").write_text(TALK)
    return Path("talk.txt").resolve()


class Scripted:
    """Replies to a prompt with the next draft whose cue stands in the point that it names."""

    name = version = "scripted"
    drafts_a_point = 3

    def __init__(self):
        self.drafts, self.prompts = [], []

    def write(self, prompts, seed):
        self.prompts += prompts
        return [self._reply(prompt.text.splitlines()[-2]) for prompt in prompts]

    def _reply(self, point):
        found = next((pair for pair in self.drafts if pair[0] in point), None)
        return Draft(self.drafts.pop(self.drafts.index(found))[1] if found else "")


@pytest.fixture
def writer(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr(choice, "open_writer", lambda model: scripted)
    return scripted
