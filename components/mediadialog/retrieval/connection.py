"""Connecting to an OpenSearch server, and what its failures mean."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from opensearchpy import OpenSearch
from opensearchpy.exceptions import OpenSearchException, SSLError, TransportError
from opensearchpy.helpers import BulkIndexError

from mediadialog.workspace.errors import ParameterError, ServiceError
from mediadialog.workspace.processes import core_count

# A lost index (404) is built again by the next try.
_PASSING_CLIENT_ERRORS = (404, 408, 429)


@contextmanager
def connect(url: str, *, trusted: bool = False) -> Iterator[OpenSearch]:
    """Credentials come from the environment, since params.yaml gets committed. TLS is always verified."""
    address = urlsplit(url)
    if address.username or address.password:
        raise ParameterError(
            "retrieval.engine holds credentials. Set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD instead."
        )
    user = None if trusted else os.environ.get("OPENSEARCH_USERNAME")
    if user and address.scheme == "http" and address.hostname not in ("127.0.0.1", "localhost", "::1"):
        raise ParameterError(f"Credentials would reach {url} unencrypted. Use https, or unset OPENSEARCH_USERNAME.")
    client = OpenSearch(
        url,
        http_auth=(user, os.environ.get("OPENSEARCH_PASSWORD", "")) if user else None,
        verify_certs=True,
        ca_certs=os.environ.get("OPENSEARCH_CA_FILE"),
        timeout=300,
        pool_maxsize=core_count() + 1,
    )
    try:
        yield client
    except OpenSearchException as error:
        raise _explained(error, url) from None
    finally:
        client.close()


def _explained(error: OpenSearchException, url: str) -> ServiceError:
    """Only what may pass is tried again: wrong credentials, sent often, can lock an account."""
    status, cause = _status(error), str(error)[:400]
    if status in (401, 403):
        return ServiceError(
            f"OpenSearch at {url} refused access ({status}): {cause}. Check OPENSEARCH_USERNAME and "
            "OPENSEARCH_PASSWORD, and that user's rights to the indexes mediadialog-*."
        )
    if isinstance(error, SSLError):
        return ServiceError(f"TLS with OpenSearch at {url} failed: {cause}. Check the URL and OPENSEARCH_CA_FILE.")
    passing = status is None or status >= 500 or status in _PASSING_CLIENT_ERRORS
    return ServiceError(f"OpenSearch at {url} failed: {cause}. Check the server, then run again.", passing=passing)


def _status(error: OpenSearchException) -> int | None:
    if isinstance(error, BulkIndexError):  # the request succeeded, and each document has its own status
        return next(iter(error.errors[0].values()))["status"]
    return error.status_code if isinstance(error, TransportError) and isinstance(error.status_code, int) else None
