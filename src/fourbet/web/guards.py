"""What every request must pass, and what every response carries."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fourbet.web.settings import Settings

MAX_BODY_BYTES = 64 * 1024
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Back shows a "no-cache" answer again without asking, even to the next person at the browser.
_NEVER_STORED = ("/api/", "/ladder")

Refusal = tuple[int, str]


class Guards:
    """Refuse other sites' requests, other host names, and long bodies.

    Paths that start with one of `uploads` may have bodies of any length, and must limit them.
    """

    def __init__(self, app: ASGIApp, settings: Settings, uploads: Iterable[str] = ()) -> None:
        self._app, self._public, self._uploads = app, settings.public, tuple(uploads)
        self._names = {"localhost", *(name.lower() for name in settings.names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["path"].startswith(_NEVER_STORED):
                    headers["Cache-Control"] = "no-store"
                for name, value in _RESPONSE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if refusal := self._refusal(scope):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        return await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        if not self._answers_to(headers.get("host", "")):
            return 403, "This server does not answer to that host name. Add it with --name."
        if _is_from_elsewhere(scope, headers):
            return (
                403,
                "Requests from other sites are refused. A proxy must pass the Host header on.",
            )
        if scope["path"].startswith(self._uploads):
            return None
        if "transfer-encoding" in headers:
            return 411, "The request has no Content-Length. Send one."
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return 413, f"The request is too long. Keep it within {MAX_BODY_BYTES:,} bytes."
        return None

    def _answers_to(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            # Another site can point its own name at this machine, but it cannot own a number.
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._public
        except ValueError:
            return False


def _is_from_elsewhere(scope: Scope, headers: Headers) -> bool:
    if "origin" in headers:
        return headers["origin"].partition("://")[2].lower() != headers["host"].lower()
    follows_link = (
        scope["method"] == "GET"
        and headers.get("sec-fetch-dest") == "document"
        and not scope["path"].startswith("/api/")
    )
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not follows_link
