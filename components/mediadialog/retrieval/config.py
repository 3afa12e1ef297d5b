"""The `retrieval` section of params.yaml."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import field_validator

from mediadialog.workspace.settings import Settings, Share, Size

Scoring = Literal["bm25", "tfidf"]
LinkProtocol = Literal["causal", "oracle"]


class RetrievalConfig(Settings):
    engine: str = "embedded"
    scoring: Scoring = "bm25"
    recency: Literal["auto"] | Share = "auto"
    candidates: Size = 50
    documents: Size = 5

    @field_validator("engine")
    @classmethod
    def _known_engine(cls, engine: str) -> str:
        address = urlsplit(engine)
        if engine not in ("embedded", "opensearch") and not (address.scheme in ("http", "https") and address.hostname):
            raise ValueError("use embedded, opensearch, or the http(s) URL of an OpenSearch server")
        return engine
