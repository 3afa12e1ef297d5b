"""HTTP that obeys robots.txt, names itself, keeps its distance and takes no for an answer."""

import datetime
import email.utils
import time
from contextlib import suppress
from importlib.metadata import version
from typing import NamedTuple

import httpx
from bs4.dammit import EncodingDetector
from protego import Protego
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from mediadialog.ingest.config import CrawlConfig
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, MB
from mediadialog.workspace.errors import ServiceError

AGENT = "mediadialog"
_MOST_REDIRECTS = 5
_LONGEST_WAIT = 900
_LONGEST_PAUSE = 24 * 3600  # then the site is asked again
_RULES_LAST = 12 * 3600  # RFC 9309 allows a day, and a request may wait after it is checked
_REFUSALS = (401, 402, 403, 451)


class Skipped(Exception):
    """A page that was not fetched, for the reason given. The crawl goes on."""


class Unavailable(Skipped):
    """A failure that may pass."""


class _Rules(NamedTuple):
    robots: Protego
    read_at: float


class PoliteClient:
    """`paused_until` is the time before which the site asked for no request, of this page or any other."""

    def __init__(self, http: httpx.Client, config: CrawlConfig, *, paused_until: float = 0.0) -> None:
        self._http, self._config, self.paused_until = http, config, paused_until
        contact = f" ({config.contact})" if config.contact else ""
        http.headers["User-Agent"] = f"{AGENT}/{version('mediadialog')}{contact}"
        self._rules: dict[str, _Rules] = {}
        self._gap, self._last_request = config.seconds_between_requests, float("-inf")
        self._sites: set[tuple[str, int | None]] = set()

    def add_site(self, url: str) -> None:
        """Only sites that the user named are visited, whatever their pages link to."""
        self._sites.add(_site(httpx.URL(url)))

    def get(self, url: str) -> bytes:
        """Redirects are followed by hand, since each step must pass robots.txt and stay on the site."""
        address = httpx.URL(url)
        for _ in range(_MOST_REDIRECTS + 1):
            if address.scheme not in ("http", "https") or _site(address) not in self._sites:
                raise Skipped("on another site")
            if not self._robots(address).can_fetch(str(address), AGENT):
                raise Skipped("disallowed by robots.txt")
            response, content = self._request(address)
            if response.status_code in _REFUSALS:
                raise ServiceError(
                    f"{address} answered {response.status_code} {response.reason_phrase}: the site refuses this "
                    "crawler, so the crawl has stopped. The pages fetched so far are kept. "
                    "Ask the publisher for access."
                )
            if response.is_success:
                return content
            if not response.has_redirect_location:
                raise Skipped(f"answered {response.status_code}")
            address = address.join(response.headers["Location"])
        raise Skipped("redirected too often")

    def _robots(self, address: httpx.URL) -> Protego:
        origin = str(address.copy_with(raw_path=b"/robots.txt", fragment=None))
        if origin not in self._rules or time.time() - self._rules[origin].read_at > _RULES_LAST:
            self._rules[origin] = _Rules(self._read_robots(origin), time.time())
            delays = [rules.robots.crawl_delay(AGENT) or 0 for rules in self._rules.values()]
            self._gap = max(self._config.seconds_between_requests, *delays)
        return self._rules[origin].robots

    def _read_robots(self, origin: str) -> Protego:
        try:
            response, content = self._request(httpx.URL(origin))
            for _ in range(_MOST_REDIRECTS):
                if response.next_request and _site(response.next_request.url) in self._sites:
                    response, content = self._request(response.next_request.url)
        except Skipped as error:  # RFC 9309: with its rules unreachable, a site is closed
            raise ServiceError(
                f"{origin} could not be read ({error}), so nothing may be fetched. Try later.", passing=True
            ) from None
        if response.status_code in _REFUSALS or response.is_redirect:
            raise ServiceError(
                f"{origin} answered {response.status_code}: the site refuses this crawler, so the crawl has stopped."
            )
        content, encoding = EncodingDetector.strip_byte_order_mark(content if response.is_success else b"")
        return Protego.parse(content.decode(encoding or "utf-8", errors="replace"))

    def _request(self, address: httpx.URL) -> tuple[httpx.Response, bytes]:
        stop, passing = stop_after_attempt(self._config.attempts), retry_if_exception_type(Unavailable)
        return Retrying(stop=stop, wait=self._back_off, retry=passing, reraise=True)(self._request_once, address)

    def _back_off(self, state: RetryCallState) -> float:
        return min(self._gap * 2**state.attempt_number, _LONGEST_WAIT)

    def _wait_for_turn(self, address: httpx.URL) -> None:
        if (pause := self.paused_until - time.time()) > _LONGEST_WAIT:
            raise ServiceError(
                f"{address.host} asks for a pause of {pause / 60:,.0f} minutes. Run again then; the crawl resumes."
            )
        time.sleep(max(0.0, pause, self._last_request + self._gap - time.monotonic()))

    def _request_once(self, address: httpx.URL) -> tuple[httpx.Response, bytes]:
        self._wait_for_turn(address)
        content = bytearray()
        try:
            with self._http.stream("GET", address) as response:
                self.paused_until = time.time() + min(_seconds_to_wait(response), _LONGEST_PAUSE)
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > LARGEST_DOCUMENT:
                        raise Skipped(f"over {LARGEST_DOCUMENT // MB} MB")
        except httpx.RequestError as error:
            raise Unavailable(f"failed with {type(error).__name__}") from None
        finally:
            self._last_request = time.monotonic()
        if response.status_code in (408, 429) or response.is_server_error:
            raise Unavailable(f"answered {response.status_code}")
        return response, bytes(content)


def _site(address: httpx.URL) -> tuple[str, int | None]:
    return "npr.org" if f".{address.host}".endswith(".npr.org") else address.host, address.port


def _seconds_to_wait(response: httpx.Response) -> float:
    retry_after = response.headers.get("Retry-After", "").strip()
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        then = email.utils.parsedate_to_datetime(retry_after)
        return then.replace(tzinfo=then.tzinfo or datetime.UTC).timestamp() - time.time()
    return 0.0
