import os

import pytest
from hypothesis import HealthCheck, settings

from mediadialog.ingest.reading import Reading
from tests import tiny

# Tiny models gain nothing from threads, and with one the results do not depend on the machine's cores.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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


@pytest.fixture(scope="session")
def models(tmp_path_factory, sample):
    return tiny.make_models(
        tmp_path_factory.mktemp("models"), [turn.text for episode in sample for turn in episode.turns]
    )


@pytest.fixture(scope="session")
def finished(tmp_path_factory, models):
    """A workspace that has run the whole pipeline, under Prefect. Tests that change it take a copy."""
    workspace = tiny.make_workspace(tmp_path_factory.mktemp("finished") / "my study [2024] $y", models)
    tiny.cli("run", cwd=workspace)
    return workspace


@pytest.fixture
def workspace(finished, tmp_path):
    return tiny.copy_workspace(finished, tmp_path / "copy")
