"""Keeps other sites, and other machines, away from the app."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

COOKIE = "mediadialog_token"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, token: str | None) -> None:
        self._token = token

    async def __call__(self, request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._turn_away(request) or await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def _turn_away(self, request: Request) -> Response | None:
        headers = request.headers
        # A link from elsewhere may open a page. Nothing from elsewhere may call the API or embed anything.
        opens_page = (
            request.method == "GET"
            and headers.get("sec-fetch-dest") == "document"
            and not request.url.path.startswith("/api")
        )
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not opens_page
        if foreign or ("origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")):
            return _refusal(403, "Requests from other sites are refused.")
        if self._token is None:
            # A hostile name that resolves to loopback would otherwise count as the same origin.
            return None if is_loopback(request.url.hostname) else _refusal(403, "Use the address that `serve` printed.")
        if self._matches(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(COOKIE, self._token, httponly=True, samesite="lax")
            return welcome
        if self._matches(request.cookies.get(COOKIE)) or self._matches(
            headers.get("authorization", "").removeprefix("Bearer ")
        ):
            return None
        return _refusal(401, "This app needs its token. Open /?token=TOKEN once, or send it as a bearer token.")

    def _matches(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), (self._token or "").encode())


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
