import pytest

from tests.findings import planted


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEDIADIALOG_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def labelled_batches(monkeypatch):
    return planted.plant_labeller(monkeypatch)


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    return planted.write_corpus(tmp_path_factory.mktemp("planted") / "study [2024]")


@pytest.fixture
def corpus(stored, labelled_batches):
    return {"paths": stored}
