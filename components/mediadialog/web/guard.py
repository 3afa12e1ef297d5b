"""Keeps other sites, and other machines, away from the app."""

import asyncio
import ipaddress
import secrets

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await (self._turn_away(Request(scope)) or self._app)(scope, receive, send_guarded)
        except asyncio.CancelledError:  # by Ctrl-C, which is no fault to log
            if not started:
                await _refusal(503, "The app was stopped.")(scope, receive, send_guarded)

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
