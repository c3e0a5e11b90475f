"""Telling browsers apart, by a cookie."""

import secrets
from typing import Annotated

from fastapi import Cookie, Depends, Response

from fourbet.web.dependencies import Chosen

_COOKIE, _COOKIE_SECONDS = "fourbet_visitor", 400 * 24 * 3600

Visitor = Annotated[str, Cookie(alias=_COOKIE)]


def new_visitor() -> str:
    return secrets.token_urlsafe(16)


def remember(visitor: str, response: Response) -> None:
    response.set_cookie(_COOKIE, visitor, _COOKIE_SECONDS, httponly=True)


async def _owner(settings: Chosen, response: Response, visitor: Visitor = "") -> str:
    if not settings.is_shared:
        return ""
    remember(visitor := visitor or new_visitor(), response)
    return visitor


Owner = Annotated[str, Depends(_owner)]
"""Whose hands and progress a request may see: its browser's or, on a private server, the user's."""
