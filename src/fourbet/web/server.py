"""Run the app on a socket."""

import ipaddress
import os
import socket
from collections.abc import Callable, Sequence
from typing import Any

import uvicorn
from fastapi import FastAPI

from fourbet.errors import FourbetError, MalformedError
from fourbet.web.app import create_app
from fourbet.web.database import sole_server
from fourbet.web.settings import Settings

# The client must be the one to drop an idle connection. If both wait equally long, as uvicorn and
# httpx do by default, a request sent as the time runs out meets a closing socket, and is reset.
_KEEP_ALIVE_SECONDS = 120


def run(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until a signal. `announce` gets the URL once connections are accepted."""
    with listen(host, port, settings.public) as listener, sole_server(settings.database):
        server = server_for(create_app(settings), log_level="warning")
        address, port = listener.getsockname()[:2]
        announce(url_for(address, port, settings.names))
        server.run([listener])


def server_for(app: FastAPI, **logging: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=5,
        ws="none",
        **logging,
    )
    return uvicorn.Server(config)


def url_for(address: str, port: int, names: Sequence[str]) -> str:
    """Where to point a browser, which cannot open the address that stands for all of them."""
    if ipaddress.ip_address(address).is_unspecified:
        address = names[0] if names else "::1" if ":" in address else "127.0.0.1"
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def listen(host: str, port: int, public: bool) -> socket.socket:
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise MalformedError(f"--host takes a numeric address, not {host!r}.") from None
    if not (address.is_loopback or public):
        raise MalformedError(f"Other machines could reach {host}. Add --public if you mean that.")
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(address), port), family=family)
    except OSError as error:
        raise FourbetError(
            f"Cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}. "
            "Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply waits 40 ms
    return listener
