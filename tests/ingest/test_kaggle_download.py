import io
import json
import os
import zipfile

import mediadialog
from tests.loopback import serve
from tests.tiny import cli

API = "/api/v1/datasets.DatasetApiService"


def test_the_interview_preset_downloads_the_release_with_kagglehub(tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as release:
        release.writestr(
            "utterances.csv", 'episode,episode_order,speaker,utterance\n1,1,"ANN LEE, HOST",Why?\n1,2,BO PARK,Rust.\n'
        )
        release.writestr("episodes.csv", "id,program,title,episode_date\n1,Show,Bridge,2019-01-02\n")
    workspace = mediadialog.init("w", preset="interview")
    with serve() as site:
        settings = {
            "KAGGLE_API_ENVIRONMENT": "LOCALHOST",
            "KAGGLEHUB_CACHE": str(tmp_path / "cache"),
            "http_proxy": site.url,
            "no_proxy": "",
        }
        environment = os.environ | settings
        assert (
            "download the zip yourself"
            in cli("stage", "scrape", "release", cwd=workspace, env=environment, status=75).stderr
        )
        site.pages[f"http://localhost{API}/GetDataset"] = [(403, {}, "")]
        assert "403" in cli("stage", "scrape", "release", cwd=workspace, env=environment, status=3).stderr
        site.pages[f"http://localhost{API}/GetDataset"] = [
            (200, {"Content-Type": "application/json"}, json.dumps({"currentVersionNumber": 1}))
        ]
        site.pages[f"http://localhost{API}/DownloadDataset"] = [
            (200, {"Content-Type": "application/zip"}, archive.getvalue())
        ]
        cli("stage", "scrape", "release", cwd=workspace, env=environment)
    assert [turn["text"] for turn in mediadialog.convert(workspace / "data/raw/release/transcripts")] == [
        "Why?",
        "Rust.",
    ]
