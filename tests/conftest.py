import os

import pytest
from hypothesis import HealthCheck, settings

from mediadialog.ingest.reading import Reading
from mediadialog.workspace.locks import exclusive
from tests import tiny

# Tiny models gain nothing from threads, and with one the results do not depend on the machine's cores.
os.environ["OMP_NUM_THREADS"] = "1"
# Nor on its GPU, which `make test-gpu` checks. Transformers imports DeepSpeed, which would look for one itself.
os.environ.update(MEDIADIALOG_DEVICE="cpu", DS_ACCELERATOR="cpu")

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """One worker starts on the finished workspace at once, and the others first take the tests that need none."""
    needing = [item for item in items if "finished" in item.fixturenames]
    items[:] = [*needing[:1], *(item for item in items if "finished" not in item.fixturenames), *needing[1:]]


@pytest.fixture(scope="session", autouse=True)
def _private_prefect(tmp_path_factory):
    os.environ["PREFECT_HOME"] = str(tmp_path_factory.mktemp("prefect"))
    os.environ.pop("PREFECT_API_URL", None)


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sample():
    return list(Reading().episodes(tiny.SAMPLE / "transcripts"))


def _made_once(folders, name, make):
    """The first worker that asks makes it, and the others wait."""
    folder = (folders.getbasetemp().parent if "PYTEST_XDIST_WORKER" in os.environ else folders.getbasetemp()) / name
    begun, done = folder.with_name(f"{name}.begun"), folder.with_name(f"{name}.done")
    with exclusive(folder.with_name(f"{name}.lock")):
        if not begun.exists():
            begun.touch()
            make(folder)
            done.touch()
    assert done.exists(), f"Making {name} failed in an earlier test."
    return folder


@pytest.fixture(scope="session")
def models(tmp_path_factory, sample):
    texts = [turn.text for episode in sample for turn in episode.turns]
    folder = _made_once(tmp_path_factory, "models", lambda folder: tiny.make_models(folder, texts))
    return tiny.Models(*(str(folder / name) for name in tiny.Models._fields))


@pytest.fixture(scope="session")
def finished(tmp_path_factory, models):
    """A workspace that has run the whole pipeline, under Prefect. Tests that change it take a copy."""
    return _made_once(
        tmp_path_factory, "my study [2024] $y", lambda folder: tiny.cli("run", cwd=tiny.make_workspace(folder, models))
    )


@pytest.fixture
def workspace(finished, tmp_path):
    return tiny.copy_workspace(finished, tmp_path / "copy")
